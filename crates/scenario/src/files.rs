//! Reading text, and writing files and folders so that no input is lost and a failure leaves the earlier ones whole.

mod compression;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

pub use self::compression::decompress;
use crate::{Error, Problem};

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    read_through(path, limit, Ok)
}

/// Reads a file that may be compressed, and has at most `limit` bytes once it is not.
pub(crate) fn read_decompressed(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    read_through(path, limit, |file| Ok(decompress(file)?.0))
}

fn read_through<R: Read>(
    path: &Path,
    limit: u64,
    reader: impl FnOnce(File) -> io::Result<R>,
) -> Result<Vec<u8>, Error> {
    let file = File::open(path).map_err(Error::io(path))?;
    let size = file.metadata().map_err(Error::io(path))?.len();
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.try_reserve(size as usize).map_err(|cause| Error::io(path)(cause.into()))?;
        // A pipe has no size to go by.
        reader(file)
            .and_then(|reader| reader.take(limit + 1).read_to_end(&mut bytes))
            .map_err(Error::io(path))?;
    }
    if size.max(bytes.len() as u64) > limit {
        return Err(Problem::new(
            path,
            None,
            format!("larger than the limit of {} MiB", limit.div_ceil(1 << 20)),
        )
        .into());
    }
    Ok(bytes)
}

/// Reads a text file of at most `limit` bytes: UTF-8, or what its byte-order mark says.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    decode(path, read_bytes(path, limit)?)
}

/// The text in the `bytes` of the file at `path`.
pub(crate) fn decode(path: &Path, bytes: Vec<u8>) -> Result<String, Error> {
    // A table may take gigabytes, so plain UTF-8 stays where it is.
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => return Ok(text),
        Ok(marked) => marked.into_bytes(),
        Err(other) => other.into_bytes(),
    };
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
        return Err(Problem::new(path, line.map(|n| n + 1), "not UTF-8 text; save the file as UTF-8").into());
    }
    Ok(text.into_owned())
}

/// The files that a job reads. It hands out the job's [`Output`]s, so none of them can be an input.
#[derive(Clone, Debug, Default)]
pub struct InputFiles {
    read: Vec<PathBuf>,
    written: Vec<PathBuf>,
}

impl InputFiles {
    /// These files. One that does not exist does no harm.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self::default().and(paths)
    }

    /// These files as well.
    pub fn and(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.read.extend(paths.into_iter().map(|path| path.as_ref().into()));
        self
    }

    /// Leave to write `path`, unless it is an input or an earlier output, under any name or link, or
    /// cannot be written.
    /// Ask before the work starts, so that a refusal costs nothing.
    pub fn output(&mut self, path: impl AsRef<Path>) -> Result<Output, Error> {
        let path = path.as_ref();
        let refusal = |what: &str| {
            Error::Unusable(format!("{} is {what}; choose another file for the output", path.display()))
        };
        if path.is_dir() {
            return Err(refusal("a folder"));
        }
        // Pipes and devices hold nothing that could be lost, and opening a pipe would block.
        if path.is_file() && self.read.iter().any(|input| is_same_file(input, path)) {
            return Err(refusal("an input"));
        }
        if path.is_file() || !path.exists() {
            let place = place(path);
            tempfile::tempfile_in(parent(&place)).map_err(|cause| {
                Error::io(path)(io::Error::new(cause.kind(), format!("it cannot be written: {cause}")))
            })?;
            if self.written.contains(&place) {
                return Err(refusal("named for two outputs"));
            }
            self.written.push(place);
        }
        Ok(Output(path.into()))
    }

    /// As [`output`](Self::output), for a file that need not be asked for.
    pub fn optional_output(&mut self, path: Option<impl AsRef<Path>>) -> Result<Option<Output>, Error> {
        path.map(|path| self.output(path)).transpose()
    }
}

fn is_same_file(input: &Path, output: &Path) -> bool {
    input.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
}

/// Where a file is or will be, with links followed.
fn place(path: &Path) -> PathBuf {
    let in_folder = || Some(parent(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

/// A file that may be written.
#[derive(Clone, Debug)]
pub struct Output(PathBuf);

impl Output {
    /// A file that is replaced on purpose, even if it was read: a state that is brought up to date, a file of
    /// our own, or what a program saves by name. A job gets the files that its options name from [`InputFiles`].
    pub fn replacing(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The file, as it was named.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Writes beside the file, and renames that into place once it is complete.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        write_atomically(&self.0, write)
    }

    /// As [`write`](Self::write), for content that is at hand.
    pub fn write_all(&self, content: impl AsRef<[u8]>) -> Result<(), Error> {
        self.write(|out| out.write_all(content.as_ref()))
    }
}

fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let attempt = || {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A pipe or device, such as /dev/stdout, is written to and not replaced.
            return write_buffered(&File::options().append(true).open(path)?, write);
        }
        let target = if existing.is_some() { fs::canonicalize(path)? } else { path.into() };
        // Created by `File`, to get the usual permissions and not those of a private file.
        let file = tempfile::Builder::new().make_in(parent(&target), |path| File::create_new(path))?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        write_buffered(file.as_file(), write)?;
        file.as_file().sync_all()?;
        file.persist(target).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(Error::io(path))
}

fn write_buffered(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    out.flush()
}

/// Fills a folder beside `path` and renames it into place. `path` must be absent or an empty folder.
pub fn create_folder_atomically<E: From<Error>>(
    path: &Path,
    fill: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<(), E> {
    fs::create_dir_all(parent(path)).map_err(Error::io(path))?;
    let staging = tempfile::tempdir_in(parent(path)).map_err(Error::io(path))?;
    fill(staging.path())?;
    Ok(fs::rename(staging.path(), path).map_err(Error::io(path))?)
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_no_output_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("runs.csv"), "kept").unwrap();
        fs::create_dir(at("sub")).unwrap();
        fs::hard_link(at("runs.csv"), at("hard")).unwrap();
        std::os::unix::fs::symlink(at("runs.csv"), at("soft")).unwrap();
        let mut inputs = InputFiles::of([at("soft"), at("absent")]);
        for name in ["runs.csv", "sub/../runs.csv", "hard", "soft"] {
            assert!(inputs.output(at(name)).unwrap_err().to_string().contains("is an input"), "{name}");
        }
        inputs.output(at("plans.csv")).unwrap().write_all("new").unwrap();
        assert!(inputs.output(at("sub/../plans.csv")).unwrap_err().to_string().contains("two outputs"));
        assert_eq!(fs::read_to_string(at("runs.csv")).unwrap(), "kept");
    }
}
