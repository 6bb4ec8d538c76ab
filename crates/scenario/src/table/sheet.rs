//! A table of text cells under a header, which knows the file and line of each.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use csv::StringRecord;
use itertools::Itertools;

use super::cell::{self, Cell};
use super::layout::{Layout, Row};
use super::role::{Role, bare};
use crate::{Error, Problem, files};

/// The most columns that a table may have.
const MOST_COLUMNS: usize = 100_000;

/// A table whose cells are not yet given a meaning.
#[derive(Clone, Debug)]
pub struct Sheet {
    path: PathBuf,
    separator: u8,
    header: Row,
    pub(super) rows: Vec<Row>,
}

/// How many cells of a column hold what.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub numbers: usize,
    pub texts: usize,
}

impl Sheet {
    /// Reads a file with commas, semicolons, tabs or spaces between its cells.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &files::read_text(path, files::TABLE_LIMIT)?)
    }

    /// Like [`read`](Self::read), for the `text` of the file at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let Some(Layout { separator, header, rows }) = Layout::find(text) else {
            let cause = match text.trim() {
                "" => "the file is empty",
                _ => "no header found; the first row must name each column, as in 'instance,first,second'",
            };
            return Err(Problem::new(path, 1, cause).into());
        };
        Self { path: path.into(), separator, header, rows }.checked()
    }

    /// A table that is already cut into cells. Messages call it `label`, and count its header as line 1.
    pub fn new(
        label: &str,
        header: &[String],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Result<Self, Error> {
        let header = Row { line: 1, cells: header.into() };
        let rows =
            rows.zip(2..).map(|(cells, line)| Row { line, cells: StringRecord::from(cells) }).collect();
        Self { path: label.into(), separator: b',', header, rows }.checked()
    }

    fn checked(self) -> Result<Self, Error> {
        let width = self.width();
        if width > MOST_COLUMNS {
            return Err(self.header_fault(format!("more than the limit of {MOST_COLUMNS} columns")));
        }
        if self.rows.is_empty() {
            return Err(self.header_fault("there is no row below the header"));
        }
        let mut seen = HashSet::new();
        if let Some(name) = self.header.cells.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            return Err(self.header_fault(format!("two columns are named '{name}'")));
        }
        let unnamed = (1..width).filter(|&column| self.name(column).is_empty()).collect_vec();
        for row in &self.rows {
            if row.cells.len() < width || row.extent() > width {
                let count = row.cells.len();
                return Err(
                    self.fault(row, format!("the header names {width} columns, but this row has {count}"))
                );
            }
            if let Some(column) = unnamed.iter().find(|&&column| !row.cell(column).is_empty()) {
                return Err(self.header_fault(format!("column {} has values but no name", column + 1)));
            }
        }
        Ok(self)
    }

    /// The `kept` columns, and after them the `renamed` ones under their new names.
    pub(super) fn select(&self, kept: &[usize], renamed: &[(usize, &str)]) -> Self {
        let columns = kept
            .iter()
            .map(|&column| (column, self.name(column)))
            .chain(renamed.iter().copied())
            .collect_vec();
        let header = Row { line: self.header.line, cells: columns.iter().map(|(_, name)| name).collect() };
        let row = |row: &Row| Row {
            line: row.line,
            cells: columns.iter().map(|&(column, _)| row.cell(column)).collect(),
        };
        Self {
            path: self.path.clone(),
            separator: self.separator,
            header,
            rows: self.rows.iter().map(row).collect(),
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    fn width(&self) -> usize {
        self.header.extent()
    }

    pub(super) fn name(&self, column: usize) -> &str {
        self.header.cell(column)
    }

    pub(super) fn remark(&self, message: impl Into<String>) -> Problem {
        Problem::new(&self.path, None, message)
    }

    pub(super) fn fault(&self, row: &Row, message: impl Into<String>) -> Error {
        Problem::new(&self.path, row.line, message).into()
    }

    pub(super) fn header_fault(&self, message: impl Into<String>) -> Error {
        self.fault(&self.header, message)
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
    pub(super) fn instance_column(&self) -> Result<usize, Error> {
        let algorithm = self.column(Role::Algorithm);
        let is_text = |&column: &usize| Some(column) != algorithm && self.census(column).texts > 0;
        let is_whole = |&column: &usize| self.rows.iter().all(|row| row.cell(column).parse::<u64>().is_ok());
        let is_distinct = |&column: &usize| {
            self.rows.len() > 1 && self.rows.iter().map(|row| row.cell(column)).all_unique()
        };
        (self.column(Role::Instance))
            .or_else(|| Some(0).filter(|first| self.name(0).is_empty() && is_text(first)))
            .or_else(|| self.column(Role::Identifier).filter(|column| *column == 0 || is_text(column)))
            .or_else(|| {
                Some(1).filter(|second| self.name(0).is_empty() && is_text(second) && is_distinct(second))
            })
            .or_else(|| Some(0).filter(|first| is_text(first) || is_whole(first)))
            .or_else(|| (0..self.width()).filter(is_text).exactly_one().ok())
            .ok_or_else(|| self.header_fault("no column names the instances; call it 'instance'"))
    }

    /// The cell that names an instance or algorithm.
    pub(super) fn label<'a>(&self, row: &'a Row, column: usize, kind: &str) -> Result<&'a str, Error> {
        Some(row.cell(column))
            .filter(|label| !label.is_empty())
            .ok_or_else(|| self.fault(row, format!("the row names no {kind} in column {}", column + 1)))
    }

    pub(super) fn census(&self, column: usize) -> Census {
        let mut census = Census::default();
        for row in &self.rows {
            match Cell::of(row.cell(column)) {
                Cell::Missing => {}
                Cell::Text(text) if !cell::is_dressed_number(text) => census.texts += 1,
                _ => census.numbers += 1,
            }
        }
        census
    }

    /// A cell of a column that has passed [`check_decimal_marks`](Self::check_decimal_marks); NaN if missing.
    pub(super) fn number(&self, row: &Row, column: usize) -> Result<f64, Error> {
        match Cell::of(row.cell(column)) {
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
        let with = |mark: char| {
            let cells = self.rows.iter().flat_map(|row| columns.iter().map(move |&c| (row, row.cell(c))));
            cells.filter(move |(_, text)| text.contains(mark) && matches!(Cell::of(text), Cell::Number(_)))
        };
        let Some((row, comma)) = with(',').next() else { return Ok(()) };
        let doubt = match with('.').next() {
            Some((other, point)) => {
                format!("'{comma}' has a comma, but '{point}' on line {} a point", other.line)
            }
            // Spreadsheets use semicolons where the comma is the decimal mark.
            None if self.separator != b';' && with(',').all(|(_, text)| cell::may_group_thousands(text)) => {
                format!("the comma in '{comma}' may be a decimal mark or set off thousands")
            }
            None => return Ok(()),
        };
        Err(self.fault(row, format!("{doubt}; use one decimal mark and no thousands separators")))
    }
}
