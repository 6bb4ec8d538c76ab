//! One classifier that names the best algorithm.

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::v1::PredictorV1;
use solvefolio_learn::{Inputs, Point, Predictor, Task, TaskKind};

use crate::about::nothing;
use crate::pick::Scorer;
use crate::shape::Shape;
use crate::training::Training;
use crate::{About, Error, targets};

pub struct Multiclass(Predictor);

impl Scorer for Multiclass {
    const ABOUT: About = About {
        name: "multiclass",
        summary: "One classifier that names the best algorithm",
        settings: &["steps", "filter", "pca", "model"],
        lacks: nothing,
    };

    type Stored<'a> = MulticlassV1<'a>;

    fn fit(training: &Training, inputs: &Inputs) -> Result<Self, Error> {
        let overall = targets::ascending(&targets::mean_loss(training.data));
        let (mut classes, mut weights) = (Array2::zeros(training.data.loss.dim()), Vec::new());
        for (row, losses) in training.data.loss.rows().into_iter().enumerate() {
            let best = overall.iter().copied().min_by(|&a, &b| losses[a].total_cmp(&losses[b])).unwrap_or(0);
            classes[[row, best]] = 1.0;
            // What a choice at random would cost: nothing where all algorithms do alike.
            weights.push(losses.iter().map(|loss| loss - losses[best]).sum());
        }
        let task = Task { kind: TaskKind::Classification, targets: classes.view(), weights: Some(&weights) };
        training.fit_model(&training.config.model_settings(), inputs, task, 0).map(Self)
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        self.0.fits(width, shape.algorithms)
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        self.0.predict(point).iter().map(|chance| -chance).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct MulticlassV1<'a>(#[serde(borrow)] PredictorV1<'a>);

solvefolio_learn::stored_as!(Multiclass => MulticlassV1<'a>, 0);
