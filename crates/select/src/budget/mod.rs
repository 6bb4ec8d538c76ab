//! Choosing which runs to make, and for how long, when there is time for only some.
//!
//! Most of a full collection goes into timeouts of algorithms that no plan would use there. So after a short run of
//! everything, the time goes to the runs that are likeliest, per second, to show a success that a plan would need.

mod demand;
mod market;
mod offers;
#[cfg(test)]
mod tests;

use itertools::{Itertools, iproduct};
use solvefolio_scenario::Dataset;

pub use self::market::{Purchase, buy, full_cost};
use crate::Error;
use crate::completion::{self, Origin, RuntimeModel};

/// The most that the first run of every pair may cost, as a share of the budget.
const FIRST_SHARE: f64 = 0.06;
/// About this share of the budget is spent before the model learns again.
const ROUND_SHARE: f64 = 0.1;
/// Less than this share of the budget is not worth another round.
const REMNANT: f64 = 0.005;

/// A run to make, from scratch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    /// The instance's row.
    pub row: usize,
    /// The algorithm's index.
    pub algorithm: usize,
    /// Seconds, at most the cutoff.
    pub limit: f64,
}

/// The runs of the next round, the most useful first, given the runs in `known` and the seconds `spent` of `budget`.
///
/// A later run of a pair replaces its capped one in `known`. A round may cost more than expected, so skip a run whose
/// limit is more than what is left, and stop after a round in which nothing was run.
pub fn next_round(known: &Dataset, spent: f64, budget: f64, seed: u64) -> Result<Vec<Request>, Error> {
    let cutoff = cutoff(known)?;
    let left = budget - spent;
    let runs = known.runs();
    let pairs = iproduct!(0..known.len(), 0..known.algorithms.len());
    let open = pairs.filter(|&(row, algorithm)| !runs.is_settled(row, algorithm, Some(cutoff))).collect_vec();
    let all = |pairs: &[(usize, usize)], limit| {
        pairs.iter().map(|&(row, algorithm)| Request { row, algorithm, limit }).collect()
    };
    if open.len() as f64 * cutoff <= left {
        return Ok(all(&open, cutoff));
    }
    if left <= REMNANT * budget {
        return Ok(Vec::new());
    }
    let untried =
        open.into_iter().filter(|&(row, algorithm)| runs.of(row, algorithm).len() == 0).collect_vec();
    if !untried.is_empty() {
        let limit = FIRST_SHARE * budget / known.loss.len() as f64;
        return Ok(all(&untried, limit.min(left / untried.len() as f64).min(cutoff)));
    }

    let seed = solvefolio_learn::derive_seed(seed, (1000.0 * spent / budget) as usize);
    let model = RuntimeModel::fit(runs, known.objective, &completion::inputs(known)?, Origin::Table, seed);
    let mut rng = solvefolio_learn::rng(seed, 1);
    let demand = demand::of(known, &model, &mut rng);
    let round = ROUND_SHARE * budget;
    Ok(offers::best(known, &model, &demand, left, if left < 1.3 * round { left } else { round }))
}

fn cutoff(data: &Dataset) -> Result<f64, Error> {
    data.objective.cutoff().ok_or(Error::Setting("a budget needs runtimes, not a quality measure".into()))
}
