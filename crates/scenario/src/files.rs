//! Reading text, and writing files and folders so that a failure leaves the earlier ones whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::{Error, Problem};

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let file = File::open(path).map_err(Error::io(path))?;
    let size = file.metadata().map_err(Error::io(path))?.len();
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.try_reserve(size as usize).map_err(|cause| Error::io(path)(cause.into()))?;
        // A pipe has no size to go by.
        file.take(limit + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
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
    let bytes = read_bytes(path, limit)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
        return Err(Problem::new(path, line.map(|n| n + 1), "not UTF-8 text; save the file as UTF-8").into());
    }
    Ok(text.into_owned())
}

/// Writes a file beside `path` and renames it into place once it is complete.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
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
