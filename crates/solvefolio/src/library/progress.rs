//! Following a download.

use std::ops::ControlFlow;

/// A step of a download.
#[derive(Clone, Copy, Debug)]
pub enum DownloadProgress<'a> {
    /// A file begins, with its size if that is known.
    File(&'a str, Option<u64>),
    /// So many more bytes have come.
    Bytes(usize),
    /// An attempt failed for this reason, and another follows.
    Retry(&'a str),
}

/// Follows a download. `Break` stops it.
pub type Watch<'a> = &'a dyn Fn(DownloadProgress) -> ControlFlow<()>;
