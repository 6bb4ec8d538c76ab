//! The training instances that the default selector keeps, and what they say of a new one.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use itertools::Itertools;
use ndarray::Array2;
use solvefolio_learn::stored::StoredForm;
use solvefolio_scenario::{Dataset, Objective};

use super::stored::MemoryV1;
use crate::shape::Shape;
use crate::{Forecast, Neighbour, targets};

const SIMILAR_SHOWN: usize = 5;
/// A feature is strange if it lies outside its training range by more than this share of that range.
const MARGIN: f32 = 0.1;
/// An instance is unfamiliar if at least this share of its features is strange.
const STRANGE_SHARE: f64 = 0.1;

pub struct TrainingMemory {
    instances: Vec<String>,
    algorithms: Vec<String>,
    pub objective: Objective,
    pub loss: Array2<f64>,
    /// The features in use, each with its values.
    features: Vec<(usize, Vec<f32>)>,
    /// The numbers of features and steps in the schema.
    widths: (usize, usize),
    /// For each of `features`, the values that are not strange. Found when an instance is first explained.
    usual: OnceLock<Vec<RangeInclusive<f32>>>,
}

impl TrainingMemory {
    pub fn new(data: &Dataset, steps: &[usize]) -> Self {
        let instances = &data.instances;
        let used = instances.schema.provided_by(steps);
        let mut features =
            used.into_iter().map(|feature| (feature, Vec::with_capacity(data.len()))).collect_vec();
        for values in instances.values.rows() {
            features.iter_mut().for_each(|(feature, column)| column.push(values[*feature] as f32));
        }
        Self {
            instances: instances.names.clone(),
            algorithms: data.algorithms.clone(),
            objective: data.objective,
            loss: data.loss.clone(),
            features,
            widths: (instances.values.ncols(), instances.costs.ncols()),
            usual: OnceLock::new(),
        }
    }

    pub fn fits(&self, shape: Shape) -> bool {
        self.loss.dim() == (self.instances.len(), shape.algorithms)
            && self.algorithms.len() == shape.algorithms
            && self.objective == shape.objective
            && self.widths == (shape.schema.features.len(), shape.schema.steps.len())
            && shape.has_features(self.features.iter().map(|(feature, _)| *feature))
            && self.features.iter().all(|(_, values)| values.len() == self.instances.len())
    }

    /// The algorithms by their mean loss on `rows`.
    pub fn ranking(&self, rows: &[(u32, f32)]) -> Vec<usize> {
        targets::ascending(&targets::weighted_mean(&self.loss, rows).to_vec())
    }

    /// The percentiles of an algorithm's weighted `results`: its runtimes or losses, none for a failure.
    pub fn forecast(&self, algorithm: usize, mut results: Vec<(Option<f64>, f32)>) -> Forecast {
        if self.objective == (Objective::Quality { maximize: true }) {
            results.iter_mut().for_each(|(result, _)| *result = result.map(|loss| -loss));
        }
        results
            .sort_unstable_by(|a, b| a.0.unwrap_or(f64::INFINITY).total_cmp(&b.0.unwrap_or(f64::INFINITY)));
        let total: f32 = results.iter().map(|(_, weight)| weight).sum();
        let [low, median, high] = [0.1, 0.5, 0.9].map(|mut share| {
            let reached = results.iter().find(|(_, weight)| {
                share -= weight / total;
                share <= 0.0
            });
            reached?.0
        });
        Forecast { algorithm: self.algorithms[algorithm].clone(), low, median, high }
    }

    pub fn most_similar(&self, neighbours: &[(u32, f32)]) -> Vec<Neighbour> {
        let heaviest = neighbours.iter().sorted_by(|a, b| b.1.total_cmp(&a.1)).take(SIMILAR_SHOWN);
        let named = |&(row, weight): &(u32, f32)| Neighbour {
            instance: self.instances[row as usize].clone(),
            weight: weight.into(),
        };
        heaviest.map(named).collect()
    }

    pub fn is_unfamiliar(&self, features: &[f64]) -> bool {
        self.strangeness(features) >= STRANGE_SHARE
    }

    /// The share of `features` that lie far outside those of training; 1 if all are missing where training had some.
    pub fn strangeness(&self, features: &[f64]) -> f64 {
        let usual = |(_, values): &(usize, Vec<f32>)| {
            let (low, high) =
                values.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
            let margin = MARGIN * (high - low);
            low - margin..=high + margin
        };
        let values = self.features.iter().map(|(feature, _)| features[*feature] as f32);
        let usual = self.usual.get_or_init(|| self.features.iter().map(usual).collect());
        let known = values.zip(usual).filter(|(value, _)| !value.is_nan()).collect_vec();
        if known.is_empty() {
            let has_some = |row: usize| self.features.iter().any(|(_, values)| !values[row].is_nan());
            return f64::from((0..self.instances.len()).all(has_some));
        }
        let strange = known.iter().filter(|(value, usual)| !usual.contains(value));
        strange.count() as f64 / known.len() as f64
    }

    /// A training instance's features in the columns of the schema, NaN where they are not in use.
    pub fn features_of(&self, row: usize) -> Vec<f64> {
        let mut features = vec![f64::NAN; self.widths.0];
        self.features.iter().for_each(|(feature, values)| features[*feature] = values[row].into());
        features
    }
}

impl<'a> StoredForm<'a, TrainingMemory> for MemoryV1<'a> {
    fn of(memory: &'a TrainingMemory) -> Self {
        Self {
            instances: StoredForm::of(&memory.instances),
            algorithms: StoredForm::of(&memory.algorithms),
            objective: memory.objective.into(),
            loss: StoredForm::of(&memory.loss),
            features: StoredForm::of(&memory.features),
            widths: memory.widths,
        }
    }

    fn restore(self) -> TrainingMemory {
        TrainingMemory {
            instances: self.instances.restore(),
            algorithms: self.algorithms.restore(),
            objective: self.objective.into(),
            loss: self.loss.restore(),
            features: self.features.restore(),
            widths: self.widths,
            usual: OnceLock::new(),
        }
    }
}
