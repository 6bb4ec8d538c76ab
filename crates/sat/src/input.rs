//! Opening instance files, compressed or not.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use solvefolio_scenario::Error;
use solvefolio_scenario::files::decompress;

/// The decompressed bytes of a file: gzip, bzip2, xz and zstd are told by content. `-` is standard input.
pub fn open(path: &Path) -> Result<Box<dyn Read>, Error> {
    Ok(decompress(open_raw(path)?).map_err(Error::io(path))?.0)
}

pub(crate) fn open_raw(path: &Path) -> Result<Box<dyn Read>, Error> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(Error::io(path))?))
}

/// What messages call the input.
pub(crate) fn name(path: &Path) -> &Path {
    if path == "-" { "stdin".as_ref() } else { path }
}

/// Whether opening `path` again, in this process or another, gives the same bytes.
pub(crate) fn can_reopen(path: &Path) -> bool {
    path != "-" && !path.starts_with("/dev/stdin") && !path.starts_with("/dev/fd") && path.is_file()
}

/// Fills as much of `buffer` as the input allows.
pub(crate) fn fill(reader: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match reader.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(read) => filled += read,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
