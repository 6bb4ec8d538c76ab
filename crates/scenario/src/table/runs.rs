//! Tables of runs: wide, with a column per algorithm, or long, with a row per run.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rayon::prelude::*;
use smallvec::smallvec;

use super::cell::Cell;
use super::role::{Role, bare};
use super::roster::{self, Roster};
use super::sheet::{Row, Sheet};
use super::status;
use crate::limits::{MOST_PAIRS, SPARSEST};
use crate::names::{self, listed};
use crate::{Error, Measure, Problem, RunRecord, Status};

/// What the numbers in a table of runs are. It is never guessed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// Runtimes, with this time limit.
    Runtime(f64),
    /// Scores, of which more is better.
    Maximize,
    /// Costs, of which less is better.
    Minimize,
}

impl Goal {
    pub(super) fn cutoff(self) -> Option<f64> {
        if let Self::Runtime(cutoff) = self { Some(cutoff) } else { None }
    }

    fn measure(self, name: Option<&str>) -> Measure {
        let runtime = self.cutoff().is_some();
        let name = name.unwrap_or(if runtime { "runtime" } else { "performance" });
        Measure { name: name.into(), runtime, maximize: self == Self::Maximize }
    }
}

/// The content of a table of runs.
#[derive(Default)]
pub(super) struct Runs {
    pub instances: Roster,
    pub algorithms: Roster,
    pub measures: Vec<Measure>,
    pub records: Vec<RunRecord>,
}

