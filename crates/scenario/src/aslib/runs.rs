//! Reading `algorithm_runs.arff`, and the true rows behind its stand-ins.

use itertools::Itertools;
use smallvec::SmallVec;

use super::folder::{Folder, MOST_BAD_ROWS};
use super::incomplete;
use crate::names::{self, Interner};
use crate::{Measure, RunRecord, Status};

pub const FILE: &str = "algorithm_runs.arff";

#[derive(Default)]
pub struct Runs {
    pub instances: Interner,
    pub algorithms: Interner,
    pub records: Vec<RunRecord>,
}

/// The rows of one file.
struct Rows {
    records: Vec<RunRecord>,
    lines: Vec<u32>,
    /// Whether every row could be read.
    whole: bool,
}

/// All runs, or none if the file is too broken to say which instances there are.
pub fn read(folder: &mut Folder, measures: &[Measure], may_lack_rows: bool) -> Option<Runs> {
    let mut runs = Runs::default();
    let mut rows = read_rows(folder, FILE, measures, &mut runs)?;
    if rows.records.is_empty() {
        folder.error(FILE, None, "there is no run");
        return None;
    }
    if !rows.whole {
        return None;
    }
    warn(folder, &rows, "have no status of a run, and count as failed", |run| {
        [Status::Unknown, Status::Presolved].contains(&run.status)
    });
    warn(folder, &rows, "are 'ok' but have no value, and count as failed", |run| {
        run.status == Status::Ok && run.values.first().is_some_and(|value| value.is_nan())
    });
    let undefined =
        rows.records.iter_mut().filter(|run| [Status::Unknown, Status::Presolved].contains(&run.status));
    undefined.for_each(|run| run.status = Status::Other);
    runs.records = rows.records;
    if !may_lack_rows {
        report_missing(folder, &runs);
    }
    if folder.has(incomplete::FILE) {
        let true_rows = read_rows(folder, incomplete::FILE, measures, &mut runs)?;
        if let Err(stray) = incomplete::restore(&mut runs.records, true_rows.records) {
            let cause = format!(
                "{FILE} has no placeholder row for this run; if it has the real one now, remove this row"
            );
            folder.error(incomplete::FILE, true_rows.lines[stray] as usize, cause);
        }
    }
    Some(runs)
}

fn read_rows(folder: &mut Folder, file: &str, measures: &[Measure], names: &mut Runs) -> Option<Rows> {
    let table = folder.table(file)?;
    let keys = folder.columns(&table, ["instance_id", "repetition", "algorithm", "runstatus"])?;
    let [instance, repetition, algorithm, status] = keys;
    let columns = match (measures, &table.other_columns(&keys)[..]) {
        // A lone measure cannot be mistaken, whatever its column is called.
        ([_], &[only]) => vec![only],
        _ => {
            let columns =
                measures.iter().map(|measure| folder.columns(&table, [&measure.name])).collect_vec();
            columns.into_iter().collect::<Option<Vec<_>>>()?.concat()
        }
    };

    let mut records = Vec::new();
    let mut lines = Vec::new();
    let whole = folder.read_rows(&table, |row| {
        let mut values = SmallVec::new();
        for (measure, &column) in measures.iter().zip(&columns) {
            values.push(if measure.runtime { row.seconds(column) } else { row.number(column) }?);
        }
        records.push(RunRecord {
            instance: names.instances.intern(row.text(instance)),
            algorithm: names.algorithms.intern(row.text(algorithm)),
            repetition: row.count(repetition)?,
            values,
            status: row.status(status)?,
        });
        lines.push(row.line as u32);
        Ok(())
    });
    for (first, again) in RunRecord::repeats(&records).into_iter().take(MOST_BAD_ROWS) {
        let message = format!("the same instance, algorithm and repetition as on line {}", lines[first]);
        folder.error(file, lines[again] as usize, message);
    }
    Some(Rows { records, lines, whole })
}

/// Counts the runs that are `odd`, at the line of the first.
fn warn(folder: &mut Folder, rows: &Rows, oddity: &str, odd: fn(&RunRecord) -> bool) {
    if let Some(first) = rows.records.iter().position(odd) {
        let count = rows.records.iter().filter(|run| odd(run)).count();
        folder.warn(
            FILE,
            rows.lines[first] as usize,
            format!("{count} of {} runs {oddity}", rows.records.len()),
        );
    }
}

/// A file cut short shows here, so a missing run is an error unless the user says what it means.
fn report_missing(folder: &mut Folder, runs: &Runs) {
    const MOST_ALGORITHMS: usize = 100;
    let mut tried = vec![Vec::new(); runs.algorithms.names().len()];
    runs.records.iter().for_each(|run| tried[run.algorithm].push(run.instance as u32));
    for instances in &mut tried {
        instances.sort_unstable();
        instances.dedup();
    }
    let all = runs.instances.names();
    let incomplete = runs.algorithms.names().iter().zip(&tried).filter(|(_, tried)| tried.len() < all.len());
    for (algorithm, tried) in incomplete.take(MOST_ALGORITHMS) {
        let absent =
            (0..all.len()).filter(|&row| tried.binary_search(&(row as u32)).is_err()).map(|row| &all[row]);
        folder.error(
            FILE,
            None,
            format!(
                "no run of '{algorithm}' on {}; if the file is whole, give --missing unknown",
                names::listed(&absent.collect_vec())
            ),
        );
    }
}
