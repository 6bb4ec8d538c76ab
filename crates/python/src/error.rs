//! Errors of the core as Python exceptions.

use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyValueError};
use pyo3::prelude::*;
use solvefolio::jobs::JobError;
use solvefolio::library;
use solvefolio_configure as configure;
use solvefolio_run as run;
use solvefolio_scenario as scenario;
use solvefolio_select as select;

/// What `?` makes of any error here: `OSError` for a file or a program, and otherwise `ValueError`.
pub struct Error(PyErr);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self(error.into())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::value(error)
    }
}

impl From<scenario::Error> for Error {
    fn from(error: scenario::Error) -> Self {
        match &error {
            scenario::Error::Io { cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
            _ => Self::value(error),
        }
    }
}

impl From<select::Error> for Error {
    fn from(error: select::Error) -> Self {
        match error {
            select::Error::Scenario(error) => error.into(),
            error => Self::value(error),
        }
    }
}

impl From<library::Error> for Error {
    fn from(error: library::Error) -> Self {
        match error {
            library::Error::Scenario(error) => error.into(),
            library::Error::NoFolder(_) => Self(PyFileNotFoundError::new_err(error.to_string())),
            error => Self(PyOSError::new_err(error.to_string())),
        }
    }
}

impl From<run::Error> for Error {
    fn from(error: run::Error) -> Self {
        match error {
            run::Error::File(error) => error.into(),
            run::Error::Unusable(_) => Self::value(error),
            error => Self(PyOSError::new_err(error.to_string())),
        }
    }
}

impl From<JobError> for Error {
    fn from(error: JobError) -> Self {
        match error {
            JobError::Scenario(error) | JobError::Configure(configure::Error::File(error)) => error.into(),
            JobError::Run(error) | JobError::Configure(configure::Error::Run(error)) => error.into(),
            JobError::Library(error) => error.into(),
            JobError::Select(error) => error.into(),
            error => Self::value(error),
        }
    }
}
