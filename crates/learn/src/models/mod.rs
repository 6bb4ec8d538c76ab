//! The kinds of model that a selector can be built on, behind one interface.

mod boosting;
mod linear;
mod svm;

use std::sync::Arc;

use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use self::boosting::Boosted;
use self::linear::Linear;
use self::svm::Svm;
use crate::neural::Mlp;
use crate::stored::StoredForm;
use crate::stored::v1::{FittedV1, PredictorV1};
use crate::{Error, Forest, ForestSettings, Inputs, Point, Sampling, derive_seed};

const HIDDEN_UNITS: usize = 32;
const EPOCHS: usize = 60;

/// Whether targets are quantities or classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    /// Each column is a quantity.
    Regression,
    /// Each column is 1 for the rows of its class and 0 for the others. Two classes need only one column.
    /// A prediction is a score for each column, above one half where the class is likely.
    Classification,
}

/// What a model is to learn.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    /// Quantities or classes.
    pub kind: TaskKind,
    /// Finite, of shape (rows, outputs).
    pub targets: ArrayView2<'a, f64>,
    /// How much each row matters: zero or more.
    pub weights: Option<&'a [f64]>,
}

/// Fits models. Implement it to put an outside model under a selector.
pub trait Learner: Send + Sync {
    /// Learns `task` from `inputs`.
    fn fit(&self, inputs: &Inputs, task: Task, seed: u64) -> Result<Predictor, Error>;
}

/// A fitted outside model.
pub trait Predict: Send + Sync + std::fmt::Debug {
    /// One number per output.
    fn predict(&self, point: &Point) -> Vec<f64>;
}

/// The built-in kinds of model.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ModelKind {
    /// A random forest.
    #[default]
    Forest,
    /// Gradient-boosted trees.
    Boosting,
    /// Support vector regression with a Gaussian kernel.
    Svm,
    /// A neural network with one hidden layer.
    Mlp,
    /// Ridge regression.
    Linear,
    /// One decision tree.
    Tree,
}

/// A built-in model and its settings. A setting that is none, or that the kind lacks, is left to the kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelSettings {
    /// Which model.
    pub kind: ModelKind,
    /// Trees of a forest, or rounds of boosting.
    pub trees: Option<usize>,
    /// See [`ForestSettings::feature_share`].
    pub feature_share: Option<f64>,
    /// See [`ForestSettings::min_leaf`].
    pub min_leaf: Option<usize>,
    /// See [`ForestSettings::max_depth`].
    pub max_depth: Option<usize>,
    /// How much of each boosted tree is added.
    pub learning_rate: Option<f64>,
    /// How strongly a linear model or SVM is kept simple; 1 by default.
    pub regularisation: Option<f64>,
    /// The width of the SVM's kernel, in units of the number of features; 1 by default.
    pub kernel_width: Option<f64>,
    /// The hidden units of a neural network.
    pub hidden_units: Option<usize>,
}

/// A fitted model.
#[derive(Clone, Debug)]
pub struct Predictor(Fitted);

#[derive(Clone, Debug)]
enum Fitted {
    Forest(Forest),
    Boosted(Vec<Boosted>),
    Svm(Vec<Svm>),
    Linear(Vec<Linear>),
    Mlp(Mlp),
    Outside(Arc<dyn Predict>),
}

impl Predictor {
    /// Wraps an outside model. It cannot be stored.
    pub fn outside(model: impl Predict + 'static) -> Self {
        Self(Fitted::Outside(Arc::new(model)))
    }

    /// Whether it gives so many `outputs` for points of this `width`. A stored one might not.
    pub fn fits(&self, width: usize, outputs: usize) -> bool {
        match &self.0 {
            Fitted::Forest(forest) => forest.outputs() == outputs,
            Fitted::Boosted(models) => models.len() == outputs && models.iter().all(Boosted::is_sound),
            Fitted::Svm(models) => models.len() == outputs,
            Fitted::Linear(models) => models.len() == outputs,
            Fitted::Mlp(network) => network.fits(width, outputs),
            Fitted::Outside(_) => true,
        }
    }

    /// One number per output.
    pub fn predict(&self, point: &Point) -> Vec<f64> {
        match &self.0 {
            Fitted::Forest(forest) => forest.predict(point),
            Fitted::Boosted(models) => models.iter().map(|model| model.predict(point)).collect(),
            Fitted::Svm(models) => models.iter().map(|model| model.predict(&point.standardised())).collect(),
            Fitted::Linear(models) => {
                models.iter().map(|model| model.predict(&point.standardised())).collect()
            }
            Fitted::Mlp(network) => network.predict(&point.standardised()),
            Fitted::Outside(model) => model.predict(point),
        }
    }
}

impl ModelSettings {
    /// `defaults`, changed by the settings that are given.
    pub fn forest(&self, defaults: ForestSettings) -> ForestSettings {
        ForestSettings {
            trees: self.trees.unwrap_or(defaults.trees),
            feature_share: self.feature_share.unwrap_or(defaults.feature_share),
            min_leaf: self.min_leaf.unwrap_or(defaults.min_leaf),
            max_depth: self.max_depth.unwrap_or(defaults.max_depth),
            ..defaults
        }
    }
}

