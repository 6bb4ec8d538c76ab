//! A table of text cells under a header, which knows the file and line of each.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::cell::{self, Cell};
use super::column::{Census, Column, Texts};
use super::lines::Line;
use super::role::{self, ColumnRole, IDENTIFIERS, Reading, Role, is_among};
use crate::names::bare;
use crate::{Error, Problem};

const FEATURE_PREFIXES: &str = "feature feat";
const ALGORITHM_PREFIXES: &str = "algo algorithm";

/// The rest of a `name` that starts with one of `prefixes` and a mark.
fn unprefixed<'a>(name: &'a str, prefixes: &str) -> Option<&'a str> {
    let (prefix, rest) = name.split_once(['_', '.', ':', ' '])?;
    (is_among(&prefix.to_lowercase(), prefixes) && !rest.is_empty()).then_some(rest)
}

/// A table of cells under a header.
#[derive(Clone, Debug)]
pub struct Sheet {
    path: PathBuf,
    separator: u8,
    header: Line,
    /// The line on which each row starts.
    lines: Arc<[usize]>,
    columns: Vec<Arc<Column>>,
    /// For each column, its name as it is compared with the usual ones.
    headings: Vec<String>,
    /// For each column, what it is for, once that is decided.
    roles: Vec<Option<Role>>,
}

/// A [`Sheet`] that grows by a row at a time.
pub(super) struct SheetBuilder {
    path: PathBuf,
    separator: u8,
    header: Line,
    lines: Vec<usize>,
    texts: Vec<Texts>,
}

impl SheetBuilder {
    pub fn new(path: &Path, separator: u8, header: Line) -> Self {
        let texts = vec![Texts::default(); header.extent()];
        Self { path: path.into(), separator, header, lines: Vec::new(), texts }
    }

    pub fn push(&mut self, row: &Line) -> Result<(), Problem> {
        let width = self.texts.len();
        if !row.fits(width) {
            let cause = format!("the header names {width} columns, but this row has {}", row.cells.len());
            return Err(Problem::new(&self.path, row.number, cause));
        }
        self.texts.iter_mut().zip(row.cells()).for_each(|(texts, cell)| texts.push(cell));
        self.lines.push(row.number);
        Ok(())
    }

    /// Its columns may still share a name: see [`Sheet::checked`].
    pub fn finish(self) -> Sheet {
        let columns = self.texts.into_iter().map(|texts| Column::new(texts).into()).collect();
        Sheet::assembled(self.path, self.separator, self.header, self.lines.into(), columns)
    }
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
    fn assembled(
        path: PathBuf,
        separator: u8,
        header: Line,
        lines: Arc<[usize]>,
        columns: Vec<Arc<Column>>,
    ) -> Self {
        let headings = header.cells.iter().take(columns.len()).map(role::heading).collect();
        Self { path, separator, header, lines, roles: vec![None; columns.len()], columns, headings }
    }

    /// A table in memory. Messages call it `label`, and count its header as line 1.
    pub fn of_columns(label: &str, header: &[String], columns: Vec<Column>) -> Result<Self, Error> {
        let length = columns.iter().map(Column::len).all_equal_value();
        let (Ok(length), true) = (length, columns.len() == header.len()) else {
            return Err(Error::Unusable(format!(
                "{label}: each row needs one cell for each name in the header"
            )));
        };
        let columns = columns.into_iter().map(Arc::new).collect();
        let header = Line { number: 1, cells: header.into() };
        Self::assembled(label.into(), b',', header, (2..).take(length).collect(), columns).checked()
    }

    /// Refuses a table without rows, or whose columns cannot be told apart by name.
    pub(super) fn checked(self) -> Result<Self, Error> {
        if self.lines.is_empty() {
            return Err(self.header_fault("there is no row below the header"));
        }
        let mut seen = HashSet::new();
        if let Some(name) = self.header.cells.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            return Err(self.header_fault(format!(
                "two columns are named '{name}'; give each its own name, in one header row"
            )));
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
        let header = Line { cells: names.into(), ..self.header };
        let mut selected =
            Self::assembled(self.path.clone(), self.separator, header, self.lines.clone(), columns);
        selected.roles.iter_mut().zip(kept).for_each(|(role, &column)| *role = self.roles[column]);
        selected
    }

    /// The same table with these columns after its own.
    pub(super) fn with_columns(mut self, added: Vec<(&str, Column)>) -> Self {
        for (name, column) in added {
            self.header.cells.push_field(name);
            self.headings.push(role::heading(name));
            self.roles.push(None);
            self.columns.push(column.into());
        }
        self
    }

