//! An instance, made ready for solvers.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use solvefolio_sat::Formula;
use solvefolio_scenario::Problem;

use crate::cleanup::Scratch;
use crate::{Domain, Error};

/// An instance that any number of runs can share.
#[derive(Debug)]
pub struct Instance {
    /// Absolute, since solvers run in another folder.
    path: PathBuf,
    /// Whether it came through a pipe or the like, which cannot be read again.
    is_stream: bool,
    formula: Option<Arc<Formula>>,
    /// Holds the plain form of a formula, once a solver has needed it.
    copy: Mutex<Option<Scratch>>,
}

impl Instance {
    /// Opens an instance. A CNF formula is parsed now, and `-` stands for standard input.
    pub fn open(path: &Path, domain: &Domain) -> Result<Self, Error> {
        let formula = match domain {
            Domain::Sat => Some(Arc::new(Formula::read(path)?)),
            Domain::Generic(_) if path.metadata().map_err(Error::io(path))?.is_file() => None,
            Domain::Generic(_) => return Err(Problem::new(path, None, "not a regular file").into()),
        };
        let real = path.canonicalize().ok().filter(|real| real.is_file() && path != Path::new("-"));
        let is_stream = real.is_none();
        // What `/dev/stdin` or `/dev/fd/3` names for us is something else for a solver.
        let real = real.filter(|_| path.starts_with("/dev") || path.starts_with("/proc"));
        let path = real.map_or_else(|| std::path::absolute(path), Ok).map_err(Error::io(path))?;
        Ok(Self { path, is_stream, formula, copy: Mutex::default() })
    }

    /// The formula of a SAT instance.
    pub fn formula(&self) -> Option<&Arc<Formula>> {
        self.formula.as_ref()
    }

    /// The file as it was given, if it can be read again.
    pub(crate) fn source(&self) -> Result<PathBuf, Error> {
        if self.is_stream { self.readable_file() } else { Ok(self.path.clone()) }
    }

    /// A file that every solver can read: for SAT, one without compression or oddities of layout.
    pub(crate) fn readable_file(&self) -> Result<PathBuf, Error> {
        let Some(formula) = self.formula.as_ref().filter(|formula| self.is_stream || !formula.is_plain())
        else {
            return Ok(self.path.clone());
        };
        // Solvers go by the extension, so that of a compressed file must go.
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{}.cnf", stem.trim_end_matches(".cnf"));
        let mut copy = self.copy.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(scratch) = &*copy {
            return Ok(scratch.join(name));
        }
        let scratch = Scratch::new()?;
        let path = scratch.join(name);
        File::create(&path).and_then(|mut file| formula.write(&mut file)).map_err(Error::io(&path))?;
        *copy = Some(scratch);
        Ok(path)
    }
}
