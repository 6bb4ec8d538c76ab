//! Estimates each algorithm's survival curve and takes the lowest expected PAR, as Run2Survive does.
//!
//! A run that timed out is only known to outlast the cutoff, and that is all that is learned from it.

use itertools::Itertools;
use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::v1::ForestV1;
use solvefolio_learn::{Forest, ForestSettings, Inputs, Point, derive_seed};

use crate::about::runtimes;
use crate::pick::Scorer;
use crate::shape::Shape;
use crate::training::Training;
use crate::{About, Error};

/// The times at which a curve is estimated, as shares of the cutoff.
const TIMES: [f64; 7] = [0.001, 0.004, 0.016, 0.0625, 0.25, 0.5, 1.0];

pub struct Survival {
    /// For each algorithm, the chance of outlasting each of the times.
    curves: Vec<Forest>,
    /// The loss of a timeout, in cutoffs.
    penalty: f64,
}

impl Scorer for Survival {
    const ABOUT: About = About {
        name: "survival",
        summary: "The lowest expected PAR under survival forests of the censored runtimes",
        settings: &["steps", "filter", "pca", "trees", "feature-share", "min-leaf"],
        lacks: runtimes,
    };

    type Stored<'a> = SurvivalV1<'a>;

    fn fit(training: &Training, inputs: &Inputs) -> Result<Self, Error> {
        let runs = training.data.runs();
        let objective = training.data.objective;
        let cutoff = objective.cutoff().unwrap_or(1.0);
        let settings = training
            .config
            .model_settings()
            .forest(ForestSettings { min_leaf: 3, ..ForestSettings::for_classes(inputs) });
        let fit = |algorithm: usize| {
            let outlasts = Array2::from_shape_fn((inputs.len(), TIMES.len()), |(row, time)| {
                let repetitions = runs.of(row, algorithm);
                let count = repetitions.len() as f64;
                let limit = TIMES[time] * cutoff;
                repetitions.filter(|run| run.solution().is_none_or(|seconds| seconds > limit)).count() as f64
                    / count
            });
            Forest::fit(inputs, outlasts.view(), None, &settings, derive_seed(training.seed, algorithm))
        };
        Ok(Self {
            curves: (0..runs.dim().1).into_par_iter().map(fit).collect(),
            penalty: objective.unsolved() / cutoff,
        })
    }

    fn fits(&self, shape: Shape, _: usize) -> bool {
        self.curves.len() == shape.algorithms
            && self.curves.iter().all(|forest| forest.outputs() == TIMES.len())
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        let expected_loss = |forest: &Forest| {
            let curve = forest.predict(point);
            let corners = [(0.0, 1.0)].into_iter().chain(TIMES.into_iter().zip(curve.iter().copied()));
            let area: f64 = corners.tuple_windows().map(|(a, b)| (b.0 - a.0) * a.1.midpoint(b.1)).sum();
            area + (self.penalty - 1.0) * curve[TIMES.len() - 1]
        };
        self.curves.iter().map(expected_loss).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct SurvivalV1<'a> {
    #[serde(borrow)]
    curves: Vec<ForestV1<'a>>,
    penalty: f64,
}

solvefolio_learn::stored_as!(Survival => SurvivalV1<'a>, curves, penalty);
