//! Reading MPS, fixed or free. Fields are told by blanks, so a name can hold none.

use std::io::{BufRead, Read};
use std::path::Path;

use solvefolio_scenario::Problem;

use super::program::{Constraint, LinearProgram, Sense, Variable};
use crate::Error;
use crate::domain::definition::LONGEST_LINE;

/// The most rows, columns and coefficients together.
const SIZE_LIMIT: usize = 1_000_000_000;
/// Solvers take a bound of this size for none.
const INFINITE: f64 = 1e20;
/// Sections that go beyond linear rows and bounds.
const EXTENSIONS: [&str; 11] = [
    "SOS",
    "QUADOBJ",
    "QMATRIX",
    "QSECTION",
    "QCMATRIX",
    "CSECTION",
    "INDICATORS",
    "LAZYCONS",
    "USERCUTS",
    "GENCONS",
    "PWLOBJ",
];

#[derive(Clone, Copy, Default, PartialEq)]
enum MpsSection {
    #[default]
    Start,
    ObjectiveSense,
    ObjectiveName,
    Rows,
    Columns,
    Sides,
    Ranges,
    Bounds,
    End,
}

pub fn read(mut text: impl BufRead, path: &Path) -> Result<LinearProgram, Error> {
    let mut parser = MpsParser::default();
    let mut bytes = Vec::new();
    let mut line = 0;
    while parser.section != MpsSection::End {
        bytes.clear();
        let length =
            text.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes).map_err(Error::io(path))?;
        line += usize::from(length > 0);
        let taken = match length {
            0 => Err("the file is cut short: it has no ENDATA".into()),
            LONGEST_LINE => Err(format!("a line past the limit of {} MiB", LONGEST_LINE >> 20)),
            _ => parser.line(&String::from_utf8_lossy(&bytes)),
        };
        taken.map_err(|fault| Problem::new(path, (line > 0).then_some(line), fault))?;
    }
    Ok(parser.program)
}

#[derive(Default)]
struct MpsParser {
    program: LinearProgram,
    section: MpsSection,
    objective_name: Option<String>,
    /// Whether the columns lie between markers of integers.
    integer: bool,
    /// For each row, how many columns there were at its last entry.
    last_entries: Vec<usize>,
    /// For each column, whether it is an integer that no bound has been given for.
    binary_by_default: Vec<bool>,
    /// The section's first set. Solvers ignore any other.
    set: Option<String>,
}

impl MpsParser {
    fn line(&mut self, line: &str) -> Result<(), String> {
        let mut fields = [""; 6];
        let count =
            fields.iter_mut().zip(line.split_ascii_whitespace()).map(|(slot, field)| *slot = field).count();
        let fields = &fields[..count];
        if fields.is_empty()
            || line.starts_with('*')
            || (!line.starts_with([' ', '\t']) && self.heading(fields)?)
        {
            return Ok(());
        }
        let program = &self.program;
        if program.rows.len() + program.columns.len() + program.entries.len() > SIZE_LIMIT {
            return Err(format!("more than the limit of {SIZE_LIMIT} rows, columns and coefficients"));
        }
        self.data(fields)
    }

    /// Begins the section that `fields` name, if they do.
    fn heading(&mut self, fields: &[&str]) -> Result<bool, String> {
        let name = fields[0].to_ascii_uppercase();
        self.section = match name.as_str() {
            "NAME" if self.section == MpsSection::Start => return Ok(true),
            _ if fields.len() > 2 => return Ok(false),
            "OBJSENSE" => MpsSection::ObjectiveSense,
            "OBJNAME" => MpsSection::ObjectiveName,
            "ROWS" => MpsSection::Rows,
            "COLUMNS" => MpsSection::Columns,
            "RHS" => MpsSection::Sides,
            "RANGES" => MpsSection::Ranges,
            "BOUNDS" => MpsSection::Bounds,
            "ENDATA" => MpsSection::End,
            name if EXTENSIONS.contains(&name) => return Err(beyond_linear(&format!("the section {name}"))),
            _ => return Ok(false),
        };
        self.set = None;
        if fields.len() == 2 && matches!(self.section, MpsSection::ObjectiveSense | MpsSection::ObjectiveName)
        {
            self.data(&fields[1..])?;
        }
        Ok(true)
    }

