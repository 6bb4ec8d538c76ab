//! One model that predicts, for all algorithms at once, how each does against the others.

use serde::{Deserialize, Serialize};
use solvefolio_learn::{Inputs, Point, Predictor, Task, TaskKind};

use crate::pick::Scorer;
use crate::registry::{Job, nothing};
use crate::shape::Shape;
use crate::{About, Error, targets};

#[derive(Serialize, Deserialize)]
pub struct MultiOutput(Predictor);

impl Scorer for MultiOutput {
    const ABOUT: About = About {
        name: "multi-output",
        summary: "One model of all algorithms' log runtimes, against the instance's mean",
        settings: &["steps", "filter", "pca", "model"],
        lacks: nothing,
    };

    fn fit(job: &Job, inputs: &Inputs) -> Result<Self, Error> {
        let contrasts = targets::contrasts(job.data);
        let task = Task { kind: TaskKind::Regression, targets: contrasts.view(), weights: None };
        job.fit_model(&job.config.model_settings(), inputs, task, 0).map(Self)
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        self.0.fits(width, shape.algorithms)
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        self.0.predict(point)
    }
}
