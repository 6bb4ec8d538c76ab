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
        // What `/dev/stdin` or `/dev/fd/3` names for us is something else for a solver.
        let resolved = if path.starts_with("/dev") { path.canonicalize().ok() } else { None };
        let path = resolved.map_or_else(|| std::path::absolute(path), Ok).map_err(Error::io(path))?;
        Ok(Self { path, formula, copy: Mutex::default() })
    }

    /// The formula of a SAT instance.
    pub fn formula(&self) -> Option<&Arc<Formula>> {
        self.formula.as_ref()
    }

    /// The file as it was given.
    pub(crate) fn source(&self) -> &Path {
        &self.path
    }

    /// A file that every solver can read: for SAT, one without compression or oddities of layout.
    pub(crate) fn readable_file(&self) -> Result<PathBuf, Error> {
        let Some(formula) = self.formula.as_ref().filter(|formula| !formula.is_plain()) else {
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
