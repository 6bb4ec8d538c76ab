//! Why a scenario could not be found or fetched.

use std::path::PathBuf;

const OFFLINE: &str = "to work offline, set SOLVEFOLIO_ASLIB to a folder of scenarios";

/// Why a scenario could not be found or fetched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Its name is unknown, or its files are at fault.
    #[error(transparent)]
    Scenario(#[from] solvefolio_scenario::Error),
    /// A path leads to no scenario.
    #[error("{}: there is no such scenario folder", .0.display())]
    NoFolder(PathBuf),
    /// The server lacks the file at this address, which every scenario has.
    #[error("downloading {0}: the server has no such file; {OFFLINE}")]
    Absent(String),
    /// The server could not be reached, or refused.
    #[error("downloading {url}: {cause}; {OFFLINE}")]
    Download {
        /// What was asked for.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The download was asked to stop.
    #[error("interrupted")]
    Interrupted,
}
