//! Scores of plans, beside the single best and virtual best solver.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::{Coverage, Dataset, Folds, Plan, Played};

/// The loss of each instance under a selector and under the two baselines. Where runs are unknown or capped, these
/// are the most that the losses can be, and `details` has the least.
#[derive(Clone, Debug, PartialEq)]
pub struct Losses {
    /// Under the selector's plan, feature costs included.
    pub selector: Vec<f64>,
    /// Under the single best solver.
    pub single_best: Vec<f64>,
    /// Under the instance's best algorithm.
    pub virtual_best: Vec<f64>,
    /// All else that scores need.
    pub details: Vec<Detail>,
    /// That of the data on which the plans were played.
    pub coverage: Coverage,
}

/// What a mean loss does not tell of one instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// The share of the repetitions in which the plan is known to solve it.
    pub solved: f64,
    /// Whether any run solves it.
    pub solvable: bool,
    /// The plan's loss beyond that of the best algorithm, with a timeout counted as the cutoff.
    pub excess: f64,
    /// The least that the selector's loss can be.
    pub least_selector: f64,
    /// The least that the single best's loss can be.
    pub least_single_best: f64,
    /// The least that the virtual best's loss can be.
    pub least_virtual_best: f64,
    /// Whether the plan is to run the single best, so that the two are equal whatever is unknown.
    pub is_single_best: bool,
}

/// Means over instances. Lower losses are better, so a maximised measure is negated.
///
/// On incomplete data they are over the instances on which the losses of selector and single best are both known, and
/// NaN if there is none. Those tend to be the easy ones, so conclusions should rest on [`Self::bounds`].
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
    /// (sbs − score) / (sbs − vbs); none if there is no gap, or if runs that were not made could change its sign.
    pub gap_closed: Option<f64>,
    /// How many instances the selector is known to solve, as a mean over repetitions; none for a quality measure.
    #[serde(serialize_with = "whole_if_it_is")]
    pub solved: Option<f64>,
    /// sbs / score over the instances that some algorithm solves; none for a quality measure, or if runs that were
    /// not made decide which is ahead.
    pub speedup: Option<f64>,
    /// The mean loss beyond that of the best algorithm, with a timeout counted as the cutoff.
    pub misclassification_penalty: f64,
    /// None if the data is complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
}

/// The least and the most that the scores over all instances can be, whatever the unknown and capped runs would do.
/// An unknown value of a quality measure is taken to be no better than the best that was recorded.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bounds {
    /// How many runs are unknown or capped.
    #[serde(flatten)]
    pub coverage: Coverage,
    /// On how many instances the losses of selector and single best are both known.
    pub known_instances: usize,
    /// Of the single best's mean loss.
    pub sbs: [f64; 2],
    /// Of the virtual best's.
    pub vbs: [f64; 2],
    /// Of the selector's.
    pub score: [f64; 2],
    /// Of sbs − score. The selector is sure to be ahead only if the least is positive.
    pub gain: [f64; 2],
    /// Of the gap closed; none at an end that has no bound, since the gap itself may vanish.
    pub gap_closed: [Option<f64>; 2],
}

impl Losses {
    /// Plays one plan per instance, against the algorithm with the lowest loss on each fold's training instances.
    pub fn of(data: &Dataset, folds: &Folds, plans: &[Plan]) -> Self {
        let mut single_best = vec![0; data.len()];
        for split in folds.splits() {
            let best = data.single_best(split.train);
            split.test.iter().for_each(|&row| single_best[row] = best);
        }
        Self::against(data, plans, &single_best)
    }

    /// Plays one plan per instance, against the algorithm that `single_best` names for it.
    pub fn against(data: &Dataset, plans: &[Plan], single_best: &[usize]) -> Self {
        let mut losses = Self {
            selector: Vec::new(),
            single_best: Vec::new(),
            virtual_best: Vec::new(),
            details: Vec::new(),
            coverage: data.coverage(),
        };
        for (row, (plan, &single_best)) in plans.iter().zip(single_best).enumerate() {
            losses.add(data, row, plan, single_best);
        }
        losses
    }

    fn add(&mut self, data: &Dataset, row: usize, plan: &Plan, single_best: usize) {
        let best = data.loss.row(row).iter().position_min_by(|a, b| a.total_cmp(b)).unwrap_or(0);
        let cutoff = data.objective.cutoff().unwrap_or(f64::INFINITY);
        let unpenalised = |plan: &Plan| mean(data.plays(row, plan), |played| played.loss.min(cutoff));
        let least_alone = |algorithm| data.bounds(row, &Plan::only(algorithm))[0];
        let rivals = if self.coverage.is_complete() { best..best + 1 } else { 0..data.algorithms.len() };
        let [least_selector, loss] = data.bounds(row, plan);
        self.selector.push(loss);
        self.single_best.push(data.loss[[row, single_best]]);
        self.virtual_best.push(data.loss[[row, best]]);
        self.details.push(Detail {
            solved: mean(data.plays(row, plan), |played| f64::from(played.solved)),
            solvable: data.is_solvable(row),
            excess: unpenalised(plan) - unpenalised(&Plan::only(best)),
            least_selector,
            least_single_best: least_alone(single_best),
            least_virtual_best: rivals.map(least_alone).fold(f64::INFINITY, f64::min),
            is_single_best: *plan == Plan::only(single_best),
        });
    }

