//! Scenario folders in the format of the Algorithm Selection Library.

mod arff;
mod description;
mod features;
mod folder;
mod read;
mod runs;
mod suspects;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

pub use self::write::write;
use crate::{Error, Problem, Scenario};

/// The files of a scenario that are read, and whether a scenario that can be evaluated needs each.
pub const FILES: [(&str, bool); 10] = [
    (description::FILE, true),
    (runs::FILE, true),
    ("feature_values.arff", true),
    ("feature_runstatus.arff", false),
    ("feature_costs.arff", false),
    (read::FOLDS_FILE, false),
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
    inspect(folder).into_scenario()
}

/// Reads the scenario in `folder`, and goes on past errors to find as many as it can.
pub fn inspect(folder: &Path) -> Inspection {
    let mut folder = folder::Folder::new(folder);
    let scenario = read::scenario(&mut folder).unwrap_or_default();
    Inspection { scenario, errors: folder.errors, warnings: folder.warnings }
}

/// What would make results on `scenario` misleading, wherever it was read from.
pub fn suspicions(scenario: &Scenario) -> Vec<String> {
    suspects::find(scenario).into_iter().map(|(_, message)| message).collect()
}

/// As [`inspect`], and also warns of data that would make results misleading.
pub fn check(folder: &Path) -> Inspection {
    let mut inspection = inspect(folder);
    if inspection.errors.is_empty() {
        let suspects = suspects::find(&inspection.scenario);
        let located =
            suspects.into_iter().map(|(file, message)| Problem::new(&folder.join(file), None, message));
        inspection.warnings.extend(located);
    }
    inspection
}