impl Runs {
    /// Reads either shape. `measure` names the column to score in a long table.
    pub fn read(
        sheet: &Sheet,
        goal: Goal,
        measure: Option<&str>,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Error> {
        let key = sheet.instance_column()?;
        refuse_summary_row(sheet, key)?;
        // In a wide table, an algorithm may be called `solver`.
        let names_a_value =
            sheet.column(Role::Runtime).or(sheet.column(Role::Quality)).is_some() || measure.is_some();
        let runs = match sheet
            .column(Role::Algorithm)
            .filter(|&column| names_a_value || sheet.census(column).texts > 0)
        {
            Some(_) => {
                let column = scored_column(sheet, goal, measure, warnings)?;
                let runs = Self::long(sheet, vec![goal.measure(Some(sheet.name(column)))], goal.cutoff())?;
                runs.refuse_misspelt_algorithm(sheet)?;
                runs
            }
            None => Self::wide(sheet, key, goal.measure(measure), goal.cutoff(), warnings)?,
        };
        let pairs = runs.instances.names.len() * runs.algorithms.names.len();
        if pairs > (MOST_PAIRS / 10).max(SPARSEST * runs.records.len()) {
            let cause = format!(
                "fewer than one in {SPARSEST} of the {pairs} pairs of instance and algorithm has a run"
            );
            return Err(sheet
                .remark(format!("{cause}; is each algorithm named alike in all its rows?"))
                .into());
        }
        warnings.extend(runs.gaps(sheet));
        Ok(runs)
    }

    fn wide(
        sheet: &Sheet,
        key: usize,
        measure: Measure,
        cutoff: Option<f64>,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Error> {
        let repetition = sheet.column(Role::Repetition);
        let holds_runs = |&column: &usize| {
            let is_run = |row: Row| match row.content(column) {
                Cell::Text(word) => status::failure(word).is_some(),
                _ => true,
            };
            sheet.census(column).numbers > 0 || sheet.rows().all(is_run)
        };
        let (columns, texts): (Vec<_>, Vec<_>) =
            sheet.other_columns(&[Some(key), repetition]).into_par_iter().partition(holds_runs);
        if columns.is_empty() {
            return Err(sheet.header_fault("no column holds numbers"));
        }
        if !texts.is_empty() {
            let names = texts.iter().map(|&column| sheet.name(column)).collect_vec();
            warnings.push(sheet.remark(format!("columns of text are left out: {}", listed(&names))));
        }
        sheet.check_decimal_marks(&columns)?;
        let mut runs = Self { measures: vec![measure], ..Self::default() };
        let algorithms = columns.iter().map(|&column| runs.algorithms.add(sheet.name(column))).collect_vec();
        for (row, repetition) in sheet.rows().zip(roster::repetitions(sheet, repetition)) {
            let instance = runs.instances.add(sheet.label(row, key, "instance")?);
            for (&column, &algorithm) in columns.iter().zip(&algorithms) {
                let (value, status) = status::outcome(sheet, row, column, None, cutoff)?;
                runs.add(
                    sheet,
                    row,
                    RunRecord { instance, algorithm, repetition, values: smallvec![value], status },
                )?;
            }
        }
        runs.without_repeats(sheet)
    }

    /// Reads a long table that has a column for each of `measures`. `cutoff` is that of the first.
    pub fn long(sheet: &Sheet, measures: Vec<Measure>, cutoff: Option<f64>) -> Result<Self, Error> {
        let key = sheet.instance_column()?;
        let solver =
            sheet.column(Role::Algorithm).ok_or_else(|| sheet.header_fault("no column 'algorithm'"))?;
        let columns = sheet.columns_named(measures.iter().map(|measure| &measure.name))?;
        let role = |role| sheet.column(role).filter(|column| !columns.contains(column));
        let (configuration, answer) = (role(Role::Configuration), role(Role::Answer));
        let said = role(Role::Status).or(role(Role::Solved));
        sheet.check_decimal_marks(&columns)?;
        let mut runs = Self { measures, ..Self::default() };
        for (row, repetition) in sheet.rows().zip(roster::repetitions(sheet, role(Role::Trial))) {
            let instance = runs.instances.add(sheet.label(row, key, "instance")?);
            let solver = sheet.label(row, solver, "algorithm")?;
            let algorithm = match configuration.map(|column| row.cell(column)) {
                Some(configuration) if Cell::of(configuration) != Cell::Missing => {
                    runs.algorithms.add(&format!("{solver}+{configuration}"))
                }
                _ => runs.algorithms.add(solver),
            };
            let stated = status::stated(sheet, row, said, answer)?;
            let (first, status) = status::outcome(sheet, row, columns[0], stated, cutoff)?;
            let rest = columns[1..].iter().map(|&column| sheet.number(row, column));
            let values = std::iter::once(Ok(first)).chain(rest).try_collect()?;
            runs.add(sheet, row, RunRecord { instance, algorithm, repetition, values, status })?;
        }
        runs.without_repeats(sheet)
    }

    fn add(&mut self, sheet: &Sheet, row: Row, run: RunRecord) -> Result<(), Error> {
        if self.instances.names.len() * self.algorithms.names.len() > MOST_PAIRS {
            return Err(sheet
                .fault(row, format!("more than the limit of {MOST_PAIRS} pairs of instance and algorithm")));
        }
        self.records.push(run);
        Ok(())
    }

    /// Each row of `sheet` gave equally many runs.
    fn without_repeats(self, sheet: &Sheet) -> Result<Self, Error> {
        let Some(&(first, again)) = RunRecord::repeats(&self.records).first() else { return Ok(self) };
        let row = |run: usize| sheet.row(run / (self.records.len() / sheet.rows().len()));
        let (run, line) =
            (self.describe(self.records[first].instance, self.records[first].algorithm), row(first).line());
        let fix = "remove one, or tell them apart in a column 'repetition'";
        Err(sheet.fault(row(again), format!("the run of {run} is also on line {line}; {fix}")))
    }

    fn describe(&self, instance: usize, algorithm: usize) -> String {
        format!("'{}' on '{}'", self.algorithms.names[algorithm], self.instances.names[instance])
    }

    /// Two names that look alike and share no instance are one algorithm, typed in two ways.
    fn refuse_misspelt_algorithm(&self, sheet: &Sheet) -> Result<(), Error> {
        let names = &self.algorithms.names;
        let ran =
            LazyCell::new(|| self.records.iter().map(|run| (run.algorithm, run.instance)).into_group_map());
        let mut first_spellings = HashMap::new();
        for (algorithm, name) in names.iter().enumerate() {
            let Some(other) = first_spellings.insert(roster::outline(name), algorithm) else { continue };
            let others: HashSet<_> = ran[&other].iter().collect();
            if !ran[&algorithm].iter().any(|instance| others.contains(instance)) {
                let row = self.records.iter().position(|run| run.algorithm == algorithm).unwrap_or(0);
                let cause =
                    format!("'{name}' looks like '{}' spelt another way; make them alike", names[other]);
                return Err(sheet.fault(sheet.row(row), cause));
            }
        }
        Ok(())
    }

    /// Says how many runs have neither a value nor a reason for its absence.
    fn gaps(&self, sheet: &Sheet) -> Option<Problem> {
        let is_known =
            |run: &&RunRecord| !run.values[0].is_nan() || ![Status::Ok, Status::Other].contains(&run.status);
        let algorithms = self.algorithms.names.len();
        let mut known = vec![false; self.instances.names.len() * algorithms];
        self.records
            .iter()
            .filter(is_known)
            .for_each(|run| known[run.instance * algorithms + run.algorithm] = true);
        let first = known.iter().position(|known| !known)?;
        let counted_as = if self.measures[0].runtime { "unsolved" } else { "the worst on their instance" };
        Some(sheet.remark(format!(
            "{} of {} runs have no value and count as {counted_as}, such as {}",
            known.iter().filter(|known| !**known).count(),
            known.len(),
            self.describe(first / algorithms, first % algorithms)
        )))
    }
}

fn refuse_summary_row(sheet: &Sheet, key: usize) -> Result<(), Error> {
    const SUMMARIES: [&str; 6] = ["total", "totals", "grandtotal", "sum", "mean", "average"];
    match sheet.rows().next_back() {
        Some(row) if SUMMARIES.contains(&bare(row.cell(key)).as_str()) => {
            let name = row.cell(key);
            Err(sheet
                .fault(row, format!("the last row, '{name}', looks like a summary; remove it or move it up")))
        }
        _ => Ok(()),
    }
}

/// The column of a long table whose numbers are scored.
fn scored_column(
    sheet: &Sheet,
    goal: Goal,
    asked: Option<&str>,
    warnings: &mut Vec<Problem>,
) -> Result<usize, Error> {
    let keys = [Role::Algorithm, Role::Configuration, Role::Trial, Role::Status, Role::Solved];
    let taken = keys.map(|role| sheet.column(role)).into_iter().chain([sheet.instance_column().ok()]);
    let mut columns = sheet.other_columns(&taken.collect_vec());
    let names = |columns: &[usize]| columns.iter().map(|&column| sheet.name(column)).collect_vec();
    if let Some(asked) = asked {
        let found = names(&columns).iter().position(|name| bare(name) == bare(asked));
        return Ok(columns[found.map_or_else(|| names::position("column", asked, names(&columns)), Ok)?]);
    }
    columns.retain(|&column| sheet.census(column).numbers > 0);
    let by_name = sheet.column(if goal.cutoff().is_some() { Role::Runtime } else { Role::Quality });
    let choice = format!("{}; choose with --measure", listed(&names(&columns)));
    match (by_name, &columns[..]) {
        (_, []) => Err(sheet.header_fault("no column holds numbers")),
        (None, &[only]) => Ok(only),
        (None, _) => Err(sheet.header_fault(format!("several columns hold numbers: {choice}"))),
        (Some(column), _) => {
            if columns.len() > 1 {
                warnings.push(sheet.remark(format!("scoring '{}' of {choice}", sheet.name(column))));
            }
            Ok(column)
        }
    }
}
