//! Summing up the costs of runs.

use serde::Serialize;

use crate::workload::PENALTY;

/// A summary of the costs of some runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CostSummary {
    /// The mean cost, without the failures that have no price; NaN if there are only such.
    pub score: f64,
    /// How many runs succeeded.
    pub solved: usize,
    /// How many there were.
    pub runs: usize,
}

impl CostSummary {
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
        assert_eq!(
            CostSummary::of(&[4.0, f64::INFINITY], Some(10.0)),
            CostSummary { score: 52.0, solved: 1, runs: 2 }
        );
        assert_eq!(
            CostSummary::of(&[4.0, f64::INFINITY], None),
            CostSummary { score: 4.0, solved: 1, runs: 2 }
        );
    }
}
