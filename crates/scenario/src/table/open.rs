//! From a file to a [`Sheet`], whatever holds the table and however it is laid out.

use std::path::{Path, PathBuf};

use super::forms::{self, arff, workbook};
use super::layout::Layout;
use super::lines::{self, Lines};
use super::sheet::{Sheet, SheetBuilder};
use crate::limits::{MOST_COLUMNS, TABLE_BYTES};
use crate::{Error, Problem, files};

/// The first bytes of files that hold tables in a format that is not read.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"PAR1\x15", "a Parquet file"),
    (b"ARROW1\0", "an Arrow or Feather file"),
    (b"\x89HDF", "an HDF5 file"),
    (b"SQLite format 3", "an SQLite database"),
    (b"\xD0\xCF\x11\xE0", "an old or encrypted Excel workbook"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"\x80\x04\x95", "a Python pickle"),
    (b"\x80\x05\x95", "a Python pickle"),
    (b"%PDF-", "a PDF document"),
];

impl Sheet {
    /// Reads a table: text with commas, semicolons, tabs or spaces between its cells, ARFF, or an Excel
    /// workbook. The file may be compressed. `book.xlsx#name` names one sheet of a workbook.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &read_text(path)?)
    }

    /// Like [`read`](Self::read), for the `text` of the file at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        if let Some(format) = foreign_text(text) {
            return Err(not_read(path, format));
        }
        if let Some(line) = lines::first_too_wide(text, MOST_COLUMNS) {
            return Err(
                Problem::new(path, line, format!("more than the limit of {MOST_COLUMNS} columns")).into()
            );
        }
        if let Some(sheet) = arff::read(path, text).or_else(|| forms::read(path, text)) {
            return sheet?.checked();
        }
        let Some(layout) = Layout::find(text) else {
            let cause = match text.trim() {
                "" => "the file is empty",
                _ => "no header found; the first row must name each column, as in 'instance,first,second'",
            };
            return Err(Problem::new(path, 1, cause).into());
        };
        let mut sheet = SheetBuilder::new(path, layout.separator, layout.header.clone());
        layout.try_for_each(|row| sheet.push(row))?;
        sheet.finish().checked()
    }
}

/// The rows of a table of two columns, which need have no header.
pub fn read_pairs(path: &Path) -> Result<Vec<[String; 2]>, Error> {
    let text = read_text(path)?;
    let separator = [b'\t', b';', b',', b' ']
        .into_iter()
        .find(|&separator| Lines::new(lines::top(&text, 10), separator).all(|line| line.extent() == 2));
    let pair = |line: lines::Line| match line.extent() {
        2 => Ok([0, 1].map(|column| line.cell(column).into())),
        count => Err(Problem::new(path, line.number, format!("the row has {count} cells, not two")).into()),
    };
    Lines::new(&text, separator.unwrap_or(b',')).map(pair).collect()
}

/// The file that holds the table at `path`, and the sheet that is named after a `#`.
pub fn split_sheet_name(path: &Path) -> (PathBuf, Option<&str>) {
    match path.to_str().and_then(|path| path.rsplit_once('#')) {
        Some((file, sheet)) if !path.exists() && Path::new(file).is_file() => (file.into(), Some(sheet)),
        _ => (path.into(), None),
    }
}

fn read_text(path: &Path) -> Result<String, Error> {
    let (file, sheet) = split_sheet_name(path);
    let bytes = files::read_decompressed(&file, TABLE_BYTES)?;
    if bytes.starts_with(b"PK\x03\x04") || sheet.is_some() {
        return workbook::text(&file, &bytes, sheet);
    }
    match FOREIGN.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        Some((_, format)) => Err(not_read(path, format)),
        None => files::decode(path, bytes),
    }
}

fn foreign_text(text: &str) -> Option<&'static str> {
    let start: String = text.chars().filter(|sign| !sign.is_whitespace()).take(9).collect();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| start.to_lowercase().starts_with(prefix));
    if starts(&["{\"", "[{", "[[", "[\""]) {
        Some("JSON or JSON Lines")
    } else if starts(&["<?xml", "<!doctype", "<html", "<table"]) {
        Some("XML or HTML")
    } else {
        starts(&["versionht"]).then_some("a pointer of Git LFS in place of the table")
    }
}

fn not_read(path: &Path, format: &str) -> Error {
    Problem::new(path, None, format!("this is {format}, which is not read; save the table as CSV")).into()
}
