//! Runs that ASlib's format cannot hold: unknown ones, capped ones, and those that lack a value.
//!
//! The format asks for a row with all values for each pair. So `algorithm_runs.arff` gets a stand-in that other
//! tools take for a failure, and a file beside it has the true row, under the status `unknown` if there is none.

use std::collections::HashMap;

use smallvec::smallvec;

use crate::{RunRecord, Scenario, Status};

pub const FILE: &str = "algorithm_runs_incomplete.arff";

/// The status of `run`'s stand-in.
fn standard_status(status: Status) -> Status {
    match status {
        Status::Capped => Status::Timeout,
        Status::Unknown | Status::Presolved => Status::Other,
        status => status,
    }
}

/// Makes the rows of `algorithm_runs.arff`.
pub struct StandIns<'a> {
    scenario: &'a Scenario,
    /// For each measure, the cutoff or else the worst value that any run has.
    worst: Vec<f64>,
}

impl<'a> StandIns<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let worst = scenario.measures.iter().enumerate().map(|(index, measure)| {
            let values = scenario.runs.iter().map(|run| run.values[index]).filter(|value| value.is_finite());
            let worst = || values.reduce(if measure.maximize { f64::min } else { f64::max });
            scenario.cutoff.filter(|_| measure.runtime).or_else(worst).unwrap_or(0.0)
        });
        Self { scenario, worst: worst.collect() }
    }

    /// A row with the status `unknown` for each pair that has no run.
    pub fn unknown(&self) -> Vec<RunRecord> {
        let values = smallvec![f64::NAN; self.worst.len()];
        let blank = RunRecord { instance: 0, algorithm: 0, repetition: 1, values, status: Status::Unknown };
        let pairs = self.scenario.unknown_pairs().into_iter();
        pairs.map(|(instance, algorithm)| RunRecord { instance, algorithm, ..blank.clone() }).collect()
    }

    /// Whether the true row of `run` must go into the file beside the standard one.
    pub fn is_needed(run: &RunRecord) -> bool {
        run.status == Status::Capped || run.values.iter().any(|value| !value.is_finite())
    }

    pub fn of(&self, run: &RunRecord) -> RunRecord {
        let values = run.values.iter().zip(&self.worst).zip(&self.scenario.measures);
        let values = values.map(|((&value, &worst), measure)| {
            let is_bound = measure.runtime && run.status == Status::Capped;
            if value.is_finite() && !is_bound { value } else { worst }
        });
        RunRecord { values: values.collect(), status: standard_status(run.status), ..*run }
    }
}

/// Puts the `true_rows` in the place of their stand-ins among `runs`, and drops the unknown ones.
/// Returns the index of the first true row that has no stand-in, as after an edit of either file.
pub fn restore(runs: &mut Vec<RunRecord>, true_rows: Vec<RunRecord>) -> Result<(), usize> {
    let key = |run: &RunRecord| (run.instance, run.algorithm, run.repetition);
    let mut waiting: HashMap<_, _> =
        true_rows.into_iter().enumerate().map(|(index, row)| (key(&row), (index, row))).collect();
    let mut strays = Vec::new();
    runs.retain_mut(|run| {
        match waiting.remove(&key(run)) {
            Some((_, row)) if standard_status(row.status) == run.status => *run = row,
            Some((index, _)) => strays.push(index),
            None => {}
        }
        run.status != Status::Unknown
    });
    strays.into_iter().chain(waiting.into_values().map(|(index, _)| index)).min().map_or(Ok(()), Err)
}
