//! Turning the rows of tables into records of runs.

use itertools::Itertools;
use smallvec::smallvec;

use super::answers::{AnswerColumns, Names};
use super::outcome::{RowStatement, Witnesses, outcome};
use crate::limits::{MOST_PAIRS, SPARSEST};
use crate::table::cell::Cell;
use crate::table::role::Role;
use crate::table::roster::Roster;
use crate::table::sheet::{Row, Sheet};
use crate::{Error, Problem, RunRecord, Status};

/// About as many cells as stay in a core's cache.
const BATCH_CELLS: usize = 1 << 14;

/// The runs of the tables that were read so far.
#[derive(Default)]
pub(in crate::table) struct Runs<'a> {
    pub instances: Roster,
    pub algorithms: Roster,
    pub records: Vec<RunRecord>,
    /// The first row with an empty cell where a value belongs, and nothing else on that run.
    pub first_empty: Option<(&'a Sheet, Row<'a>)>,
    /// Whether some table says how its runs ended, or at which limit.
    pub has_statuses: bool,
    cutoff: Option<f64>,
    /// Each table that was read, with the index of the first record of each of its rows.
    origins: Vec<(&'a Sheet, Vec<u32>)>,
    answers: AnswerColumns,
    /// The runs that have a value but no status.
    blank: Vec<usize>,
    /// The runs that are `ok` but have no value.
    valueless: Vec<usize>,
}

impl<'a> Runs<'a> {
    /// `cutoff` is that of the first value of each run.
    pub fn new(cutoff: Option<f64>) -> Self {
        Self { cutoff, ..Self::default() }
    }

    pub fn add_wide(&mut self, sheet: &'a Sheet, repetitions: &[u32]) -> Result<(), Error> {
        let key = sheet.instance_column()?;
        let columns = sheet.assigned(Role::Algorithm);
        let limits = self.begin_table(sheet, &columns)?;
        let algorithms =
            columns.iter().map(|&column| self.algorithms.add(sheet.algorithm_name(column))).collect_vec();
        let said = RowStatement::default();
        self.records.reserve((sheet.rows().len() * columns.len()).min(MOST_PAIRS));
        // Cells lie in memory by column, so some rows are fetched a column at a time.
        let height = (BATCH_CELLS / columns.len()).max(1);
        for (first, repetitions) in (0..).step_by(height).zip(repetitions.chunks(height)) {
            let rows = (first..first + repetitions.len()).map(|index| sheet.row(index));
            let mut cells = Vec::with_capacity(columns.len() * rows.len());
            columns
                .iter()
                .for_each(|&column| cells.extend(rows.clone().map(|row| (column, row.content(column)))));
            for (offset, (row, &repetition)) in rows.zip(repetitions).enumerate() {
                let instance = self.begin_row(sheet, row, key)?;
                let limit = self.limit(sheet, row, limits)?;
                for (&cell, &algorithm) in cells[offset..].iter().step_by(repetitions.len()).zip(&algorithms)
                {
                    if let Some((value, status)) = self.outcome(sheet, row, cell, &said, limit)? {
                        let values = smallvec![value];
                        self.records.push(RunRecord { instance, algorithm, repetition, values, status });
                    }
                }
            }
        }
        Ok(())
    }

    /// Each run gets a value from each of `columns`. Where no column names the algorithm, it is `label`.
    pub fn add_long(
        &mut self,
        sheet: &'a Sheet,
        columns: &[usize],
        repetitions: &[u32],
        label: &str,
    ) -> Result<(), Error> {
        let key = sheet.instance_column()?;
        let solver = sheet.assigned(Role::Algorithm).pop();
        let configuration = sheet.assigned(Role::Configuration).pop();
        let limits = self.begin_table(sheet, columns)?;
        let witnesses = Witnesses::of(sheet);
        self.has_statuses |=
            [Role::Status, Role::Solved, Role::Failed].iter().any(|&role| !sheet.assigned(role).is_empty());
        for (row, &repetition) in sheet.rows().zip(repetitions) {
            let solver = solver.map_or(Ok(label), |column| sheet.label(row, column, "algorithm"))?;
            let algorithm = match configuration.map(|column| row.cell(column)) {
                Some(configuration) if Cell::of(configuration) != Cell::Missing => {
                    self.algorithms.add(&format!("{solver}+{configuration}"))
                }
                _ => self.algorithms.add(solver),
            };
            let instance = self.begin_row(sheet, row, key)?;
            let said = witnesses.hear(row);
            let limit = self.limit(sheet, row, limits)?;
            let cell = (columns[0], row.content(columns[0]));
            let Some((first, status)) = self.outcome(sheet, row, cell, &said, limit)? else { continue };
            let rest = columns[1..].iter().map(|&column| sheet.number(row, column));
            let values = std::iter::once(Ok(first)).chain(rest).try_collect()?;
            let run = RunRecord { instance, algorithm, repetition, values, status };
            let index = self.records.len();
            self.answers.note(index, &run, &said);
            match status {
                Status::Other if said.blank && !said.unsolved => self.blank.push(index),
                Status::Ok if first.is_nan() => self.valueless.push(index),
                _ => {}
            }
            self.records.push(run);
        }
        Ok(())
    }

