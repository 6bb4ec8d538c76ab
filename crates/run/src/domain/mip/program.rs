//! A mixed-integer linear program, and checking a solution of it.

use std::io::{self, Write};
use std::ops::Range;

use solvefolio_scenario::names::Interner;

/// How far a row or bound may be missed, relative to the size of its terms or to one.
const FEASIBILITY: f64 = 1e-5;
/// How far an integer variable may be from a whole number.
const INTEGRALITY: f64 = 1e-4;
/// How far a solver may have moved an integer variable, in rounding it for print.
const ROUNDED: f64 = 1e-6;
/// How far a stated objective may be from its solution's, likewise relative. CBC prints eight digits.
const PRINTED: f64 = 1e-6;

/// A row's letter in MPS.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sense {
    /// The objective, or a row that is ignored.
    Free,
    Equal,
    Less,
    Greater,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub sense: Sense,
    pub side: f64,
    pub range: Option<f64>,
}

impl Constraint {
    pub fn bounds(&self) -> (f64, f64) {
        let width = self.range.map_or(f64::INFINITY, f64::abs);
        let signed = self.range.unwrap_or(0.0);
        match self.sense {
            Sense::Free => (f64::NEG_INFINITY, f64::INFINITY),
            Sense::Equal => (self.side + signed.min(0.0), self.side + signed.max(0.0)),
            Sense::Less => (self.side - width, self.side),
            Sense::Greater => (self.side, self.side + width),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub cost: f64,
    pub lower: f64,
    pub upper: f64,
    pub integer: bool,
    /// Its place in [`LinearProgram::entries`].
    pub entries: Range<usize>,
}

#[derive(Debug, Default)]
pub struct LinearProgram {
    pub maximize: bool,
    /// The objective's constant term.
    pub offset: f64,
    pub rows: Vec<Constraint>,
    pub row_names: Interner,
    /// The objective's row, if there is one.
    pub objective: Option<usize>,
    pub columns: Vec<Variable>,
    pub column_names: Interner,
    /// Row and coefficient, column by column. Free rows have none.
    pub entries: Vec<(usize, f64)>,
}

/// A sum, with the size of its terms, by which its rounding error is judged.
#[derive(Clone, Copy, Default)]
struct Sum {
    value: f64,
    size: f64,
    /// The largest coefficient of an integer variable.
    lever: f64,
}

impl Sum {
    fn of(term: f64) -> Self {
        Self { value: term, size: term.abs(), lever: 0.0 }
    }

    fn add(&mut self, term: f64) {
        self.value += term;
        self.size += term.abs();
    }

    fn is_within(self, (lower, upper): (f64, f64), tolerance: f64) -> bool {
        let slack = tolerance * self.size.max(1.0) + ROUNDED * self.lever;
        self.size.is_finite() && self.value >= lower - slack && self.value <= upper + slack
    }
}

impl LinearProgram {
    pub fn entries_of(&self, column: &Variable) -> &[(usize, f64)] {
        &self.entries[column.entries.clone()]
    }

    /// Checks that `values` are a solution, and that `stated` is its objective.
    pub fn check(&self, values: &[f64], stated: f64) -> Result<(), String> {
        let mut activities = vec![Sum::default(); self.rows.len()];
        let mut objective = Sum::of(self.offset);
        for ((column, name), &value) in self.columns.iter().zip(self.column_names.names()).zip(values) {
            if !Sum::of(value).is_within((column.lower, column.upper), FEASIBILITY) {
                return Err(format!("'{name}' is {value}, outside its bounds"));
            }
            if column.integer && (value - value.round()).abs() > INTEGRALITY {
                return Err(format!("'{name}' is {value}, and must be whole"));
            }
            objective.add(column.cost * value);
            for &(row, coefficient) in self.entries_of(column) {
                let activity = &mut activities[row];
                activity.add(coefficient * value);
                if column.integer {
                    activity.lever = activity.lever.max(coefficient.abs());
                }
            }
        }
        for ((row, name), activity) in self.rows.iter().zip(self.row_names.names()).zip(activities) {
            if !activity.is_within(row.bounds(), FEASIBILITY) {
                return Err(format!("it violates the row '{name}'"));
            }
        }
        if !objective.is_within((stated, stated), PRINTED) {
            return Err(format!("its objective is {}, not {stated}", objective.value));
        }
        Ok(())
    }

    /// Writes free MPS that every solver reads alike. Names and order stay. Bounds are explicit, and the objective's
    /// constant is a fixed last column, since GLPK reads it with the opposite sign.
    pub fn write_mps(&self, with_sense: bool, out: &mut dyn Write) -> io::Result<()> {
        let names = self.row_names.names();
        let objective = self.objective.map_or("objective.row", |row| &names[row]);
        let rows = || self.rows.iter().zip(names).filter(|(row, _)| row.sense != Sense::Free);
        let columns = || self.columns.iter().zip(self.column_names.names());
        // Without the word FREE, CBC guesses the format line by line.
        writeln!(out, "NAME instance FREE")?;
        if with_sense && self.maximize {
            writeln!(out, "OBJSENSE\n    MAX")?;
        }
        writeln!(out, "ROWS\n N {objective}")?;
        for (row, name) in rows() {
            let letter = match row.sense {
                Sense::Less => 'L',
                Sense::Greater => 'G',
                _ => 'E',
            };
            writeln!(out, " {letter} {name}")?;
        }
        writeln!(out, "COLUMNS")?;
        let mut integer = false;
        for (column, name) in columns() {
            mark_integers(&mut integer, column.integer, out)?;
            writeln!(out, " {name} {objective} {:?}", column.cost)?;
            for &(row, coefficient) in self.entries_of(column) {
                writeln!(out, " {name} {} {coefficient:?}", names[row])?;
            }
        }
        mark_integers(&mut integer, false, out)?;
        if self.offset != 0.0 {
            writeln!(out, " objective.constant {objective} {:?}", self.offset)?;
        }
        writeln!(out, "RHS")?;
        for (row, name) in rows().filter(|(row, _)| row.side != 0.0) {
            writeln!(out, " rhs.set {name} {:?}", row.side)?;
        }
        writeln!(out, "RANGES")?;
        for (range, name) in rows().filter_map(|(row, name)| Some((row.range?, name))) {
            writeln!(out, " range.set {name} {range:?}")?;
        }
        writeln!(out, "BOUNDS")?;
        for (column, name) in columns() {
            write_bounds(column, name, out)?;
        }
        if self.offset != 0.0 {
            writeln!(out, " FX bound.set objective.constant 1")?;
        }
        writeln!(out, "ENDATA")
    }
}

fn mark_integers(within: &mut bool, wanted: bool, out: &mut dyn Write) -> io::Result<()> {
    if std::mem::replace(within, wanted) == wanted {
        return Ok(());
    }
    writeln!(out, " MARKER 'MARKER' '{}'", if wanted { "INTORG" } else { "INTEND" })
}

fn write_bounds(
    &Variable { lower, upper, integer, .. }: &Variable,
    name: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    if lower.is_infinite() && upper.is_infinite() {
        return writeln!(out, " FR bound.set {name}");
    } else if lower.is_infinite() {
        writeln!(out, " MI bound.set {name}")?;
    } else if lower != 0.0 || upper < 0.0 {
        writeln!(out, " LO bound.set {name} {lower:?}")?;
    }
    if upper.is_finite() {
        writeln!(out, " UP bound.set {name} {upper:?}")?;
    } else if integer {
        writeln!(out, " PL bound.set {name}")?;
    }
    Ok(())
}
