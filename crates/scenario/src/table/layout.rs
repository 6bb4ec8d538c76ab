//! Finding the separator and the header of a table, as people and spreadsheets save them.

use std::cmp::Reverse;

use super::cell::Cell;
use super::lines::{Line, Lines, top};
use super::role::{Role, is_instance_heading};

/// Of separators that fit equally well, the first is taken.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b' '];
/// How many lines are looked at to choose the layout.
const SAMPLE_LINES: usize = 60;

/// A table whose header has been found.
pub(super) struct Layout<'a> {
    pub separator: u8,
    pub header: Line,
    /// The header as it stands in the file. Files that were joined with `cat` repeat it.
    written: Line,
    /// The rows below the header that were looked at.
    first: Vec<Line>,
    rest: Lines<'a>,
}

impl<'a> Layout<'a> {
    /// The layout under which most rows fit the header; none if there is no header of two columns.
    pub fn find(text: &'a str) -> Option<Self> {
        let sample = top(text, SAMPLE_LINES);
        let candidates = SEPARATORS.into_iter().filter_map(|separator| Self::with(sample, separator));
        let best = candidates.min_by_key(|layout| Reverse(layout.fitting_rows()))?;
        Self::with(text, best.separator)
    }

    fn with(text: &'a str, separator: u8) -> Option<Self> {
        let mut rest = Lines::new(text, separator);
        let mut first: Vec<_> = rest.by_ref().take(SAMPLE_LINES).collect();
        let written = first.drain(..=header_position(&first)?).next_back()?;
        if separator == b' ' && written.cells().any(|name| name.contains([',', ';', '\t'])) {
            return None;
        }
        first.retain(|row| row.cells().ne(written.cells()));
        let corner = lacks_corner(&written, &first).then_some("");
        let header = Line { cells: corner.into_iter().chain(written.cells()).collect(), ..written };
        Some(Self { separator, header, written, first, rest })
    }

    fn fitting_rows(&self) -> usize {
        self.first.iter().filter(|row| row.fits(self.header.extent())).count()
    }

    /// Calls `visit` with each row below the header.
    pub fn try_for_each<E>(mut self, mut visit: impl FnMut(&Line) -> Result<(), E>) -> Result<(), E> {
        self.first.iter().try_for_each(&mut visit)?;
        let mut row = Line::default();
        while self.rest.advance(&mut row) {
            if row.cells().ne(self.written.cells()) {
                visit(&row)?;
            }
        }
        Ok(())
    }
}

fn names_instances(row: &Line) -> bool {
    row.cells().any(|cell| Role::Instance.matches(cell))
}

/// R's `write.table` gives the column of row names no header cell.
fn lacks_corner(header: &Line, rows: &[Line]) -> bool {
    let width = header.cells.len();
    width > 1
        && header.extent() == width
        && !names_instances(header)
        && rows.iter().all(|row| row.cells.len() == width + 1)
        && rows.iter().any(|row| row.extent() > width)
}

/// A title or a row of group names leaves columns unnamed that hold data; the header does not.
fn header_position(rows: &[Line]) -> Option<usize> {
    let width = rows.iter().map(Line::extent).max()?;
    let holds_data =
        |&column: &usize| 2 * rows.iter().filter(|row| !row.cell(column).is_empty()).count() > rows.len();
    let columns: Vec<_> = (1..width).filter(holds_data).collect();
    let is_full = |row: &Line| row.extent() > 1 && columns.iter().all(|&column| !row.cell(column).is_empty());
    let has_number = |row: &Line| row.cells().any(|cell| matches!(Cell::of(cell), Cell::Number(_)));
    let has_key =
        |row: &Line| row.cell(0).is_empty() || names_instances(row) || is_instance_heading(row.cell(0));
    // The header stands no lower than the first row with a number in every column.
    let first_data = rows.iter().position(|row| is_full(row) && has_number(row)).unwrap_or(rows.len() - 1);
    let top = &rows[..=first_data];
    let is_wordy = |row: &Line| has_key(row) || !has_number(row);
    (top.iter().position(|row| is_full(row) && names_instances(row)))
        .or_else(|| top.iter().position(|row| row.extent() > 1 && names_instances(row)))
        .or_else(|| {
            (0..top.len()).find(|&at| {
                (is_full(&top[at]) || lacks_corner(&top[at], &rows[at + 1..])) && is_wordy(&top[at])
            })
        })
}
