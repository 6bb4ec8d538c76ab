//! Reading instance files as numbered lines of fields.

use std::path::Path;

use solvefolio_scenario::files;

use crate::Error;
use crate::error::{TextFault, numbered_lines};

const SIZE_LIMIT: u64 = 1 << 30;

pub fn read<T>(path: &Path, parse: fn(&str) -> Result<T, TextFault>) -> Result<T, Error> {
    parse(&files::read_text(path, SIZE_LIMIT)?).map_err(|fault| fault.in_file(path))
}

/// A line that is no comment.
pub struct FieldLine<'a> {
    pub number: usize,
    pub fields: Vec<&'a str>,
}

/// The lines of `text`, empty ones too. Blanks or semicolons separate fields, as do commas if nothing else does.
pub fn of(text: &str) -> impl Iterator<Item = FieldLine<'_>> {
    let is_comment = |line: &str| line.trim_start().starts_with(['#', '%']);
    numbered_lines(text).filter(move |(_, line)| !is_comment(line)).map(|(number, line)| {
        let line = line.split('#').next().unwrap_or_default().trim();
        let separates = |c: char| c.is_whitespace() || c == ';';
        let commas = !line.contains(separates);
        let fields =
            line.split(|c| separates(c) || commas && c == ',').map(|field| field.trim_matches([',', '"']));
        FieldLine { number, fields: fields.filter(|field| !field.is_empty()).collect() }
    })
}

impl FieldLine<'_> {
    pub fn fault(&self, message: impl ToString) -> TextFault {
        TextFault::new(self.number, message)
    }

    /// A value, size or weight.
    pub fn amount(&self, field: &str) -> Result<f64, TextFault> {
        let hint = if field.contains(',') { "; write a decimal point, and no commas in numbers" } else { "" };
        let number = field.parse().map_err(|_| self.fault(format!("'{field}' is not a number{hint}")))?;
        super::amount(number).map_err(|error| self.fault(error))
    }

    pub fn count(&self, field: &str) -> Result<usize, TextFault> {
        field.parse().map_err(|_| self.fault(format!("'{field}' is not a whole number")))
    }
}