    fn data(&mut self, fields: &[&str]) -> Result<(), String> {
        match (self.section, fields) {
            (MpsSection::Start, _) => {
                return Err(format!(
                    "expected an MPS section such as ROWS, found '{:.40}'",
                    fields[0].escape_debug().to_string()
                ));
            }
            (MpsSection::ObjectiveSense, [word]) => self.objective_sense(word)?,
            (MpsSection::ObjectiveName, [name]) => self.objective_name = Some((*name).into()),
            (MpsSection::Rows, [letter, name]) => self.row(letter, name)?,
            (MpsSection::Columns, [_, "'MARKER'", "'INTORG'"]) => self.integer = true,
            (MpsSection::Columns, [_, "'MARKER'", "'INTEND'"]) => self.integer = false,
            (MpsSection::Columns, [name, pairs @ ..]) if matches!(pairs.len(), 2 | 4) => {
                self.column(name, pairs)?
            }
            (MpsSection::Sides | MpsSection::Ranges, _) if (2..=5).contains(&fields.len()) => {
                self.sides(fields)?
            }
            (MpsSection::Bounds, [kind, rest @ ..]) if (1..=3).contains(&rest.len()) => {
                self.bound(kind, rest)?
            }
            _ => return Err("this section takes another number of fields, and names without blanks".into()),
        }
        Ok(())
    }

    fn objective_sense(&mut self, word: &str) -> Result<(), String> {
        self.program.maximize = match word.to_ascii_uppercase().as_str() {
            "MAX" | "MAXIMIZE" => true,
            "MIN" | "MINIMIZE" => false,
            _ => return Err(format!("expected MIN or MAX, found '{word}'")),
        };
        Ok(())
    }

    fn row(&mut self, letter: &str, name: &str) -> Result<(), String> {
        let sense = match letter {
            "N" | "n" => Sense::Free,
            "E" | "e" => Sense::Equal,
            "L" | "l" => Sense::Less,
            "G" | "g" => Sense::Greater,
            _ => return Err(format!("expected N, E, L or G as the kind of row, found '{letter}'")),
        };
        let program = &mut self.program;
        let row = program.row_names.intern(name);
        if row < program.rows.len() {
            return Err(format!("a second row named '{name}'"));
        }
        if sense == Sense::Free && self.objective_name.as_ref().is_none_or(|wanted| wanted == name) {
            program.objective.get_or_insert(row);
        }
        program.rows.push(Constraint { sense, side: 0.0, range: None });
        self.last_entries.push(0);
        Ok(())
    }

    fn column(&mut self, name: &str, pairs: &[&str]) -> Result<(), String> {
        if self.program.column_names.names().last().is_none_or(|last| last != name) {
            self.add_column(name)?;
        }
        for pair in pairs.chunks(2) {
            let (row, value) = self.row_and_value(pair)?;
            let LinearProgram { rows, columns, entries, objective, .. } = &mut self.program;
            if std::mem::replace(&mut self.last_entries[row], columns.len()) == columns.len() {
                return Err(format!("a second coefficient of '{name}' in the row '{}'", pair[0]));
            }
            let column = columns.last_mut().expect("one was just added");
            if *objective == Some(row) {
                column.cost = value;
            } else if rows[row].sense != Sense::Free && value != 0.0 {
                entries.push((row, value));
                column.entries.end = entries.len();
            }
        }
        Ok(())
    }

