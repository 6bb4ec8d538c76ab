//! Telling whether a file has changed.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Error;

/// Tells files apart by what they hold. Journals store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileContent {
    crc32: u32,
    bytes: u64,
}

/// A file as it was when it was read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watched {
    /// Where it is.
    pub path: PathBuf,
    /// What it held.
    pub content: FileContent,
    stamp: FileStamp,
}

/// Changes with every write, so it also shows a file that was replaced and then put back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct FileStamp {
    inode: u64,
    bytes: u64,
    modified: (i64, i64),
}

impl FileStamp {
    fn of(file: &Metadata) -> Self {
        Self { inode: file.ino(), bytes: file.len(), modified: (file.mtime(), file.mtime_nsec()) }
    }
}

impl Watched {
    /// Reads the file.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let stamp = FileStamp::of(&fs::metadata(path).map_err(Error::io(path))?);
        Ok(Self { path: path.into(), content: content_of(path).map_err(Error::io(path))?, stamp })
    }

    /// Fails with [`Error::Changed`] if the file was written, replaced or removed since. It is not read for this.
    pub fn check(&self) -> Result<(), Error> {
        if fs::metadata(&self.path).is_ok_and(|file| FileStamp::of(&file) == self.stamp) {
            return Ok(());
        }
        Err(Error::Changed(self.path.clone()))
    }

    /// On another machine, takes the file there for the same, unless it was put there after the file `order` was.
    pub(super) fn adopt(&mut self, order: &Metadata) {
        let changed = |file: &Metadata| (file.ctime(), file.ctime_nsec());
        if let Some(file) = fs::metadata(&self.path).ok().filter(|file| changed(file) < changed(order)) {
            self.stamp = FileStamp::of(&file);
        }
    }
}

fn content_of(path: &Path) -> io::Result<FileContent> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    let mut bytes = 0;
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
        bytes += length as u64;
    }
    Ok(FileContent { crc32: hasher.finalize(), bytes })
}
