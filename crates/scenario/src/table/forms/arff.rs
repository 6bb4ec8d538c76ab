//! One ARFF file as a table.

use std::path::Path;

use crate::aslib::arff;
use crate::table::lines::Line;
use crate::table::sheet::{Sheet, SheetBuilder};
use crate::{Error, Problem};

/// The table, if `text` is ARFF.
pub(in crate::table) fn read(path: &Path, text: &str) -> Option<Result<Sheet, Error>> {
    let (start, first) = arff::lines(text).next()?;
    first.get(..9)?.eq_ignore_ascii_case("@relation").then(|| Ok(sheet(path, text, start)?))
}

fn sheet(path: &Path, text: &str, start: usize) -> Result<Sheet, Problem> {
    let mut lines = arff::lines(text);
    let attributes = arff::header(&mut lines).map_err(|(line, cause)| Problem::new(path, line, cause))?;
    if attributes.iter().all(|attribute| attribute.name.trim().is_empty()) {
        return Err(Problem::new(path, start, "no column is declared"));
    }
    let names = attributes.iter().map(|attribute| attribute.name.as_str()).collect();
    let mut sheet = SheetBuilder::new(path, b',', Line { number: start, cells: names });
    let mut cells = Vec::new();
    for (number, line) in lines {
        if line.starts_with('{') {
            return Err(Problem::new(path, number, "sparse rows of ARFF are not read"));
        }
        arff::cells(line, &mut cells).map_err(|cause| Problem::new(path, number, cause))?;
        sheet.push(&Line { number, cells: cells.iter().collect() })?;
    }
    Ok(sheet.finish())
}
