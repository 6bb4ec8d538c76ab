//! Cutting the text of a table into lines of cells.

use std::borrow::Cow;
use std::io::Cursor;

use csv::StringRecord;

use super::cell::unguarded;

/// The cells of a row that holds anything, and the line on which it starts.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub number: usize,
    pub cells: StringRecord,
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        unguarded(self.cells.get(column).unwrap_or("").trim())
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.cells.iter().map(|cell| unguarded(cell.trim()))
    }

    /// The number of cells, without the empty ones at the end.
    pub fn extent(&self) -> usize {
        self.cells.len() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }

    /// Whether it has `width` cells, and nothing in any beyond them.
    pub fn fits(&self, width: usize) -> bool {
        self.cells.len() == width || (self.extent()..=self.cells.len()).contains(&width)
    }
}

pub(super) struct Lines<'a>(csv::Reader<Cursor<Cow<'a, [u8]>>>);

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true);
        Self(reader.from_reader(Cursor::new(without_padding(text, separator))))
    }

    /// Replaces `line` with the next, unless the text has ended.
    pub fn advance(&mut self, line: &mut Line) -> bool {
        // The text is valid and in memory, and rows may have any length, so reading cannot fail.
        while self.0.read_record(&mut line.cells).unwrap_or(false) {
            if let Some(start) = line.cells.position().filter(|_| line.extent() > 0) {
                // A record's position is that of the empty lines before it.
                let text = &self.0.get_ref().get_ref()[start.byte() as usize..];
                line.number = start.line() as usize + text.iter().take_while(|&&byte| byte == b'\n').count();
                return true;
            }
        }
        false
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let mut line = Line::default();
        self.advance(&mut line).then_some(line)
    }
}

/// The start of `text`, which is enough to tell how a table is laid out.
pub(super) fn top(text: &str, lines: usize) -> &str {
    &text[..text.split_inclusive(['\n', '\r']).take(2 * lines).map(str::len).sum()]
}

/// The first line that has more than `most` cells under some separator. Cutting it would take much memory.
pub(super) fn first_too_wide(text: &str, most: usize) -> Option<usize> {
    let mut start = 0;
    let mut ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    let end = ends.find(|&end| {
        let line = &text[std::mem::replace(&mut start, end + 1)..end];
        line.len() >= most
            && (line.split_ascii_whitespace().nth(most).is_some()
                || [',', ';', '\t'].iter().any(|&separator| line.split(separator).nth(most).is_some()))
    })?;
    Some(text[..end].lines().count())
}

/// Drops the spaces before each cell, which would hide its opening quote, and ends all lines alike.
fn without_padding(text: &str, separator: u8) -> Cow<'_, [u8]> {
    if memchr::memchr2(b' ', b'\r', text.as_bytes()).is_none() {
        return text.as_bytes().into();
    }
    let mut kept = Vec::with_capacity(text.len());
    let (mut quoted, mut previous) = (false, b'\n');
    for byte in text.bytes() {
        let starts_cell = !quoted && kept.last().is_none_or(|&last| last == separator || last == b'\n');
        match byte {
            b' ' if starts_cell => {}
            b'\n' if previous == b'\r' => {}
            b'\r' => kept.push(b'\n'),
            _ => kept.push(byte),
        }
        quoted ^= byte == b'"' && (quoted || starts_cell || previous == b'"');
        previous = byte;
    }
    kept.into()
}
