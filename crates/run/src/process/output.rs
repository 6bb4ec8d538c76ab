//! Taking in output of any size in bounded memory.

use std::collections::VecDeque;

use itertools::Itertools;

/// Cuts a stream into lines, and drops the end of any line that is longer than a limit.
pub struct OutputLines {
    line: Vec<u8>,
    limit: usize,
}

impl OutputLines {
    pub fn new(limit: usize) -> Self {
        Self { line: Vec::new(), limit }
    }

    /// Passes on the lines that `chunk` completes, without their line ends.
    pub fn feed(&mut self, chunk: &[u8], mut each: impl FnMut(&str)) {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(&piece[..piece.len().min(self.limit - self.line.len())]);
            if piece.ends_with(b"\n") {
                self.flush(&mut each);
            }
        }
    }

    /// Passes on a last line that has no line end.
    pub fn flush(&mut self, mut each: impl FnMut(&str)) {
        if !self.line.is_empty() {
            each(String::from_utf8_lossy(&self.line).trim_end());
            self.line.clear();
        }
    }
}

/// The last bytes of a stream.
pub struct Tail {
    bytes: VecDeque<u8>,
    limit: usize,
    /// Whether earlier bytes were dropped.
    pub cut: bool,
}

impl Tail {
    pub fn new(limit: usize) -> Self {
        Self { bytes: VecDeque::new(), limit, cut: false }
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.bytes.extend(chunk);
        let excess = self.bytes.len().saturating_sub(self.limit);
        self.cut |= excess > 0;
        self.bytes.drain(..excess);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes.into()
    }

    pub fn into_text(self) -> String {
        String::from_utf8_lossy(&self.into_bytes()).into_owned()
    }

    pub fn into_line(self) -> String {
        one_line(&self.into_text())
    }
}

/// A program's words without line ends or other control characters, fit for a message.
pub fn one_line(text: &str) -> String {
    text.split(char::is_control).map(str::trim).filter(|part| !part.is_empty()).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_do_not_depend_on_where_chunks_end() {
        let stream = b"one\r\n\nfar too long\nlast";
        for size in 1..stream.len() {
            let (mut lines, mut seen) = (OutputLines::new(7), Vec::new());
            stream.chunks(size).for_each(|chunk| lines.feed(chunk, |line| seen.push(line.to_owned())));
            lines.flush(|line| seen.push(line.to_owned()));
            assert_eq!(seen, ["one", "", "far too", "last"]);
        }
    }

    #[test]
    fn a_tail_keeps_the_end() {
        let mut tail = Tail::new(4);
        tail.feed(b"abc");
        assert!(!tail.cut);
        tail.feed(b"defg");
        assert!(tail.cut);
        assert_eq!(tail.into_text(), "defg");
    }
}
