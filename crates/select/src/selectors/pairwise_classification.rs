//! Cost-sensitive classifiers for all pairs of algorithms, which then vote, as in SATzilla 2011.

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

/// How much a classifier's confidence counts beside its vote: only enough to settle ties.
const CONFIDENCE: f64 = 1e-4;

pub struct PairwiseClassification(Pairs);

impl Scorer for PairwiseClassification {
    const ABOUT: About = About {
        name: "pairwise-classification",
        summary: "Classifiers for all pairs, weighted by the cost of a wrong choice, then votes",
        settings: &["steps", "filter", "pca", "model", "impute-censored"],
        lacks: nothing,
    };
    const FITS_PAIRS: bool = true;

    type Stored<'a> = PairwiseClassificationV1<'a>;

    fn fit(training: &Training, inputs: &Inputs) -> Result<Self, Error> {
        let settings = training.config.model_settings();
        let pairs = Pairs::fit(training, inputs, |index, differences| {
            let first_is_worse =
                differences.mapv(|difference| f64::from(difference > 0.0)).insert_axis(Axis(1));
            let costs = differences.abs().to_vec();
            let task = Task {
                kind: TaskKind::Classification,
                targets: first_is_worse.view(),
                weights: Some(&costs),
            };
            training.fit_model(&settings, inputs, task, index)
        });
        pairs.map(Self)
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        self.0.fits(shape, width)
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        self.0.totals(point, |chance| {
            f64::from(chance > 0.5) - f64::from(chance < 0.5) + CONFIDENCE * (chance - 0.5)
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct PairwiseClassificationV1<'a>(#[serde(borrow)] PairsV1<'a>);

solvefolio_learn::stored_as!(PairwiseClassification => PairwiseClassificationV1<'a>, 0);
