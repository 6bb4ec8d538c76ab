//! Predicts each algorithm's log runtime, as SATzilla 2009 does.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Encoder, Inputs, Point, Predictor, Task, TaskKind};

use crate::pick::Scorer;
use crate::registry::{Job, nothing};
use crate::shape::Shape;
use crate::{About, Error, targets};

#[derive(Serialize, Deserialize)]
pub enum Regression {
    PerAlgorithm(Vec<Predictor>),
    /// One model on an instance's features followed by an algorithm's.
    Joint {
        algorithms: Array2<f64>,
        encoder: Encoder,
        model: Predictor,
    },
}

impl Scorer for Regression {
    const ABOUT: About = About {
        name: "regression",
        summary: "Predicts each algorithm's log runtime",
        settings: &["steps", "filter", "pca", "model", "impute-censored", "algorithm-features"],
        lacks: nothing,
    };

    fn fit(job: &Job, inputs: &Inputs) -> Result<Self, Error> {
        let (logs, settings) =
            (targets::log_scaled(job.data, &targets::losses(job, inputs)), job.config.model_settings());
        let fit = |inputs: &Inputs, targets: ArrayView2<f64>, index| {
            job.fit_model(
                &settings,
                inputs,
                Task { kind: TaskKind::Regression, targets, weights: None },
                index,
            )
        };
        if job.config.algorithm_features != Some(true) {
            let fit = |algorithm| fit(inputs, logs.select(Axis(1), &[algorithm]).view(), algorithm);
            return (0..logs.ncols())
                .into_par_iter()
                .map(fit)
                .collect::<Result<_, _>>()
                .map(Self::PerAlgorithm);
        }

        let described = &job.data.algorithm_features;
        let columns = described.schema.provided_by(&described.schema.default_steps());
        if columns.is_empty() {
            return Err(Error::NotApplicable {
                selector: Self::ABOUT.name,
                needs: "algorithm features for that setting",
            });
        }
        let algorithms = described.values.select(Axis(1), &columns);
        let rows =
            (0..inputs.len()).flat_map(|row| pairings(&inputs.point(row), &algorithms)).flatten().collect();
        let rows = Array2::from_shape_vec((logs.len(), inputs.width() + columns.len()), rows)
            .expect("one row per run");
        let joint = Inputs::new(rows.view())?;
        let model = fit(&joint, logs.flatten().view().insert_axis(Axis(1)), 0)?;
        Ok(Self::Joint { algorithms, encoder: joint.encoder().clone(), model })
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        match self {
            Self::PerAlgorithm(models) => {
                models.len() == shape.algorithms && models.iter().all(|model| model.fits(width, 1))
            }
            Self::Joint { algorithms, encoder, model } => {
                algorithms.nrows() == shape.algorithms
                    && encoder.width_for(width + algorithms.ncols()).is_some_and(|width| model.fits(width, 1))
            }
        }
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        match self {
            Self::PerAlgorithm(models) => models.iter().map(|model| model.predict(point)[0]).collect(),
            Self::Joint { algorithms, encoder, model } => {
                pairings(point, algorithms).iter().map(|row| model.predict(&encoder.encode(row))[0]).collect()
            }
        }
    }
}

/// The instance's features joined with those of each algorithm.
fn pairings(instance: &Point, algorithms: &Array2<f64>) -> Vec<Vec<f64>> {
    let instance = instance.standardised();
    algorithms
        .rows()
        .into_iter()
        .map(|algorithm| instance.iter().chain(algorithm).copied().collect())
        .collect()
}
