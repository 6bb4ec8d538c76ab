//! Writing lines of literals: clauses, models and proof steps.

use std::io::{self, Write};

const BUFFER: usize = 1 << 16;

/// A buffered writer of literals, several times faster than `write!`.
pub(crate) struct LiteralLines<Out> {
    out: Out,
    buffer: Vec<u8>,
}

impl<Out: Write> LiteralLines<Out> {
    pub fn new(out: Out) -> Self {
        Self { out, buffer: Vec::new() }
    }

    /// Writes `before`, each literal with a space behind it, and `after`.
    pub fn write(
        &mut self,
        before: &str,
        literals: impl Iterator<Item = i32>,
        after: &str,
    ) -> io::Result<()> {
        self.buffer.extend(before.as_bytes());
        for literal in literals {
            self.buffer.extend(itoa::Buffer::new().format(literal).as_bytes());
            self.buffer.push(b' ');
        }
        self.buffer.extend(after.as_bytes());
        if self.buffer.len() >= BUFFER { self.finish() } else { Ok(()) }
    }

    /// Hands on what is still buffered.
    pub fn finish(&mut self) -> io::Result<()> {
        self.out.write_all(&self.buffer)?;
        self.buffer.clear();
        self.out.flush()
    }
}