impl Learner for ModelSettings {
    fn fit(&self, inputs: &Inputs, task: Task, seed: u64) -> Result<Predictor, Error> {
        let forest =
            |settings| Fitted::Forest(Forest::fit(inputs, task.targets, task.weights, &settings, seed));
        let regularisation = self.regularisation.unwrap_or(1.0);
        Ok(Predictor(match self.kind {
            ModelKind::Forest if task.kind == TaskKind::Classification => {
                forest(self.forest(ForestSettings::for_classes(inputs)))
            }
            ModelKind::Forest => forest(self.forest(ForestSettings::default())),
            ModelKind::Tree => {
                let sampling = Sampling::Share(1.0);
                let defaults =
                    ForestSettings { feature_share: 1.0, min_leaf: 5, sampling, ..Default::default() };
                forest(ForestSettings { trees: 1, ..self.forest(defaults) })
            }
            ModelKind::Boosting => Fitted::Boosted(
                task.each_output(seed, |y, seed| Ok(Boosted::fit(inputs, y, task.weights, self, seed)))?,
            ),
            ModelKind::Svm => {
                let width = self.kernel_width.unwrap_or(1.0);
                Fitted::Svm(task.each_output(seed, |y, seed| {
                    Svm::fit(inputs, y, task.weights, (regularisation, width), seed)
                })?)
            }
            ModelKind::Mlp => {
                let hidden = self.hidden_units.unwrap_or(HIDDEN_UNITS);
                Fitted::Mlp(Mlp::fit(
                    inputs.standardised(),
                    task.targets,
                    task.weights,
                    hidden,
                    EPOCHS,
                    seed,
                )?)
            }
            ModelKind::Linear => Fitted::Linear(
                task.each_output(seed, |y, _| Linear::fit(inputs, y, task.weights, regularisation))?,
            ),
        }))
    }
}

impl Task<'_> {
    fn each_output<M>(
        &self,
        seed: u64,
        fit: impl Fn(ArrayView1<f64>, u64) -> Result<M, Error>,
    ) -> Result<Vec<M>, Error> {
        self.targets
            .columns()
            .into_iter()
            .enumerate()
            .map(|(index, y)| fit(y, derive_seed(seed, index)))
            .collect()
    }
}

/// Weights with a mean of 1; all equal if none is given or all are zero.
pub(crate) fn normalised(weights: Option<&[f64]>, rows: usize) -> Vec<f64> {
    let mean = weights.map_or(0.0, |weights| weights.iter().sum::<f64>() / rows as f64);
    match weights {
        Some(weights) if mean.is_normal() => weights.iter().map(|weight| weight / mean).collect(),
        _ => vec![1.0; rows],
    }
}

crate::stored_as!(Predictor => PredictorV1<'a>, 0);

impl<'a> StoredForm<'a, Fitted> for FittedV1<'a> {
    fn of(fitted: &'a Fitted) -> Self {
        match fitted {
            Fitted::Forest(forest) => Self::Forest(StoredForm::of(forest)),
            Fitted::Boosted(models) => Self::Boosted(StoredForm::of(models)),
            Fitted::Svm(models) => Self::Svm(StoredForm::of(models)),
            Fitted::Linear(models) => Self::Linear(StoredForm::of(models)),
            Fitted::Mlp(network) => Self::Mlp(StoredForm::of(network)),
            Fitted::Outside(_) => Self::Outside,
        }
    }

    fn restore(self) -> Fitted {
        match self {
            Self::Forest(forest) => Fitted::Forest(forest.restore()),
            Self::Boosted(models) => Fitted::Boosted(models.restore()),
            Self::Svm(models) => Fitted::Svm(models.restore()),
            Self::Linear(models) => Fitted::Linear(models.restore()),
            Self::Mlp(network) => Fitted::Mlp(network.restore()),
            Self::Outside => unreachable!("no file decodes to an outside model"),
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::Rng as _;
    use strum::VariantArray;

    use super::*;

    fn inputs(columns: usize) -> (Array2<f64>, Inputs) {
        let mut rng = crate::rng(1, 0);
        let x = Array2::from_shape_simple_fn((300, columns), || rng.r#gen::<f64>());
        let inputs = Inputs::new(x.view()).unwrap();
        (x, inputs)
    }

    #[test]
    fn every_kind_learns_two_slopes() {
        let (x, inputs) = inputs(3);
        let y = Array2::from_shape_fn((300, 2), |(row, output)| 1000.0 + 100.0 * x[[row, output]]);
        for &kind in ModelKind::VARIANTS {
            let task = Task { kind: TaskKind::Regression, targets: y.view(), weights: None };
            let model = ModelSettings { kind, ..Default::default() }.fit(&inputs, task, 1).unwrap();
            let predicted = model.predict(&inputs.encoder().encode(&[0.2, 0.8, 0.5]));
            assert!(
                (predicted[0] - 1020.0).abs() < 12.0 && (predicted[1] - 1080.0).abs() < 12.0,
                "{kind}: {predicted:?}"
            );
        }
    }

    #[test]
    fn every_kind_follows_weights_even_without_features() {
        let (_, inputs) = inputs(0);
        let y = Array2::from_shape_fn((300, 1), |(row, _)| f64::from(row < 30));
        let weights: Vec<_> = y.iter().map(|y| 1.0 + 99.0 * y).collect();
        for &kind in ModelKind::VARIANTS {
            let task = Task { kind: TaskKind::Classification, targets: y.view(), weights: Some(&weights) };
            let model = ModelSettings { kind, ..Default::default() }.fit(&inputs, task, 1).unwrap();
            assert!(model.predict(&inputs.point(0))[0] > 0.7, "{kind}");
        }
    }
}
