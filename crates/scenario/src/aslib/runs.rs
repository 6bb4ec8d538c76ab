//! Reading `algorithm_runs.arff`.

use itertools::Itertools;

use super::folder::{Folder, MOST_BAD_ROWS};
use crate::names::{self, Interner};
use crate::{Measure, RunRecord};

pub const FILE: &str = "algorithm_runs.arff";

pub struct Runs {
    pub instances: Interner,
    pub algorithms: Interner,
    pub records: Vec<RunRecord>,
}

/// All runs, or none if the file is too broken to say which instances there are.
pub fn read(folder: &mut Folder, measures: &[Measure]) -> Option<Runs> {
    let table = folder.table(FILE)?;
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

    let mut runs =
        Runs { instances: Interner::default(), algorithms: Interner::default(), records: Vec::new() };
    let mut lines = Vec::new();
    let whole = folder.read_rows(&table, |row| {
        let (instance, algorithm) =
            (runs.instances.intern(row.text(instance)), runs.algorithms.intern(row.text(algorithm)));
        let value = |(measure, &column): (&Measure, _)| {
            if measure.runtime { row.seconds(column) } else { row.number(column) }
        };
        runs.records.push(RunRecord {
            instance,
            algorithm,
            repetition: row.count(repetition)?,
            values: measures.iter().zip(&columns).map(value).try_collect()?,
            status: row.status(status)?,
        });
        lines.push(row.line);
        Ok(())
    });
    if runs.records.is_empty() {
        folder.error(FILE, None, "there is no run");
        return None;
    }
    for (first, again) in RunRecord::repeats(&runs.records).into_iter().take(MOST_BAD_ROWS) {
        let message = format!("the same instance, algorithm and repetition as on line {}", lines[first]);
        folder.error(FILE, lines[again], message);
    }
    if !whole {
        return None;
    }
    report_missing(folder, &runs);
    Some(runs)
}

/// A file cut short shows here, so a missing run is an error and not just unsolved.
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
            format!("no run of '{algorithm}' on {}", names::listed(&absent.collect_vec())),
        );
    }
}
