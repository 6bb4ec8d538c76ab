//! What can go wrong around a solver. A solver's own failure is an outcome, not an error.

use std::io;

/// An error in setting up or recording runs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is missing, broken or cannot be written.
    #[error(transparent)]
    File(#[from] solvefolio_scenario::Error),
    /// A program could not be started or watched.
    #[error("cannot run '{program}': {cause}")]
    Start {
        /// The program.
        program: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The inputs are well formed, but do not fit what was asked.
    #[error("{0}")]
    Unusable(String),
    /// A run failed for lack of disk space, which says nothing of its solver.
    #[error("cannot write to the temporary folder {folder}, or to a solver's own: {0}; make room, or set TMPDIR", folder = std::env::temp_dir().display())]
    NoRoom(String),
    /// An instance or a program was replaced while it was in use.
    #[error("{} changed while it was in use", .0.display())]
    Changed(std::path::PathBuf),
    /// A [`Stop`](crate::Stop) was raised.
    #[error("interrupted")]
    Interrupted,
    /// A Slurm command or task failed.
    #[error("Slurm: {0}")]
    Slurm(String),
}

impl From<solvefolio_scenario::Problem> for Error {
    fn from(problem: solvefolio_scenario::Problem) -> Self {
        Self::File(problem.into())
    }
}

impl Error {
    /// For `map_err`: attaches the path to an I/O error.
    pub(crate) fn io(path: &std::path::Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| solvefolio_scenario::Error::io(path)(cause).into()
    }
}
