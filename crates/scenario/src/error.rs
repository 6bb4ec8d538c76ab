//! What can be wrong with a scenario or its files.

use std::fmt;
use std::path::{Path, PathBuf};

use itertools::Itertools;

/// So many bytes are kept at each end of a long message.
const MESSAGE_END: usize = 1500;

/// A fault or oddity at a place in a file.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Problem {
    /// The file or folder.
    pub file: PathBuf,
    /// Counted from 1; none if the problem concerns the whole file.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
}

impl Problem {
    /// A problem on a `line` of `file`, or in the whole of it.
    pub fn new(file: &Path, line: impl Into<Option<usize>>, message: impl Into<String>) -> Self {
        let mut message: String = message.into();
        // A message quotes its input, which may be of any length. Its cause and its advice stand at the ends.
        if message.len() > 2 * MESSAGE_END {
            let middle = message.floor_char_boundary(MESSAGE_END)
                ..message.ceil_char_boundary(message.len() - MESSAGE_END);
            message.replace_range(middle, "...");
        }
        Self { file: file.into(), line: line.into(), message }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.file.display(), self.message)
    }
}

/// An error in reading, writing or using a scenario.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// Files are broken or ambiguous.
    #[error("{}", summary(.0))]
    Invalid(Vec<Problem>),
    /// A name is not among those known.
    #[error("unknown {kind} '{name}'; {hint}")]
    UnknownName {
        /// What was looked for.
        kind: &'static str,
        /// The name given.
        name: String,
        /// The nearest name, or all of them.
        hint: String,
    },
    /// Stored bytes are not what was written.
    #[error("not a Solvefolio {0}, or a damaged one")]
    Damaged(&'static str),
    /// Stored bytes come from a later release.
    #[error("the {kind} has format version {found}, and this release reads up to {known}; update Solvefolio")]
    Newer {
        /// What was stored.
        kind: &'static str,
        /// Its version.
        found: u32,
        /// The latest that is known here.
        known: u32,
    },
    /// The data is well formed, but not enough for what was asked.
    #[error("{0}")]
    Unusable(String),
}

impl Error {
    /// For `map_err`: attaches the path to an I/O error.
    pub fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Invalid(vec![problem])
    }
}

fn summary(problems: &[Problem]) -> String {
    const SHOWN: usize = 10;
    let more = (problems.len() > SHOWN).then(|| format!("and {} more problems", problems.len() - SHOWN));
    problems.iter().take(SHOWN).map(Problem::to_string).chain(more).join("\n")
}
