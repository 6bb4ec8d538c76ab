//! Scenario folders in the format of the Algorithm Selection Library.

pub(crate) mod arff;
mod description;
mod features;
mod folder;
mod incomplete;
mod legacy;
mod read;
mod runs;
mod suspects;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

pub use self::suspects::suspicions;
pub use self::write::write;
use crate::{Error, Problem, Scenario};

/// The files of a scenario that are read, and whether a scenario that can be evaluated needs each.
pub const FILES: [(&str, bool); 12] = [
    (description::FILE, true),
    (runs::FILE, true),
    (incomplete::FILE, false),
    ("feature_values.arff", true),
    ("feature_runstatus.arff", false),
    ("feature_costs.arff", false),
    (read::FOLDS_FILE, false),
    (read::GROUPS_FILE, false),
    (read::GROUND_TRUTH_FILE, false),
    ("algorithm_feature_values.arff", false),
    ("algorithm_feature_runstatus.arff", false),
    ("algorithm_feature_costs.arff", false),
];

/// All that reading a folder brought to light.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// What could be read; whole only if there is no error.
    scenario: Scenario,
    /// What makes the scenario unusable.
    pub errors: Vec<Problem>,
    /// What is legal, but perhaps not meant.
    pub warnings: Vec<Problem>,
}

impl Inspection {
    /// The scenario, or all of its errors.
    pub fn into_scenario(self) -> Result<Scenario, Error> {
        if self.errors.is_empty() { Ok(self.scenario) } else { Err(Error::Invalid(self.errors)) }
    }
}

/// Reads the scenario in `folder`. It need not have runs.
pub fn read(folder: &Path) -> Result<Scenario, Error> {
    inspect(folder, false).into_scenario()
}

/// Reads the scenario in `folder`, and goes on past errors to find as many as it can.
///
/// A pair without a row is an error, as a file that was cut short shows so, unless it `may_lack_rows`.
pub fn inspect(folder: &Path, may_lack_rows: bool) -> Inspection {
    let mut folder = folder::Folder::new(folder);
    let scenario = read::scenario(&mut folder, may_lack_rows).unwrap_or_default();
    Inspection { scenario, errors: folder.errors, warnings: folder.warnings }
}
