//! One model that predicts, for all algorithms at once, how each does against the others.

use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::v1::PredictorV1;
use solvefolio_learn::{Inputs, Point, Predictor, Task, TaskKind};

use crate::about::nothing;
use crate::pick::Scorer;
use crate::shape::Shape;
use crate::training::Training;
use crate::{About, Error, targets};

pub struct MultiOutput(Predictor);

impl Scorer for MultiOutput {
    const ABOUT: About = About {
        name: "multi-output",
        summary: "One model of all algorithms' log runtimes, against the instance's mean",
        settings: &["steps", "filter", "pca", "model"],
        lacks: nothing,
    };

    type Stored<'a> = MultiOutputV1<'a>;

    fn fit(training: &Training, inputs: &Inputs) -> Result<Self, Error> {
        let contrasts = targets::contrasts(training.data);
        let task = Task { kind: TaskKind::Regression, targets: contrasts.view(), weights: None };
        training.fit_model(&training.config.model_settings(), inputs, task, 0).map(Self)
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        self.0.fits(width, shape.algorithms)
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        self.0.predict(point)
    }
}

#[derive(Serialize, Deserialize)]
pub struct MultiOutputV1<'a>(#[serde(borrow)] PredictorV1<'a>);

solvefolio_learn::stored_as!(MultiOutput => MultiOutputV1<'a>, 0);
