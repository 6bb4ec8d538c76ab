//! Scoring configurations in full on a target's instances.

use rayon::prelude::*;
use serde::Serialize;
use solvefolio_learn::search::{Configuration, Target};

use crate::workload::PENALTY;

/// The cost on each instance of the configuration that is chosen for it; none if the target ends the runs.
pub fn run_each<'a>(
    target: &dyn Target,
    choose: impl Fn(usize) -> &'a Configuration + Sync,
) -> Option<Vec<f64>> {
    let cost = |instance| Some(target.run(choose(instance), instance, f64::INFINITY)?.cost);
    (0..target.instances()).into_par_iter().with_max_len(1).map(cost).collect()
}

/// A summary of the costs of some runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    /// The mean cost, without the failures that have no price; NaN if there are only such.
    pub score: f64,
    /// How many runs succeeded.
    pub solved: usize,
    /// How many there were.
    pub runs: usize,
}

impl Score {
    /// Summarises `costs`, which are times if there is a `cutoff`. A wrong answer then counts as any other failure.
    pub fn of(costs: &[f64], cutoff: Option<f64>) -> Self {
        let most = cutoff.unwrap_or(f64::INFINITY);
        let priced = || costs.iter().map(|cost| cost.min(PENALTY * most)).filter(|cost| cost.is_finite());
        let solved = priced().filter(|&cost| cost <= most).count();
        Self { score: priced().sum::<f64>() / priced().count() as f64, solved, runs: costs.len() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_answer_does_not_improve_a_time() {
        assert_eq!(Score::of(&[4.0, f64::INFINITY], Some(10.0)), Score { score: 52.0, solved: 1, runs: 2 });
        assert_eq!(Score::of(&[4.0, f64::INFINITY], None), Score { score: 4.0, solved: 1, runs: 2 });
    }
}
