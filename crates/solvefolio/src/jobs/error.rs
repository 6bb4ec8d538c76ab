//! Why a job failed.

/// Why a job failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// The options are out of range, or do not go together.
    #[error("{0}")]
    Options(String),
    /// A file or a scenario is at fault.
    #[error(transparent)]
    Scenario(#[from] solvefolio_scenario::Error),
    /// A scenario could not be found or fetched.
    #[error(transparent)]
    Library(#[from] crate::library::Error),
    /// A selector could not be trained, scored or loaded.
    #[error(transparent)]
    Select(#[from] solvefolio_select::Error),
    /// Solvers could not be run.
    #[cfg(feature = "live")]
    #[error(transparent)]
    Run(#[from] solvefolio_run::Error),
    /// A search for parameters failed.
    #[cfg(feature = "live")]
    #[error(transparent)]
    Configure(#[from] solvefolio_configure::Error),
    /// The [`Monitor`](super::Monitor) asked to stop.
    #[error("interrupted")]
    Interrupted,
}