    fn add_column(&mut self, name: &str) -> Result<(), String> {
        let program = &mut self.program;
        if program.column_names.intern(name) < program.columns.len() {
            return Err(format!("the column '{name}' goes on after another one"));
        }
        let upper = if self.integer { 1.0 } else { f64::INFINITY };
        let entries = program.entries.len()..program.entries.len();
        program.columns.push(Variable { cost: 0.0, lower: 0.0, upper, integer: self.integer, entries });
        self.binary_by_default.push(self.integer);
        Ok(())
    }

    /// A line of RHS or RANGES, whose set need not be named.
    fn sides(&mut self, fields: &[&str]) -> Result<(), String> {
        let (set, pairs) = fields.split_at(fields.len() % 2);
        if !self.is_first_set(set) {
            return Ok(());
        }
        for pair in pairs.chunks(2) {
            let (row, value) = self.row_and_value(pair)?;
            match self.section {
                MpsSection::Ranges => self.program.rows[row].range = Some(value),
                _ if self.program.objective == Some(row) => self.program.offset = -value,
                _ => self.program.rows[row].side = value,
            }
        }
        Ok(())
    }

    fn bound(&mut self, kind: &str, fields: &[&str]) -> Result<(), String> {
        let kind = kind.to_ascii_uppercase();
        let needs_value = !matches!(kind.as_str(), "FR" | "MI" | "PL" | "BV");
        let (fields, value) = match fields {
            [rest @ .., last] if needs_value && !rest.is_empty() => (rest, number(last)?),
            _ if needs_value => return Err(format!("a bound of kind {kind} needs a column and a value")),
            _ => (&fields[..fields.len().min(2)], 0.0),
        };
        let (name, set) = fields.split_last().expect("a bound has a field after its kind");
        if !self.is_first_set(set) {
            return Ok(());
        }
        let index =
            self.program.column_names.get(name).ok_or_else(|| format!("no column is named '{name}'"))?;
        let column = &mut self.program.columns[index];
        if std::mem::take(&mut self.binary_by_default[index]) {
            column.upper = f64::INFINITY;
        }
        let value = if value.abs() >= INFINITE { f64::INFINITY.copysign(value) } else { value };
        (column.lower, column.upper) = match kind.as_str() {
            "UP" | "UI" if value < 0.0 && column.lower == 0.0 => (f64::NEG_INFINITY, value),
            "UP" | "UI" => (column.lower, value),
            "LO" | "LI" => (value, column.upper),
            "FX" => (value, value),
            "FR" => (f64::NEG_INFINITY, f64::INFINITY),
            "MI" => (f64::NEG_INFINITY, column.upper),
            "PL" => (column.lower, f64::INFINITY),
            "BV" => (0.0, 1.0),
            "SC" | "SI" => return Err(beyond_linear("a semi-continuous variable")),
            _ => return Err(format!("'{kind}' is no kind of bound")),
        };
        if column.lower == f64::INFINITY || column.upper == f64::NEG_INFINITY {
            return Err(format!("this bound leaves '{name}' no finite value"));
        }
        column.integer |= matches!(kind.as_str(), "BV" | "UI" | "LI");
        Ok(())
    }

    fn is_first_set(&mut self, set: &[&str]) -> bool {
        set.first().is_none_or(|&name| self.set.get_or_insert_with(|| name.into()) == name)
    }

    fn row_and_value(&self, pair: &[&str]) -> Result<(usize, f64), String> {
        let row =
            self.program.row_names.get(pair[0]).ok_or_else(|| format!("no row is named '{}'", pair[0]))?;
        // A side of `Inf` is as good as one of 1e30, which keeps sums finite.
        Ok((row, number(pair[1])?.clamp(-1e30, 1e30)))
    }
}

fn number(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value: &f64| !value.is_nan())
        .ok_or_else(|| format!("expected a number, found '{text}'"))
}

fn beyond_linear(what: &str) -> String {
    format!(r#"{what} is not read, as no solution could be checked against it; use domain = "generic""#)
}
