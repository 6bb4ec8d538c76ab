//! Reading compressed files, within limits of size.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

use crate::limits::{MOST_EXPANSION, most_expanded};

/// The most bytes that any file may have once decompressed.
const SIZE_LIMIT: u64 = 16 << 30;

/// The decompressed bytes, and whether they were compressed. gzip, bzip2, xz and zstd are told by content; the
/// last two need the cargo feature `xz-zstd`.
pub fn decompress<'a>(mut raw: impl Read + 'a) -> io::Result<(Box<dyn Read + 'a>, bool)> {
    // niffler fails on fewer bytes than its longest signature.
    const SIGNATURE: usize = 5;
    let mut head = Vec::new();
    raw.by_ref().take(SIGNATURE as u64).read_to_end(&mut head)?;
    if head.len() < SIGNATURE {
        return Ok((Box::new(Cursor::new(head)), false));
    }
    let consumed = Rc::new(Cell::new(0));
    let counted = Counted { inner: Cursor::new(head).chain(raw), count: consumed.clone() };
    let (raw, format) = niffler::sniff(Box::new(counted)).map_err(io::Error::other)?;
    let inner = match format {
        // niffler would stop after the first of several streams.
        #[cfg(feature = "xz-zstd")]
        niffler::Format::Lzma => Box::new(liblzma::read::XzDecoder::new_multi_decoder(raw)),
        _ => niffler::get_reader(raw).map_err(io::Error::other)?.0,
    };
    let compressed = format != niffler::Format::No;
    Ok((Box::new(Limited { inner, compressed, consumed, produced: 0 }), compressed))
}

struct Counted<R> {
    inner: R,
    count: Rc<Cell<u64>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&read| self.count.update(|count| count + read as u64))
    }
}

struct Limited<R> {
    inner: R,
    compressed: bool,
    consumed: Rc<Cell<u64>>,
    produced: u64,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer).map_err(|cause| match self.compressed {
            true => {
                io::Error::new(cause.kind(), format!("the compressed data is cut short or damaged ({cause})"))
            }
            false => cause,
        })?;
        self.produced += read as u64;
        if self.produced > SIZE_LIMIT {
            return Err(io::Error::other(format!("larger than the limit of {} GiB", SIZE_LIMIT >> 30)));
        }
        if self.produced > most_expanded(self.consumed.get()) {
            return Err(io::Error::other(format!(
                "expands past the limit of {MOST_EXPANSION} times its size; if that is right, decompress it first"
            )));
        }
        Ok(read)
    }
}
