//! Whether more training instances would help.

use rand::seq::SliceRandom;
use serde::Serialize;
use solvefolio_learn::rng;
use solvefolio_scenario::Scores;

use super::analysis::Analysis;
use super::entrant::{Contender, Entrant};
use super::resampling::Estimate;
use super::rounds::Experiment;
use super::verdict::Margin;
use crate::{Error, Progress};

/// The shares of the training instances that a curve has besides all of them.
pub const CURVE_SHARES: [f64; 3] = [0.125, 0.25, 0.5];

/// A selector's scores as it learns from more and more instances.
#[derive(Clone, Debug, Serialize)]
pub struct LearningCurve {
    /// From the fewest instances to all.
    pub points: Vec<CurvePoint>,
    /// The gain from all instances over half of them.
    pub last_doubling: Margin,
    /// Whether that gain is clear, so that the curve is still rising.
    pub more_would_help: bool,
}

/// A selector's scores after learning from some of the instances.
#[derive(Clone, Debug, Serialize)]
pub struct CurvePoint {
    /// How many instances a fold learned from, on average.
    pub training_instances: f64,
    /// Against the single best of all training instances.
    #[serde(flatten)]
    pub scores: Scores,
    /// The share of the gap that it closes.
    pub gap: Option<Estimate>,
}

impl LearningCurve {
    /// Trains `contender` on nested random samples of each fold's training instances. `full` is what it did in
    /// `experiment` with all of them.
    pub fn new(
        experiment: &Experiment,
        contender: &Contender,
        full: &Entrant,
        progress: Progress,
    ) -> Result<Self, Error> {
        let mut entrants = Vec::new();
        for share in CURVE_SHARES {
            let supply =
                |rows: &[usize], seed| Ok((experiment.training.subset(&sample(rows, share, seed)), ()));
            entrants.push(experiment.evaluate(contender, supply, progress)?.0);
        }
        let analysis = Analysis::alone(experiment);
        let point = |(entrant, share): (&Entrant, f64)| {
            let splits = experiment.rounds.iter().flat_map(|round| &round.splits);
            let learned: usize = splits.map(|split| sample_size(split.train.len(), share)).sum();
            let scores = entrant.scores(&experiment.data);
            CurvePoint {
                training_instances: learned as f64 / experiment.fits() as f64,
                gap: scores.gap_closed.and_then(|value| analysis.gap_closed(entrant, None).estimate(value)),
                scores,
            }
        };
        let half = &entrants[entrants.len() - 1];
        let last_doubling = Margin::new("half the instances", &full.gains_over(half), &analysis.resampler);
        Ok(Self {
            points: entrants.iter().zip(CURVE_SHARES).chain([(full, 1.0)]).map(point).collect(),
            more_would_help: last_doubling.is_clear(),
            last_doubling,
        })
    }
}

fn sample_size(instances: usize, share: f64) -> usize {
    (instances as f64 * share).ceil() as usize
}

fn sample(rows: &[usize], share: f64, seed: u64) -> Vec<usize> {
    let mut sample = rows.to_vec();
    sample.shuffle(&mut rng(seed, 0));
    sample.truncate(sample_size(rows.len(), share));
    sample.sort_unstable();
    sample
}
