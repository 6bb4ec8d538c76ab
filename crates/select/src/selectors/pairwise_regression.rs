//! Predicts the difference in loss of each pair of algorithms, and sums them (Kotthoff, 2015).

use ndarray::Axis;
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Inputs, Point, Task, TaskKind};

use crate::about::nothing;
use crate::pairs::Pairs;
use crate::pick::Scorer;
use crate::shape::Shape;
use crate::stored::PairsV1;
use crate::training::Training;
use crate::{About, Error};

/// Differences are noisy, and fully grown trees for all pairs would take several times the memory.
const MIN_LEAF: usize = 5;

pub struct PairwiseRegression(Pairs);

impl Scorer for PairwiseRegression {
    const ABOUT: About = About {
        name: "pairwise-regression",
        summary: "Sums the predicted differences of all pairs",
        settings: &["steps", "filter", "pca", "model", "impute-censored"],
        lacks: nothing,
    };
    const FITS_PAIRS: bool = true;

    type Stored<'a> = PairwiseRegressionV1<'a>;

    fn fit(training: &Training, inputs: &Inputs) -> Result<Self, Error> {
        let mut settings = training.config.model_settings();
        settings.min_leaf.get_or_insert(MIN_LEAF);
        let pairs = Pairs::fit(training, inputs, |index, differences| {
            let targets = differences.view().insert_axis(Axis(1));
            training.fit_model(
                &settings,
                inputs,
                Task { kind: TaskKind::Regression, targets, weights: None },
                index,
            )
        });
        pairs.map(Self)
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        self.0.fits(shape, width)
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        self.0.totals(point, |difference| difference)
    }
}

#[derive(Serialize, Deserialize)]
pub struct PairwiseRegressionV1<'a>(#[serde(borrow)] PairsV1<'a>);

solvefolio_learn::stored_as!(PairwiseRegression => PairwiseRegressionV1<'a>, 0);
