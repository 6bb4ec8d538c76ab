//! A scenario folder being read: its ARFF tables, and the problems found so far.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::arff::{self, Attribute};
use crate::names::{self, Interner};
use crate::{Error, Problem, Status, files, limits};

/// Reading a file stops after this many bad rows.
pub const MOST_BAD_ROWS: usize = 100;

pub struct Folder {
    pub path: PathBuf,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

/// An ARFF file whose header has been read.
pub struct ArffTable {
    pub file: String,
    pub attributes: Vec<Attribute>,
    text: String,
}

/// One line of data, with as many cells as the table has columns.
pub struct ArffRow<'a> {
    pub line: usize,
    cells: &'a [Cow<'a, str>],
    attributes: &'a [Attribute],
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), errors: Vec::new(), warnings: Vec::new() }
    }

    pub fn error(&mut self, file: &str, line: impl Into<Option<usize>>, message: impl Into<String>) {
        self.errors.push(Problem::new(&self.path.join(file), line, message));
    }

    pub fn warn(&mut self, file: &str, line: impl Into<Option<usize>>, message: impl Into<String>) {
        self.warnings.push(Problem::new(&self.path.join(file), line, message));
    }

    pub fn has(&self, file: &str) -> bool {
        self.path.join(file).exists()
    }

    pub fn text(&mut self, file: &str, limit: u64) -> Option<String> {
        match files::read_text(&self.path.join(file), limit) {
            Ok(text) => return Some(text),
            Err(Error::Invalid(problems)) => self.errors.extend(problems),
            Err(Error::Io { cause, .. }) => self.error(file, None, cause.to_string()),
            Err(error) => self.error(file, None, error.to_string()),
        }
        None
    }

    pub fn table(&mut self, file: &str) -> Option<ArffTable> {
        let text = self.text(file, limits::TABLE_BYTES)?;
        let header = arff::header(&mut arff::lines(&text));
        let attributes = header.map_err(|(line, cause)| self.error(file, line, cause)).ok()?;
        if let Some(twice) = attributes.iter().duplicates_by(|attribute| &attribute.name).next() {
            self.error(file, twice.line, format!("the column '{}' is declared twice", twice.name));
            return None;
        }
        Some(ArffTable { file: file.into(), attributes, text })
    }

    pub fn optional_table(&mut self, file: &str) -> Option<ArffTable> {
        self.has(file).then(|| self.table(file)).flatten()
    }

    /// The indices of columns that `table` must have.
    pub fn columns<const N: usize>(&mut self, table: &ArffTable, names: [&str; N]) -> Option<[usize; N]> {
        let found = names.map(|name| table.column(name));
        for (name, _) in names.iter().zip(found).filter(|(_, column)| column.is_none()) {
            self.error(&table.file, None, format!("there is no column '{name}'"));
        }
        found.into_iter().flatten().collect_array()
    }

    /// Calls `visit` on each row, and notes what it or the syntax finds wrong. Tells whether nothing was.
    pub fn read_rows(
        &mut self,
        table: &ArffTable,
        mut visit: impl FnMut(&ArffRow) -> Result<(), String>,
    ) -> bool {
        let mut lines = arff::lines(&table.text);
        let _ = arff::header(&mut lines);
        let (mut cells, attributes, before) = (Vec::new(), &table.attributes[..], self.errors.len());
        for (line, text) in lines {
            let outcome = arff::cells(text, &mut cells).and_then(|()| match cells.len() {
                found if found == attributes.len() => visit(&ArffRow { line, cells: &cells, attributes }),
                _ if text.starts_with('{') => Err("sparse rows are not part of the ASlib format".into()),
                found => Err(format!("{found} values, but the header declares {} columns", attributes.len())),
            });
            if let Err(cause) = outcome {
                self.error(&table.file, line, cause);
            }
            if self.errors.len() - before == MOST_BAD_ROWS {
                self.error(&table.file, line, "too many bad rows; the rest of the file was not read");
                break;
            }
        }
        self.errors.len() == before
    }

    /// Reports the `subjects` for which `file` has no `what`.
    pub fn require_all(&mut self, file: &str, what: &str, subjects: &Interner, present: &[bool]) {
        let absent =
            subjects.names().iter().zip(present).filter(|(_, present)| !**present).map(|(name, _)| name);
        let absent = absent.collect_vec();
        if !absent.is_empty() {
            self.error(file, None, format!("no {what} for {}", names::listed(&absent)));
        }
    }
}

impl ArffTable {
    /// The column with this name, in any letter case.
    pub fn column(&self, name: &str) -> Option<usize> {
        let names = || self.attributes.iter().map(|attribute| &attribute.name);
        names().position(|own| own == name).or_else(|| names().position(|own| own.eq_ignore_ascii_case(name)))
    }

    /// The columns other than `keys`.
    pub fn other_columns(&self, keys: &[usize]) -> Vec<usize> {
        (0..self.attributes.len()).filter(|column| !keys.contains(column)).collect()
    }
}

impl ArffRow<'_> {
    #[inline]
    pub fn text(&self, column: usize) -> &str {
        &self.cells[column]
    }

    /// The message for a cell that is not what was `expected`.
    pub fn complaint(&self, column: usize, expected: &str) -> String {
        format!("'{}' must be {expected}, not '{}'", self.attributes[column].name, self.text(column))
    }

    /// A number, or NaN if it is missing.
    #[inline]
    pub fn number(&self, column: usize) -> Result<f64, String> {
        arff::number(self.text(column)).ok_or_else(|| self.complaint(column, "a number"))
    }

    /// A length of time, or NaN if it is missing.
    #[inline]
    pub fn seconds(&self, column: usize) -> Result<f64, String> {
        let seconds = self.number(column)?;
        if seconds < 0.0 { Err(self.complaint(column, "a time of zero or more")) } else { Ok(seconds) }
    }

    /// A repetition or fold, which some writers spell `1.0`.
    pub fn count(&self, column: usize) -> Result<u32, String> {
        let text = self.text(column);
        let as_float = || arff::number(text).filter(|&number| f64::from(number as u32) == number);
        let whole = text.parse().ok().or_else(|| as_float().map(|number| number as u32));
        whole.ok_or_else(|| self.complaint(column, "a whole number"))
    }

    /// One of ASlib's statuses.
    pub fn status(&self, column: usize) -> Result<Status, String> {
        let text = self.text(column);
        if arff::is_missing(text) {
            return Ok(Status::Unknown);
        }
        text.parse().map_err(|_| self.complaint(column, "a status such as ok, timeout, memout or crash"))
    }
}
