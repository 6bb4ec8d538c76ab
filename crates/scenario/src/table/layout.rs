//! Finding the separator and the header of a table, as people and spreadsheets save them.

use std::cmp::Reverse;

use csv::StringRecord;

use super::cell::Cell;
use super::role::Role;

/// Of separators that fit equally well, the first is taken.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b' '];
/// How many lines are looked at to choose the layout.
const SAMPLE_LINES: usize = 60;

/// The cells of a row, and the line on which it starts.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub line: usize,
    pub cells: StringRecord,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or("")
    }

    /// The number of cells, without the empty ones at the end.
    pub fn extent(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.is_empty()).count()
    }

    fn names_instances(&self) -> bool {
        self.cells.iter().any(|cell| Role::Instance.matches(cell))
    }
}

/// A table cut into cells, without what stands above its header.
pub(super) struct Layout {
    pub separator: u8,
    pub header: Row,
    pub rows: Vec<Row>,
}

impl Layout {
    /// The layout under which most rows fit the header; none if there is no header of two columns.
    pub fn find(text: &str) -> Option<Self> {
        let sample: String = text.split_inclusive(['\n', '\r']).take(2 * SAMPLE_LINES).collect();
        let candidates = SEPARATORS.into_iter().filter_map(|separator| Self::with(&sample, separator));
        let best = candidates.min_by_key(|layout| Reverse(layout.fitting_rows()))?;
        Self::with(text, best.separator)
    }

    fn with(text: &str, separator: u8) -> Option<Self> {
        let mut rows = split(text, separator);
        let start = header_position(&rows[..rows.len().min(SAMPLE_LINES)])?;
        let mut header = rows.drain(..=start).next_back()?;
        if separator == b' ' && header.cells.iter().any(|name| name.contains([',', ';', '\t'])) {
            return None;
        }
        // Files that were joined with `cat` repeat their header.
        rows.retain(|row| row.cells != header.cells);
        if lacks_corner(&header, &rows) {
            header.cells = std::iter::once("").chain(&header.cells).collect();
        }
        Some(Self { separator, header, rows })
    }

    fn fitting_rows(&self) -> usize {
        let width = self.header.extent();
        self.rows.iter().filter(|row| (row.extent()..=row.cells.len()).contains(&width)).count()
    }
}

/// R's `write.table` gives the column of row names no header cell.
fn lacks_corner(header: &Row, rows: &[Row]) -> bool {
    let width = header.cells.len();
    width > 1
        && header.extent() == width
        && !header.names_instances()
        && rows.iter().all(|row| row.cells.len() == width + 1)
        && rows.iter().any(|row| row.extent() > width)
}

/// A title or a row of group names leaves columns unnamed that hold data; the header does not.
fn header_position(rows: &[Row]) -> Option<usize> {
    let width = rows.iter().map(Row::extent).max()?;
    let holds_data =
        |&column: &usize| 2 * rows.iter().filter(|row| !row.cell(column).is_empty()).count() > rows.len();
    let columns: Vec<_> = (1..width).filter(holds_data).collect();
    let is_full = |row: &Row| row.extent() > 1 && columns.iter().all(|&column| !row.cell(column).is_empty());
    let has_number = |row: &Row| row.cells.iter().any(|cell| matches!(Cell::of(cell), Cell::Number(_)));
    let has_key =
        |row: &Row| row.cell(0).is_empty() || row.names_instances() || Role::Identifier.matches(row.cell(0));
    // The header stands no lower than the first row with a number in every column.
    let first_data = rows.iter().position(|row| is_full(row) && has_number(row)).unwrap_or(rows.len() - 1);
    let top = &rows[..=first_data];
    let is_wordy = |row: &Row| has_key(row) || !has_number(row);
    (top.iter().position(|row| is_full(row) && row.names_instances()))
        .or_else(|| top.iter().position(|row| row.extent() > 1 && row.names_instances()))
        .or_else(|| {
            (0..top.len()).find(|&at| {
                (is_full(&top[at]) || lacks_corner(&top[at], &rows[at + 1..])) && is_wordy(&top[at])
            })
        })
}

/// The rows that hold anything.
fn split(text: &str, separator: u8) -> Vec<Row> {
    let text = without_padding(text, separator);
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let row = |cells: StringRecord| {
        // A record's position is that of the empty lines before it.
        let start = cells.position()?;
        let skipped = text[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        Some(Row { line: start.line() as usize + skipped, cells }).filter(|row| row.extent() > 0)
    };
    reader.from_reader(&text[..]).into_records().flatten().filter_map(row).collect()
}

/// Drops the spaces before each cell, which would hide its opening quote, and ends all lines alike.
fn without_padding(text: &str, separator: u8) -> Vec<u8> {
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
    kept
}