    /// Returns the column of time limits, once its numbers and those of `values` are known to be unambiguous.
    fn begin_table(&mut self, sheet: &'a Sheet, values: &[usize]) -> Result<Option<usize>, Error> {
        let limits = sheet.assigned(Role::Limit);
        sheet.check_decimal_marks(&[values, &limits].concat())?;
        self.has_statuses |= !limits.is_empty();
        self.origins.push((sheet, Vec::with_capacity(sheet.rows().len())));
        Ok(limits.first().copied())
    }

    /// The time limit of the runs in `row`: the cutoff, or their own if that is lower.
    fn limit(&self, sheet: &Sheet, row: Row, column: Option<usize>) -> Result<Option<f64>, Error> {
        let own = column.map_or(Ok(f64::NAN), |column| sheet.number(row, column))?;
        Ok(self.cutoff.map(|cutoff| if own > 0.0 { own.min(cutoff) } else { cutoff }))
    }

    /// Returns the row's instance.
    fn begin_row(&mut self, sheet: &Sheet, row: Row, key: usize) -> Result<usize, Error> {
        let instance = self.instances.add(sheet.label(row, key, "instance")?);
        if self.pairs() > MOST_PAIRS {
            let cause = format!("more than the limit of {MOST_PAIRS} pairs of instance and algorithm");
            return Err(sheet.fault(row, cause));
        }
        self.origins.last_mut().expect("the table was begun").1.push(self.records.len() as u32);
        Ok(instance)
    }

    fn outcome(
        &mut self,
        sheet: &'a Sheet,
        row: Row<'a>,
        cell: (usize, Cell),
        said: &RowStatement,
        limit: Option<f64>,
    ) -> Result<Option<(f64, Status)>, Error> {
        Ok(match (outcome(sheet, row, cell, said, limit)?, limit) {
            (None, _) => {
                if !said.not_run && cell.1 == Cell::Missing {
                    self.first_empty.get_or_insert((sheet, row));
                }
                None
            }
            (Some((_, Status::Timeout)), Some(seconds)) if limit < self.cutoff => {
                Some((seconds, Status::Capped))
            }
            (Some((value, Status::Capped)), _) if value.is_nan() => {
                return Err(sheet.fault(row, "a capped run needs the time at which it was stopped"));
            }
            (outcome, _) => outcome,
        })
    }

    fn pairs(&self) -> usize {
        self.instances.names.len() * self.algorithms.names.len()
    }

    /// The table and row of the record with this index.
    fn origin(&self, run: usize) -> (&Sheet, Row<'_>) {
        let is_before = |&start: &u32| start as usize <= run;
        let (sheet, starts) =
            self.origins.iter().rfind(|(_, starts)| is_before(&starts[0])).expect("the run was read");
        (sheet, sheet.row(starts.partition_point(is_before) - 1))
    }

    pub fn problem(&self, run: usize, message: String) -> Problem {
        let (sheet, row) = self.origin(run);
        Problem::new(sheet.path(), row.line(), message)
    }

    /// Refuses a run that is there twice, and a table that is nearly all gaps.
    pub fn check(&self) -> Result<(), Error> {
        if let Some(&(first, again)) = RunRecord::repeats(&self.records).first() {
            let names = Names { instances: &self.instances.names, algorithms: &self.algorithms.names };
            let run = names.run(self.records[first].instance, self.records[first].algorithm);
            let (sheet, row) = self.origin(first);
            let place = match std::ptr::eq(sheet, self.origin(again).0) {
                true => format!("line {}", row.line()),
                false => format!("line {} of {}", row.line(), sheet.path().display()),
            };
            let fix =
                "remove one, or tell them apart with --column repetition=NAME or --column instance=NAME";
            return Err(self.problem(again, format!("the run of {run} is also on {place}; {fix}")).into());
        }
        let pairs = self.pairs();
        match self.origins.first() {
            Some((sheet, _)) if pairs > (MOST_PAIRS / 10).max(SPARSEST * self.records.len()) => {
                let cause = format!(
                    "fewer than one in {SPARSEST} of the {pairs} pairs of instance and algorithm has a run"
                );
                Err(sheet.remark(format!("{cause}; is each algorithm named alike in all its rows?")).into())
            }
            _ => Ok(()),
        }
    }

    /// Lets the answers count, drops the runs that tell nothing, and says what was found.
    /// After this, a record's line is no longer known.
    pub fn judge(&mut self) -> Vec<String> {
        let names = Names { instances: &self.instances.names, algorithms: &self.algorithms.names };
        let mut findings =
            std::mem::take(&mut self.answers).judge(&mut self.records, names, self.cutoff.is_some());
        findings.extend(names.unsolved(&self.records, &self.blank, "their status is empty"));
        if let Some(&first) = self.valueless.first() {
            let line = self.origin(first).1.line();
            let count = self.valueless.len();
            findings.push(format!(
                "{count} runs are 'ok' but have no value, as on line {line}; they count as missing"
            ));
            self.records.retain(|run| run.status != Status::Ok || !run.values[0].is_nan());
        }
        findings
    }
}
