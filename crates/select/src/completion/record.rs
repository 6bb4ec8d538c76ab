//! The runs that were made, as tallies, and each algorithm's hazard over all of them.

use itertools::iproduct;
use solvefolio_scenario::Observations;

use super::hazard::{PerSpan, SPANS, Tally, product, spans_at};
use super::smoothing::Smoothing;
use crate::schedule::uniform;

/// What holds for all rows alike is learned from about this many pairs of instance and algorithm.
const SAMPLED_PAIRS: usize = 100_000;
/// The hazard of all algorithms together starts here. In each later span, it starts from that of the one before.
const FIRST_HAZARD: f32 = 0.15;
/// How many successes it takes to move a hazard halfway from its prior: that of all algorithms, and that of one.
const POOLED_PRIOR: f32 = 25.0;
const ALGORITHM_PRIOR: f32 = 1.5;

pub struct Tallies<'a> {
    algorithms: usize,
    pub smoothing: Smoothing,
    /// How much each row counts, at most 1.
    pub weights: &'a [f32],
    /// By row, then algorithm. Repetitions are averaged.
    tallies: Vec<Tally>,
    /// In the same order, the time in spans of the first repetition if it succeeded, and otherwise NaN.
    successes: Vec<f32>,
}

impl<'a> Tallies<'a> {
    pub fn new(runs: &Observations, cutoff: f64, weights: &'a [f32], smoothing: Smoothing) -> Self {
        let (rows, algorithms) = runs.dim();
        let tally = |(row, algorithm)| {
            let repetitions = runs.of(row, algorithm);
            let share = 1.0 / repetitions.len() as f32;
            let mut tally = Tally::default();
            repetitions.for_each(|observed| tally.add(share, &Tally::of(observed, cutoff)));
            tally
        };
        let success = |(row, algorithm)| {
            runs.at(row, algorithm, 0.0).solution().map_or(f32::NAN, |seconds| spans_at(seconds / cutoff))
        };
        let pairs = iproduct!(0..rows, 0..algorithms);
        Self {
            algorithms,
            smoothing,
            weights,
            tallies: pairs.clone().map(tally).collect(),
            successes: pairs.map(success).collect(),
        }
    }

    pub fn was_run(&self, row: usize, algorithm: usize) -> bool {
        self.row(row)[algorithm].exposure[0] > 0.0
    }

    /// When the run succeeded, in spans.
    pub fn success(&self, row: usize, algorithm: usize) -> Option<f32> {
        Some(self.successes[row * self.algorithms + algorithm]).filter(|spans| !spans.is_nan())
    }

    pub fn algorithms(&self) -> usize {
        self.algorithms
    }

    pub fn row(&self, row: usize) -> &[Tally] {
        &self.tallies[row * self.algorithms()..][..self.algorithms()]
    }

    /// Evenly spaced rows: all of them, unless the table is large.
    pub fn sample(&self) -> Vec<usize> {
        let rows = uniform(self.weights.len(), (SAMPLED_PAIRS / self.algorithms()).max(100));
        rows.into_iter().map(|(row, _)| row as usize).collect()
    }

    /// Each algorithm's tally over all rows, where `ease` multiplies the exposure of a row and algorithm.
    pub fn totals(&self, ease: impl Fn(usize, usize) -> PerSpan) -> Vec<Tally> {
        let mut totals = vec![Tally::default(); self.algorithms()];
        for (row, &weight) in self.weights.iter().enumerate() {
            for (algorithm, (total, tally)) in totals.iter_mut().zip(self.row(row)).enumerate() {
                total.add(weight, &tally.under(&ease(row, algorithm)));
            }
        }
        totals
    }

    /// The hazard of each algorithm with these `totals`, shrunk towards that of all.
    pub fn baselines(&self, totals: &[Tally]) -> Vec<PerSpan> {
        let mut all = Tally::default();
        totals.iter().for_each(|total| all.add(1.0, total));
        let mut prior = FIRST_HAZARD;
        let pooled: [f32; SPANS] = std::array::from_fn(|span| {
            let hazard = (all.successes[span] + POOLED_PRIOR) / (all.exposure[span] + POOLED_PRIOR / prior);
            prior = hazard;
            hazard
        });
        let Smoothing { overall_reach, untried, .. } = self.smoothing;
        let baseline = |total: &Tally| {
            let ratio =
                total.under(&pooled).ratio_from(overall_reach, untried * ALGORITHM_PRIOR, ALGORITHM_PRIOR);
            product(&pooled, &ratio)
        };
        totals.iter().map(baseline).collect()
    }
}
