//! An instance, made ready for solvers.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use solvefolio_sat::Formula;
use solvefolio_scenario::Problem;

use crate::cleanup::Scratch;
use crate::domain::definition::{Content, open_text};
use crate::domain::preset::PresetForm;
use crate::domain::uncompressed;
use crate::{Domain, Error};

/// An instance that any number of runs can share.
#[derive(Debug)]
pub struct Instance {
    /// Absolute, since solvers run in another folder.
    path: PathBuf,
    /// Whether it came through a pipe or the like, which cannot be read again.
    is_stream: bool,
    /// None in the generic domain.
    content: Option<Arc<dyn Content>>,
    /// The name of a copy. Solvers go by its ending.
    plain_name: PathBuf,
    /// Whether solvers can read the file as it is.
    is_plain: bool,
    /// The forms that solvers have needed so far.
    copies: Mutex<Vec<(PresetForm, Scratch)>>,
}

impl Instance {
    /// Opens an instance and, in a built-in domain, reads it. For SAT, `-` stands for standard input.
    pub fn open(path: &Path, domain: &Domain) -> Result<Self, Error> {
        if *domain != Domain::Sat {
            ensure_file(path)?;
        }
        let definition = domain.definition();
        let content = definition.map(|definition| (definition.read)(path)).transpose()?;
        let is_plain = match domain {
            Domain::Sat | Domain::Generic(_) => true,
            _ => Domain::of_file(path).as_ref() == Some(domain) && is_bare_text(path)?,
        };
        let mut plain_name = PathBuf::from(uncompressed(path).file_stem().unwrap_or_default());
        plain_name.add_extension(definition.map_or("", |definition| definition.endings[0]));

        let real = path.canonicalize().ok().filter(|real| real.is_file() && path != Path::new("-"));
        let is_stream = real.is_none();
        // What `/dev/stdin` or `/dev/fd/3` names for us is something else for a solver.
        let real = real.filter(|_| path.starts_with("/dev") || path.starts_with("/proc"));
        let path = real.map_or_else(|| std::path::absolute(path), Ok).map_err(Error::io(path))?;
        Ok(Self { path, is_stream, content, plain_name, is_plain, copies: Mutex::default() })
    }

    /// Its file, as an absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The formula of a SAT instance.
    pub fn formula(&self) -> Option<&Arc<Formula>> {
        self.content()?.formula()
    }

    pub(crate) fn content(&self) -> Option<&dyn Content> {
        self.content.as_deref()
    }

    pub(crate) fn shared_content(&self) -> Option<Arc<dyn Content>> {
        self.content.clone()
    }

    /// The file as it was given, if it can be read again.
    pub(crate) fn source(&self) -> Result<PathBuf, Error> {
        if self.is_stream { self.readable_file() } else { Ok(self.path.clone()) }
    }

    /// A file that any command can read: one without compression and, for SAT, without oddities of layout.
    pub(crate) fn readable_file(&self) -> Result<PathBuf, Error> {
        self.file(PresetForm::Given)
    }

    /// A file in the `wanted` form, which is written when it is first asked for.
    pub(crate) fn file(&self, wanted: PresetForm) -> Result<PathBuf, Error> {
        let Some(content) = self.content() else { return Ok(self.path.clone()) };
        let form = if self.is_stream { PresetForm::Regular } else { content.form(wanted) };
        if form == PresetForm::Given && self.is_plain {
            return Ok(self.path.clone());
        }
        let mut copies = self.copies.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, scratch)) = copies.iter().find(|(written, _)| *written == form) {
            return Ok(scratch.join(&self.plain_name));
        }
        let scratch = Scratch::new()?;
        let path = scratch.join(&self.plain_name);
        let mut out = BufWriter::new(File::create(&path).map_err(Error::io(&path))?);
        let written = match form {
            PresetForm::Given => io::copy(&mut open_text(&self.path)?, &mut out).map(drop),
            _ => content.write(form, &mut out),
        };
        written.and_then(|()| out.flush()).map_err(Error::io(&path))?;
        copies.push((form, scratch));
        Ok(path)
    }
}

/// Refuses a pipe, a folder and the like.
pub(crate) fn ensure_file(path: &Path) -> Result<(), Error> {
    if path != "-" && path.metadata().map_err(Error::io(path))?.is_file() {
        return Ok(());
    }
    Err(Problem::new(path, None, "not a regular file").into())
}

/// Whether a file is neither compressed nor begins with a byte-order mark, and has no ending that says otherwise.
fn is_bare_text(path: &Path) -> Result<bool, Error> {
    let head = |reader: &mut dyn Read| {
        let mut head = Vec::new();
        reader.take(8).read_to_end(&mut head).map(|_| head).map_err(Error::io(path))
    };
    let stored = head(&mut File::open(path).map_err(Error::io(path))?)?;
    Ok(uncompressed(path) == path && stored == head(&mut open_text(path)?)?)
}
