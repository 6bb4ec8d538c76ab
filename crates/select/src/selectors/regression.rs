//! Predicts each algorithm's log runtime, as SATzilla 2009 does.

use std::borrow::Cow;

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::StoredForm;
use solvefolio_learn::stored::v1::{EncoderV1, PredictorV1};
use solvefolio_learn::{Encoder, Inputs, ModelKind, Point, Predictor, Task, TaskKind};

use crate::about::nothing;
use crate::pick::Scorer;
use crate::shape::Shape;
use crate::training::Training;
use crate::{About, Error, targets};

/// A forest learns runtimes to within about 6%, which is less than they vary from run to run. A fully grown tree would
/// otherwise spend most of its nodes on telling apart times that are the same for any purpose.
const LOG_STEP: f64 = 0.125;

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

    type Stored<'a> = RegressionV1<'a>;

    fn fit(training: &Training, inputs: &Inputs) -> Result<Self, Error> {
        let mut logs = targets::log_scaled(training.data, &targets::losses(training, inputs));
        let settings = training.config.model_settings();
        let is_forest = training.learner.is_none() && settings.kind == ModelKind::Forest;
        if is_forest && training.data.objective.cutoff().is_some() {
            logs.mapv_inplace(|log| (log / LOG_STEP).round() * LOG_STEP);
        }
        let fit = |inputs: &Inputs, targets: ArrayView2<f64>, index| {
            training.fit_model(
                &settings,
                inputs,
                Task { kind: TaskKind::Regression, targets, weights: None },
                index,
            )
        };
        if training.config.algorithm_features != Some(true) {
            let fit = |algorithm| fit(inputs, logs.select(Axis(1), &[algorithm]).view(), algorithm);
            return (0..logs.ncols())
                .into_par_iter()
                .map(fit)
                .collect::<Result<_, _>>()
                .map(Self::PerAlgorithm);
        }

        let described = &training.data.algorithm_features;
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

#[derive(Serialize, Deserialize)]
pub enum RegressionV1<'a> {
    PerAlgorithm(#[serde(borrow)] Vec<PredictorV1<'a>>),
    Joint(Cow<'a, Array2<f64>>, EncoderV1<'a>, #[serde(borrow)] PredictorV1<'a>),
}

impl<'a> StoredForm<'a, Regression> for RegressionV1<'a> {
    fn of(regression: &'a Regression) -> Self {
        match regression {
            Regression::PerAlgorithm(models) => Self::PerAlgorithm(StoredForm::of(models)),
            Regression::Joint { algorithms, encoder, model } => {
                Self::Joint(Cow::Borrowed(algorithms), EncoderV1::of(encoder), PredictorV1::of(model))
            }
        }
    }

    fn restore(self) -> Regression {
        match self {
            Self::PerAlgorithm(models) => Regression::PerAlgorithm(models.restore()),
            Self::Joint(algorithms, encoder, model) => Regression::Joint {
                algorithms: algorithms.restore(),
                encoder: encoder.restore(),
                model: model.restore(),
            },
        }
    }
}
