//! Scores of plans, beside the single best and virtual best solver.

use serde::Serialize;

use crate::{Dataset, Folds, Plan};

/// The loss of each instance under a selector and under the two baselines.
#[derive(Clone, Debug, PartialEq)]
pub struct Losses {
    /// Under the selector's plan, feature costs included.
    pub selector: Vec<f64>,
    /// Under the single best solver.
    pub single_best: Vec<f64>,
    /// Under the instance's best algorithm.
    pub virtual_best: Vec<f64>,
}

/// Means over instances. Lower losses are better, so a maximised measure is negated.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scores {
    /// How many instances were scored.
    pub instances: usize,
    /// The mean loss of the single best solver.
    pub sbs: f64,
    /// The mean loss of the virtual best solver.
    pub vbs: f64,
    /// The mean loss of the selector.
    pub score: f64,
    /// (sbs − score) / (sbs − vbs); none if there is no gap.
    pub gap_closed: Option<f64>,
    /// How many instances the selector solves; none for a quality measure.
    pub solved: Option<usize>,
    /// sbs / score over the instances that some algorithm solves; none for a quality measure.
    pub speedup: Option<f64>,
    /// The mean loss beyond that of the best algorithm, with a timeout counted as the cutoff.
    pub misclassification_penalty: f64,
}

impl Losses {
    /// Plays one plan per instance. The single best is chosen on each fold's training instances.
    pub fn of(data: &Dataset, folds: &Folds, plans: &[Plan]) -> Self {
        let mut single_best = vec![0.0; data.len()];
        for split in folds.splits() {
            let best = data.single_best(split.train);
            split.test.iter().for_each(|&row| single_best[row] = data.loss[[row, best]]);
        }
        let selector = plans.iter().enumerate().map(|(row, plan)| data.play(row, plan)).collect();
        Self { selector, single_best, virtual_best: data.virtual_best().to_vec() }
    }

    /// The scores over all instances.
    pub fn scores(&self, data: &Dataset) -> Scores {
        self.scores_on(data, &Vec::from_iter(0..self.selector.len()))
    }

    /// The scores over `rows`, which may repeat.
    pub fn scores_on(&self, data: &Dataset, rows: &[usize]) -> Scores {
        let total = |losses: &[f64], rows: &[usize]| rows.iter().map(|&row| losses[row]).sum::<f64>();
        let mean = |losses: &[f64]| total(losses, rows) / rows.len() as f64;
        let (sbs, vbs, score) = (mean(&self.single_best), mean(&self.virtual_best), mean(&self.selector));
        let solved_by = |losses: &[f64]| -> Vec<usize> {
            rows.iter().copied().filter(|&row| data.objective.solves(losses[row])).collect()
        };
        let cutoff = data.objective.cutoff();
        let capped = |loss: f64| loss.min(cutoff.unwrap_or(f64::INFINITY));
        let penalty = rows.iter().map(|&row| capped(self.selector[row]) - capped(self.virtual_best[row]));
        let ratio = |above: f64, below: f64| (below > 0.0).then(|| above / below);
        Scores {
            instances: rows.len(),
            sbs,
            vbs,
            score,
            gap_closed: ratio(sbs - score, sbs - vbs),
            solved: cutoff.map(|_| solved_by(&self.selector).len()),
            speedup: cutoff.and_then(|_| {
                let solvable = solved_by(&self.virtual_best);
                ratio(total(&self.single_best, &solvable), total(&self.selector, &solvable))
            }),
            misclassification_penalty: penalty.sum::<f64>() / rows.len() as f64,
        }
    }
}
