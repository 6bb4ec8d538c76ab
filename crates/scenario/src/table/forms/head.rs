//! The first rows of a table, by which its form is told.

use std::path::Path;

use crate::names::bare;
use crate::table::lines::{Line, Lines, top};
use crate::table::sheet::{Sheet, SheetBuilder};
use crate::{Error, Problem};

/// Enough for titles and all header rows.
const ROWS: usize = 20;

/// A table's text, with its first rows cut into cells.
pub(super) struct Head<'a> {
    pub rows: Vec<Line>,
    path: &'a Path,
    text: &'a str,
    separator: u8,
}

impl<'a> Head<'a> {
    pub fn new(path: &'a Path, text: &'a str, separator: u8) -> Self {
        Self { rows: Lines::new(top(text, ROWS), separator).take(ROWS).collect(), path, text, separator }
    }

    /// The first of some rows that follow each other and begin with these `labels`, as [`bare`] words.
    pub fn find(&self, labels: &[&str]) -> Option<usize> {
        let is_labelled = |(row, label): (&Line, &&str)| row.extent() > 0 && bare(row.cell(0)) == *label;
        self.rows.windows(labels.len()).position(|rows| rows.iter().zip(labels).all(is_labelled))
    }

    pub fn fault(&self, row: usize, cause: &str) -> Error {
        Problem::new(self.path, self.rows[row].number, cause).into()
    }

    /// The rows below the `last` of the header that are to be kept, under these `names`.
    pub fn body<'b>(
        &self,
        last: usize,
        names: impl IntoIterator<Item = &'b str>,
        keep: impl Fn(&Line) -> bool,
    ) -> Result<Sheet, Error> {
        let header = Line { number: self.rows[last].number, cells: names.into_iter().collect() };
        let mut sheet = SheetBuilder::new(self.path, self.separator, header);
        Lines::new(self.text, self.separator)
            .skip(last + 1)
            .filter(keep)
            .try_for_each(|row| sheet.push(&row))?;
        Ok(sheet.finish())
    }
}