    /// An empty table from the same file, with other columns.
    pub(super) fn builder<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> SheetBuilder {
        SheetBuilder::new(
            &self.path,
            self.separator,
            Line { cells: names.into_iter().collect(), ..self.header },
        )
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

    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn name(&self, column: usize) -> &str {
        &self.header.cells[column]
    }

    pub(super) fn heading(&self, column: usize) -> &str {
        &self.headings[column]
    }

    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows().map(move |row| row.cell(column))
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

    pub(super) fn role(&self, column: usize) -> Option<Role> {
        self.roles[column]
    }

    pub(super) fn assign(&mut self, column: usize, role: Role) {
        self.roles[column] = Some(role);
    }

    /// Gives the column that `wish` names its role, and tells whether there is one.
    pub fn grant(&mut self, wish: &ColumnRole) -> bool {
        let exact = self.header().position(|name| name == wish.name);
        let column = exact.or_else(|| self.header().position(|name| bare(name) == bare(&wish.name)));
        column.map(|column| self.assign(column, wish.role)).is_some()
    }

    /// Gives the columns `feature_…` their role. If there are columns `algo_…` too, as in the metadata of Instance
    /// Space Analysis, those are the algorithms and nothing else is read.
    pub(super) fn split_by_prefix(&mut self) {
        let open = self.open_columns();
        let with = |prefixes| {
            open.iter()
                .copied()
                .filter(|&column| unprefixed(self.name(column), prefixes).is_some())
                .collect_vec()
        };
        let features = with(FEATURE_PREFIXES);
        let algorithms = with(ALGORITHM_PREFIXES);
        if !features.is_empty() && !algorithms.is_empty() {
            open.iter().for_each(|&column| self.assign(column, Role::Ignore));
            algorithms.into_iter().for_each(|column| self.assign(column, Role::Algorithm));
        }
        features.into_iter().for_each(|column| self.assign(column, Role::Feature));
    }

    /// The name of the algorithm whose results are in `column`. Beside features, it needs no prefix.
    pub(super) fn algorithm_name(&self, column: usize) -> &str {
        let name = self.name(column);
        unprefixed(name, ALGORITHM_PREFIXES)
            .filter(|_| self.roles.contains(&Some(Role::Feature)))
            .unwrap_or(name)
    }

    /// The columns that were given `role`.
    pub(super) fn assigned(&self, role: Role) -> Vec<usize> {
        self.roles.iter().positions(|own| *own == Some(role)).collect()
    }

    /// The columns without a role. Row numbers that pandas left behind are none of them.
    pub(super) fn open_columns(&self) -> Vec<usize> {
        let is_named = |column| !self.name(column).is_empty() && !self.name(column).starts_with("Unnamed: ");
        (0..self.width()).filter(|&column| is_named(column) && self.roles[column].is_none()).collect()
    }

    /// The columns without a role that have one of these `headings`, in the order of those.
    pub(super) fn headed(&self, headings: &str) -> Vec<usize> {
        let with = |heading| self.headings.iter().positions(move |own| own == heading);
        headings
            .split_ascii_whitespace()
            .flat_map(with)
            .filter(|&column| self.roles[column].is_none())
            .collect()
    }

    /// The column that was given `role`, or else one with a usual name for it.
    pub(super) fn column(&self, role: Role) -> Option<usize> {
        self.assigned(role).into_iter().chain(self.headed(role.headings())).next()
    }

    /// As [`column`](Self::column), and gives it the role.
    pub(super) fn claim(&mut self, role: Role) -> Option<usize> {
        self.column(role).inspect(|&column| self.assign(column, role))
    }

    /// What each column was taken for. Those without a role are left out.
    pub(super) fn reading(&self) -> Reading {
        let is_shown = |&column: &usize| !self.name(column).is_empty() || self.roles[column].is_some();
        let columns = (0..self.width()).filter(is_shown).map(|column| ColumnRole {
            name: self.name(column).into(),
            role: self.roles[column].unwrap_or(Role::Ignore),
        });
        Reading { file: self.path.clone(), columns: columns.collect() }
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
        let is_open = |&column: &usize| Some(column) != algorithm && self.roles[column].is_none();
        let is_text = |column: &usize| is_open(column) && self.is_text(*column);
        let is_whole =
            |column: &usize| is_open(column) && self.cells(*column).all(|cell| cell.parse::<u64>().is_ok());
        let is_distinct = |&column: &usize| self.lines.len() > 1 && self.cells(column).all_unique();
        let identifiers = self.headed(IDENTIFIERS);
        (self.column(Role::Instance))
            .or_else(|| Some(0).filter(|first| self.name(0).is_empty() && is_text(first)))
            .or_else(|| identifiers.iter().copied().find(|column| *column == 0 || is_text(column)))
            .or_else(|| {
                let counts_rows = self.name(0).is_empty() || is_among(self.heading(0), role::BOOKKEEPING);
                Some(1).filter(|second| {
                    self.width() > 1 && counts_rows && is_text(second) && is_distinct(second)
                })
            })
            .or_else(|| Some(0).filter(|first| is_text(first) || is_whole(first)))
            .or_else(|| (0..self.width()).filter(is_text).exactly_one().ok())
            .ok_or_else(|| self.header_fault("no column names the instances; give --column instance=NAME"))
    }

    pub(super) fn is_text(&self, column: usize) -> bool {
        self.census(column).texts > 0
    }

    pub(super) fn has_numbers(&self, column: usize) -> bool {
        self.census(column).numbers > 0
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
                    false => {
                        "leave the cell empty if the value is missing, or the column out with --column ignore=NAME"
                    }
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
                format!("the comma in '{comma}' may be a decimal mark or a thousands separator")
            }
            None => return Ok(()),
        };
        Err(self.fault(row, format!("{doubt}; use one decimal mark and no thousands separators")))
    }
}
