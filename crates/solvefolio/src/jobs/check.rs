//! `check`: a scenario's errors, what is legal but suspect, and how its tables were read.

use serde::{Deserialize, Serialize};
use solvefolio_scenario::table::{Loaded, Reading};
use solvefolio_scenario::{Error, Problem, aslib};

use super::source::Source;
use super::{JobError, Monitor};
use crate::library::Library;

/// What to check.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct CheckOptions {
    /// The scenario.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub source: Source,
}

/// What was found.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CheckResult {
    /// Whether there is no error.
    pub valid: bool,
    /// What makes the scenario unusable.
    pub errors: Vec<Problem>,
    /// What is legal, but perhaps not meant.
    pub warnings: Vec<Problem>,
    /// The role of each column of each table.
    pub tables: Vec<Reading>,
}

/// Reads a scenario, and lists all that is wrong or odd in it. Faults in its files are the result, not an error.
pub fn check(options: &CheckOptions, monitor: &dyn Monitor) -> Result<CheckResult, JobError> {
    let source = &options.source;
    let Loaded { scenario, mut warnings, readings } = match source.load(1, monitor) {
        Err(JobError::Scenario(Error::Invalid(errors))) => {
            return Ok(CheckResult { errors, ..Default::default() });
        }
        loaded => loaded?,
    };
    monitor.stage("checking", None);
    let stored = Library::from_env().stored(source.path()).filter(|_| !source.path().is_dir());
    let folder = stored.as_deref().unwrap_or(source.path());
    for (file, message) in aslib::suspicions(&scenario, &source.scoring()) {
        let place = if source.is_tables() { source.path().into() } else { folder.join(file) };
        warnings.push(Problem::new(&place, None, message));
    }
    Ok(CheckResult { valid: true, errors: Vec::new(), warnings, tables: readings })
}
