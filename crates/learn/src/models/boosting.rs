//! Gradient boosting of the forest's own trees, on squared error.

use ndarray::{ArrayView1, Axis};

use super::{ModelSettings, normalised};
use crate::stored::v1::BoostedV1;
use crate::{Forest, ForestSettings, Inputs, Point, Sampling, derive_seed};

#[derive(Clone, Debug)]
pub struct Boosted {
    base: f64,
    rate: f64,
    /// Forests of one tree.
    rounds: Vec<Forest>,
}

impl Boosted {
    pub fn fit(
        inputs: &Inputs,
        y: ArrayView1<f64>,
        weights: Option<&[f64]>,
        settings: &ModelSettings,
        seed: u64,
    ) -> Self {
        let sampling = Sampling::Share(0.7);
        let shape =
            settings.forest(ForestSettings { max_depth: 5, min_leaf: 5, sampling, ..Default::default() });
        let one_tree = ForestSettings { trees: 1, ..shape };
        let rate = settings.learning_rate.unwrap_or(0.1);
        let base = y.dot(&ArrayView1::from(&normalised(weights, y.len()))) / y.len() as f64;
        let mut residuals: Vec<f64> = y.iter().map(|y| y - base).collect();
        let round = |round| {
            let targets = ArrayView1::from(&residuals).insert_axis(Axis(1));
            let tree = Forest::fit(inputs, targets, weights, &one_tree, derive_seed(seed, round));
            tree.add_predictions(inputs, -rate, &mut residuals);
            tree
        };
        Self { base, rate, rounds: (0..shape.trees).map(round).collect() }
    }

    pub fn is_sound(&self) -> bool {
        self.rounds.iter().all(|round| round.outputs() == 1)
    }

    pub fn predict(&self, point: &Point) -> f64 {
        self.base + self.rate * self.rounds.iter().map(|tree| tree.predict(point)[0]).sum::<f64>()
    }
}

crate::stored_as!(Boosted => BoostedV1<'a>, base, rate, rounds);
