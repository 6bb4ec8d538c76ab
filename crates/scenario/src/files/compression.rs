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

#[cfg(all(test, feature = "xz-zstd"))]
mod tests {
    use std::io::Write;

    use niffler::{Format, Level};

    use super::*;

    fn compress(text: &[u8], format: Format) -> Vec<u8> {
        let mut packed = Vec::new();
        niffler::get_writer(Box::new(&mut packed), format, Level::One).unwrap().write_all(text).unwrap();
        packed
    }

    fn unpack(packed: &[u8]) -> io::Result<String> {
        io::read_to_string(decompress(packed)?.0)
    }

    #[test]
    fn every_format_is_read_and_a_cut_is_noticed() {
        let text = "p cnf 2 1\n1 -2 0\n";
        for format in [Format::Gzip, Format::Bzip, Format::Lzma, Format::Zstd] {
            let packed = compress(text.as_bytes(), format);
            assert_eq!(unpack(&packed).unwrap(), text);
            assert_eq!(unpack(&packed.repeat(2)).unwrap(), text.repeat(2), "{format:?}");
            let error = unpack(&packed[..packed.len() - 3]).unwrap_err();
            assert!(error.to_string().contains("cut short"), "{format:?}: {error}");
        }
    }

    #[test]
    fn inputs_shorter_than_a_signature_are_plain() {
        assert_eq!(unpack(b"").unwrap(), "");
        assert_eq!(unpack(b"abcd").unwrap(), "abcd");
    }

    #[test]
    fn a_bomb_is_refused() {
        let bomb = compress(&vec![b' '; 1 << 20], Format::Zstd).repeat(4096);
        let error = io::copy(&mut decompress(&bomb[..]).unwrap().0, &mut io::sink()).unwrap_err();
        assert!(error.to_string().contains("500 times"), "{error}");
    }
}
