//! A table of text cells under a header, which knows the file and line of each.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::cell::{self, Cell};
use super::column::{Census, Column, Texts};
use super::layout::Layout;
use super::lines::{self, Line};
use super::role::{Role, bare};
use crate::limits::{MOST_COLUMNS, TABLE_BYTES};
use crate::{Error, Problem, files};

/// A table whose cells are not yet given a meaning.
#[derive(Clone, Debug)]
pub struct Sheet {
    path: PathBuf,
    separator: u8,
    header: Line,
    /// The line on which each row starts.
    lines: Vec<usize>,
    columns: Vec<Arc<Column>>,
}

/// One row of a [`Sheet`].
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    sheet: &'a Sheet,
    index: usize,
}

impl<'a> Row<'a> {
    pub fn line(self) -> usize {
        self.sheet.lines[self.index]
    }

    pub fn cell(self, column: usize) -> &'a str {
        self.sheet.columns[column].text(self.index)
    }

    pub fn content(self, column: usize) -> Cell<'a> {
        self.sheet.columns[column].cell(self.index)
    }
}

impl Sheet {
    /// Reads a file with commas, semicolons, tabs or spaces between its cells.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &files::read_text(path, TABLE_BYTES)?)
    }

    /// Like [`read`](Self::read), for the `text` of the file at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        if let Some(line) = lines::first_too_wide(text, MOST_COLUMNS) {
            return Err(
                Problem::new(path, line, format!("more than the limit of {MOST_COLUMNS} columns")).into()
            );
        }
        let Some(layout) = Layout::find(text) else {
            let cause = match text.trim() {
                "" => "the file is empty",
                _ => "no header found; the first row must name each column, as in 'instance,first,second'",
            };
            return Err(Problem::new(path, 1, cause).into());
        };
        let (separator, header) = (layout.separator, layout.header.clone());
        let (mut lines, mut texts) = (Vec::new(), vec![Texts::default(); header.extent()]);
        layout.try_for_each(|row| {
            let (width, count) = (texts.len(), row.cells.len());
            if !row.fits(width) {
                let cause = format!("the header names {width} columns, but this row has {count}");
                return Err(Problem::new(path, row.number, cause));
            }
            texts.iter_mut().zip(row.cells()).for_each(|(texts, cell)| texts.push(cell));
            lines.push(row.number);
            Ok(())
        })?;
        let columns = texts.into_iter().map(|texts| Column::new(texts).into()).collect();
        Self { path: path.into(), separator, header, lines, columns }.checked()
    }

    /// A table that is already cut into cells. Messages call it `label`, and count its header as line 1.
    pub fn new(
        label: &str,
        header: &[String],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Result<Self, Error> {
        let rows = rows.collect_vec();
        let width = rows.iter().map(Vec::len).fold(header.len(), usize::max);
        let column = |column: usize| Column::of_texts(rows.iter().filter_map(|row| row.get(column)));
        Self::of_columns(label, header, (0..width).map(column).collect())
    }

    /// Like [`new`](Self::new), from columns.
    pub fn of_columns(label: &str, header: &[String], columns: Vec<Column>) -> Result<Self, Error> {
        let length = columns.iter().map(Column::len).all_equal_value();
        let (Ok(length), true) = (length, columns.len() == header.len()) else {
            return Err(Error::Unusable(format!(
                "{label}: each row needs one cell for each name in the header"
            )));
        };
        let (lines, columns) = ((2..).take(length).collect(), columns.into_iter().map(Arc::new).collect());
        let header = Line { number: 1, cells: header.into() };
        Self { path: label.into(), separator: b',', header, lines, columns }.checked()
    }

    fn checked(self) -> Result<Self, Error> {
        if self.lines.is_empty() {
            return Err(self.header_fault("there is no row below the header"));
        }
        let mut seen = HashSet::new();
        if let Some(name) = self.header.cells.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            return Err(self.header_fault(format!("two columns are named '{name}'")));
        }
        let has_values = |&column: &usize| self.rows().any(|row| !row.cell(column).is_empty());
        match (1..self.width()).filter(|&column| self.name(column).is_empty()).find(has_values) {
            Some(column) => Err(self.header_fault(format!("column {} has values but no name", column + 1))),
            None => Ok(self),
        }
    }

    /// The `kept` columns, and after them the `renamed` ones under their new names.
    pub(super) fn select(&self, kept: &[usize], renamed: &[(usize, &str)]) -> Self {
        let named = kept.iter().map(|&column| (column, self.name(column))).chain(renamed.iter().copied());
        let (columns, names): (_, Vec<_>) =
            named.map(|(column, name)| (self.columns[column].clone(), name)).unzip();
        Self { header: Line { cells: names.into(), ..self.header }, columns, ..self.clone() }
    }

    /// The names of the columns.
    pub fn header(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.name(column))
    }

    /// The line and the cells of each row.
    pub fn records(&self) -> impl Iterator<Item = (usize, Vec<&str>)> {
        self.rows().map(|row| (row.line(), (0..self.width()).map(|column| row.cell(column)).collect()))
    }

    pub(super) fn row(&self, index: usize) -> Row<'_> {
        Row { sheet: self, index }
    }

    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + DoubleEndedIterator + Clone {
        (0..self.lines.len()).map(|index| self.row(index))
    }

    /// The file, or the label of a table in memory.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn width(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn name(&self, column: usize) -> &str {
        &self.header.cells[column]
    }

    pub(super) fn remark(&self, message: impl Into<String>) -> Problem {
        Problem::new(&self.path, None, message)
    }

    pub(super) fn fault(&self, row: Row, message: impl Into<String>) -> Error {
        Problem::new(&self.path, row.line(), message).into()
    }

    pub(super) fn header_fault(&self, message: impl Into<String>) -> Error {
        Problem::new(&self.path, self.header.number, message).into()
    }

    /// The named columns but for `taken`. Row numbers that pandas left behind are none of them.
    pub(super) fn other_columns(&self, taken: &[Option<usize>]) -> Vec<usize> {
        let is_named = |column| !self.name(column).is_empty() && !self.name(column).starts_with("Unnamed: ");
        (0..self.width()).filter(|&column| is_named(column) && !taken.contains(&Some(column))).collect()
    }

    pub(super) fn column(&self, role: Role) -> Option<usize> {
        let headers = self.header.cells.iter().map(bare).collect_vec();
        role.names().iter().find_map(|name| headers.iter().position(|header| header == name))
    }

    /// The columns with exactly these names.
    pub(super) fn columns_named<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Result<Vec<usize>, Error> {
        let columns: HashMap<_, _> = self.header.cells.iter().zip(0..).collect();
        let column = |name: &String| {
            columns
                .get(name.as_str())
                .copied()
                .ok_or_else(|| self.header_fault(format!("no column '{name}'")))
        };
        names.into_iter().map(column).collect()
    }

    /// The column that names the instances. The row numbers of pandas do so only if nothing else does.
    pub fn instance_column(&self) -> Result<usize, Error> {
        let algorithm = self.column(Role::Algorithm);
        let is_text = |&column: &usize| Some(column) != algorithm && self.census(column).texts > 0;
        let is_whole = |&column: &usize| self.rows().all(|row| row.cell(column).parse::<u64>().is_ok());
        let is_distinct =
            |&column: &usize| self.lines.len() > 1 && self.rows().map(|row| row.cell(column)).all_unique();
        (self.column(Role::Instance))
            .or_else(|| Some(0).filter(|first| self.name(0).is_empty() && is_text(first)))
            .or_else(|| self.column(Role::Identifier).filter(|column| *column == 0 || is_text(column)))
            .or_else(|| {
                Some(1).filter(|second| {
                    self.width() > 1 && self.name(0).is_empty() && is_text(second) && is_distinct(second)
                })
            })
            .or_else(|| Some(0).filter(|first| is_text(first) || is_whole(first)))
            .or_else(|| (0..self.width()).filter(is_text).exactly_one().ok())
            .ok_or_else(|| self.header_fault("no column names the instances; call it 'instance'"))
    }

    /// The cell that names an instance or algorithm.
    pub(super) fn label<'a>(&self, row: Row<'a>, column: usize, kind: &str) -> Result<&'a str, Error> {
        Some(row.cell(column))
            .filter(|label| !label.is_empty())
            .ok_or_else(|| self.fault(row, format!("the row names no {kind} in column {}", column + 1)))
    }

    pub(super) fn census(&self, column: usize) -> Census {
        self.columns[column].census()
    }

    /// A cell of a column that has passed [`check_decimal_marks`](Self::check_decimal_marks); NaN if missing.
    pub(super) fn number(&self, row: Row, column: usize) -> Result<f64, Error> {
        match row.content(column) {
            Cell::Missing => Ok(f64::NAN),
            Cell::Number(number) => Ok(number),
            Cell::Text(text) => {
                let fix = match cell::is_dressed_number(text) {
                    true => "write plain digits, without thousands separators or units",
                    false => "leave the cell empty if the value is missing",
                };
                Err(self
                    .fault(row, format!("'{text}' in column '{}' is not a number; {fix}", self.name(column))))
            }
        }
    }

    /// Refuses numbers in which a comma or a point might set off thousands.
    pub(super) fn check_decimal_marks(&self, columns: &[usize]) -> Result<(), Error> {
        let censuses: Vec<_> = columns.par_iter().map(|&column| (column, self.census(column))).collect();
        let first = |mark: fn(&Census) -> Option<usize>| {
            let (row, column) =
                censuses.iter().filter_map(|(column, census)| Some((mark(census)?, *column))).min()?;
            Some((self.row(row), self.row(row).cell(column)))
        };
        let Some((row, comma)) = first(|census| census.comma) else { return Ok(()) };
        let doubt = match first(|census| census.point) {
            Some((other, point)) => {
                format!("'{comma}' has a comma, but '{point}' on line {} a point", other.line())
            }
            // Spreadsheets use semicolons where the comma is the decimal mark.
            None if self.separator != b';' && !censuses.iter().any(|(_, census)| census.decimal_comma) => {
                format!("the comma in '{comma}' may be a decimal mark or set off thousands")
            }
            None => return Ok(()),
        };
        Err(self.fault(row, format!("{doubt}; use one decimal mark and no thousands separators")))
    }
}
