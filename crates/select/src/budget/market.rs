//! Replaying a collection on a budget. The recorded runs stay in this file, and the chooser gets only what it paid for.

use itertools::iproduct;
use ndarray::Array2;
use solvefolio_scenario::{Dataset, Observations, Observed};

use super::{Request, cutoff, next_round};
use crate::Error;

/// What a budget bought.
#[derive(Clone, Debug)]
pub struct Purchase {
    /// The instances with their features, and only what the runs that were paid for showed.
    pub data: Dataset,
    /// Those runs, in order.
    pub runs: Vec<Request>,
    /// What they cost, in seconds.
    pub spent: f64,
}

/// The seconds that it takes to run every algorithm once on every instance of `data`, up to the cutoff.
pub fn full_cost(data: &Dataset) -> f64 {
    let cutoff = data.objective.cutoff().unwrap_or(0.0);
    let pairs = iproduct!(0..data.len(), 0..data.algorithms.len());
    pairs.map(|(row, algorithm)| data.runs().at(row, algorithm, 0.0).solution().unwrap_or(cutoff)).sum()
}

/// Spends at most `budget` seconds on the runs of `data` that [`next_round`] asks for. A run shows its first
/// repetition, and costs its runtime or, if it does not succeed, its limit.
pub fn buy(data: &Dataset, budget: f64, seed: u64) -> Result<Purchase, Error> {
    cutoff(data)?;
    if !data.coverage().is_complete() {
        return Err(Error::Setting(
            "a budget is replayed on complete runs, and some are missing or capped".into(),
        ));
    }
    let (rows, algorithms) = data.runs().dim();
    let mut shown = Array2::from_elem((rows, algorithms), None);
    let mut runs = Vec::new();
    let mut spent = 0.0;
    loop {
        let known =
            data.with_runs(Observations::from_fn(rows, algorithms, |row, algorithm| shown[[row, algorithm]]));
        let made = runs.len();
        for request @ Request { row, algorithm, limit } in next_round(&known, spent, budget, seed)? {
            if limit > 0.0 && spent + limit <= budget {
                let recorded = data.runs().at(row, algorithm, 0.0);
                let observed = if recorded.value() <= limit { recorded } else { Observed::Censored(limit) };
                shown[[row, algorithm]] = Some(observed);
                spent += observed.solution().unwrap_or(limit);
                runs.push(request);
            }
        }
        if runs.len() == made {
            return Ok(Purchase { data: known, runs, spent });
        }
    }
}
