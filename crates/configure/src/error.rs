//! What can go wrong in choosing parameters.

use std::path::Path;

use solvefolio_scenario::Problem;

/// An error in reading a file, or in what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or is broken.
    #[error(transparent)]
    File(#[from] solvefolio_scenario::Error),
    /// The program could not be run.
    #[error(transparent)]
    Run(#[from] solvefolio_run::Error),
    /// A model could not be fitted.
    #[error(transparent)]
    Learn(#[from] solvefolio_learn::Error),
    /// An argument is out of range, or the data is not enough for what was asked.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(crate) fn unless(valid: bool, message: impl FnOnce() -> String) -> Result<(), Self> {
        if valid { Ok(()) } else { Err(Self::Invalid(message())) }
    }
}

/// The lines of a text with their numbers, whichever way they end.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// What a parser found wrong with a text, whose file it does not know.
#[derive(Debug, thiserror::Error)]
#[error("{}: {message}", line.unwrap_or(0))]
pub(crate) struct TextFault {
    line: Option<usize>,
    message: String,
}

impl TextFault {
    pub fn new(line: impl Into<Option<usize>>, message: impl ToString) -> Self {
        Self { line: line.into(), message: message.to_string() }
    }

    pub fn in_file(self, path: &Path) -> Error {
        Error::File(Problem::new(path, self.line, self.message).into())
    }
}
