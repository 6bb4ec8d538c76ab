//! One classifier that names the best algorithm.

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Inputs, Point, Predictor, Task, TaskKind};

use crate::pick::Scorer;
use crate::registry::{Job, nothing};
use crate::shape::Shape;
use crate::{About, Error, targets};

#[derive(Serialize, Deserialize)]
pub struct Multiclass(Predictor);

impl Scorer for Multiclass {
    const ABOUT: About = About {
        name: "multiclass",
        summary: "One classifier that names the best algorithm",
        settings: &["steps", "filter", "pca", "model"],
        lacks: nothing,
    };

    fn fit(job: &Job, inputs: &Inputs) -> Result<Self, Error> {
        let overall = targets::ascending(&targets::mean_loss(job.data));
        let (mut classes, mut weights) = (Array2::zeros(job.data.loss.dim()), Vec::new());
        for (row, losses) in job.data.loss.rows().into_iter().enumerate() {
            let best = overall.iter().copied().min_by(|&a, &b| losses[a].total_cmp(&losses[b])).unwrap_or(0);
            classes[[row, best]] = 1.0;
            // What a choice at random would cost: nothing where all algorithms do alike.
            weights.push(losses.iter().map(|loss| loss - losses[best]).sum());
        }
        let task = Task { kind: TaskKind::Classification, targets: classes.view(), weights: Some(&weights) };
        job.fit_model(&job.config.model_settings(), inputs, task, 0).map(Self)
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        self.0.fits(width, shape.algorithms)
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        self.0.predict(point).iter().map(|chance| -chance).collect()
    }
}