    /// The losses of these rows only.
    pub fn subset(&self, rows: &[usize]) -> Self {
        let pick = |losses: &[f64]| rows.iter().map(|&row| losses[row]).collect();
        Self {
            selector: pick(&self.selector),
            single_best: pick(&self.single_best),
            virtual_best: pick(&self.virtual_best),
            details: rows.iter().map(|&row| self.details[row]).collect(),
            coverage: self.coverage,
        }
    }

    /// Whether the losses of selector and single best in `row` rest on no run that is unknown or capped.
    pub fn is_known(&self, row: usize) -> bool {
        let detail = &self.details[row];
        detail.least_selector == self.selector[row] && detail.least_single_best == self.single_best[row]
    }

    /// The least and the most that the selector can gain over the single best in `row`.
    pub fn gain(&self, row: usize) -> [f64; 2] {
        match self.details[row] {
            Detail { is_single_best: true, .. } => [0.0; 2],
            detail => {
                [detail.least_single_best - self.selector[row], self.single_best[row] - detail.least_selector]
            }
        }
    }

    /// The scores over all instances.
    pub fn scores(&self, data: &Dataset) -> Scores {
        self.scores_on(data, &Vec::from_iter(0..self.selector.len()))
    }

    /// The scores over `rows`, which may repeat.
    pub fn scores_on(&self, data: &Dataset, rows: &[usize]) -> Scores {
        let known = rows.iter().copied().filter(|&row| self.is_known(row)).collect_vec();
        let sbs = mean_on(&known, |row| self.single_best[row]);
        let vbs = mean_on(&known, |row| self.virtual_best[row]);
        let score = mean_on(&known, |row| self.selector[row]);
        let bounds = (!self.coverage.is_complete()).then(|| self.bounds(rows, known.len()));
        let is_decided = bounds.as_ref().is_none_or(|bounds| bounds.gain[0] >= 0.0 || bounds.gain[1] <= 0.0);
        let is_runtime = data.objective.cutoff().is_some();
        let solvable = known.iter().copied().filter(|&row| self.details[row].solvable).collect_vec();
        let speedup = ratio(
            mean_on(&solvable, |row| self.single_best[row]),
            mean_on(&solvable, |row| self.selector[row]),
        );
        Scores {
            instances: rows.len(),
            sbs,
            vbs,
            score,
            gap_closed: ratio(sbs - score, sbs - vbs).filter(|_| is_decided),
            solved: is_runtime.then(|| rows.iter().fold(0.0, |sum, &row| sum + self.details[row].solved)),
            speedup: speedup.filter(|_| is_runtime && is_decided),
            misclassification_penalty: mean_on(&known, |row| self.details[row].excess),
            bounds,
        }
    }

    fn bounds(&self, rows: &[usize], known_instances: usize) -> Bounds {
        let range = |least: fn(&Detail) -> f64, most: &[f64]| {
            [mean_on(rows, |row| least(&self.details[row])), mean_on(rows, |row| most[row])]
        };
        let sbs = range(|detail| detail.least_single_best, &self.single_best);
        let vbs = range(|detail| detail.least_virtual_best, &self.virtual_best);
        let gain = [0, 1].map(|end| mean_on(rows, |row| self.gain(row)[end]));
        let widest_gap = sbs[1] - vbs[0];
        let narrowest_gap =
            mean_on(rows, |row| (self.details[row].least_single_best - self.virtual_best[row]).max(0.0));
        Bounds {
            coverage: self.coverage,
            known_instances,
            sbs,
            vbs,
            score: range(|detail| detail.least_selector, &self.selector),
            gain,
            gap_closed: [
                ratio(gain[0], if gain[0] < 0.0 { narrowest_gap } else { widest_gap }),
                ratio(gain[1], if gain[1] > 0.0 { narrowest_gap } else { widest_gap }),
            ],
        }
    }
}

fn mean(plays: impl Iterator<Item = Played>, of: impl Fn(Played) -> f64) -> f64 {
    plays.map(|played| played.weight * of(played)).sum()
}

fn mean_on(rows: &[usize], of: impl Fn(usize) -> f64) -> f64 {
    rows.iter().map(|&row| of(row)).sum::<f64>() / rows.len() as f64
}

fn ratio(above: f64, below: f64) -> Option<f64> {
    (below > 0.0).then(|| above / below)
}

/// Readers of JSON tell 7 from 7.0, and a count is whole unless there are repetitions.
fn whole_if_it_is<S: Serializer>(count: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *count {
        Some(count) if count.fract() == 0.0 => serializer.serialize_some(&(count as u64)),
        other => other.serialize(serializer),
    }
}
