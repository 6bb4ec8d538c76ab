//! The training instances that the default selector keeps, and what they say of a new one.

use itertools::Itertools;
use ndarray::Array2;
use solvefolio_scenario::{Dataset, Objective};

use crate::schedule::uniform;
use crate::shape::Shape;
use crate::{Forecast, Neighbour, targets};

const SIMILAR_SHOWN: usize = 5;
/// A feature is strange if it lies outside its training range by more than this share of that range.
const MARGIN: f32 = 0.1;
/// An instance is unfamiliar if at least this share of its features is strange.
const STRANGE_SHARE: f64 = 0.1;

/// The features of so many instances are kept, which is as many as an online learner uses.
const SAMPLED_ROWS: usize = 4000;

pub struct TrainingMemory {
    pub instances: Vec<String>,
    pub algorithms: Vec<String>,
    pub objective: Objective,
    pub loss: Array2<f64>,
    /// The features in use, each with its values on equally many evenly spaced instances.
    pub features: Vec<(usize, Vec<f32>)>,
    /// The numbers of features and steps in the schema.
    pub widths: (usize, usize),
    /// For each of `features`, its least and its greatest value on any instance.
    pub ranges: Vec<[f32; 2]>,
    /// Whether each instance has a value of some feature in use.
    pub all_have_features: bool,
}

/// The range of no value.
pub const EMPTY_RANGE: [f32; 2] = [f32::MAX, f32::MIN];

/// `range` with `value`, unless that is missing.
pub fn widened([low, high]: [f32; 2], value: f32) -> [f32; 2] {
    [if value < low { value } else { low }, if value > high { value } else { high }]
}

impl TrainingMemory {
    pub fn new(data: &Dataset, steps: &[usize]) -> Self {
        let instances = &data.instances;
        let used = instances.schema.provided_by(steps);
        let mut ranges = vec![EMPTY_RANGE; used.len()];
        let mut all_have_features = true;
        for values in instances.values.rows() {
            all_have_features &= used.iter().any(|&feature| !values[feature].is_nan());
            for (range, &feature) in ranges.iter_mut().zip(&used) {
                *range = widened(*range, values[feature] as f32);
            }
        }
        let sample = uniform(data.len(), SAMPLED_ROWS);
        let mut features =
            used.into_iter().map(|feature| (feature, Vec::with_capacity(sample.len()))).collect_vec();
        for (row, _) in sample {
            let values = instances.values.row(row as usize);
            features.iter_mut().for_each(|(feature, column)| column.push(values[*feature] as f32));
        }
        Self {
            instances: instances.names.clone(),
            algorithms: data.algorithms.clone(),
            objective: data.objective,
            loss: data.loss.clone(),
            features,
            widths: (instances.values.ncols(), instances.costs.ncols()),
            ranges,
            all_have_features,
        }
    }

    pub fn fits(&self, shape: Shape) -> bool {
        self.loss.dim() == (self.instances.len(), shape.algorithms)
            && self.algorithms.len() == shape.algorithms
            && self.objective == shape.objective
            && self.widths == (shape.schema.features.len(), shape.schema.steps.len())
            && shape.has_features(self.features.iter().map(|(feature, _)| *feature))
            && self.features.iter().map(|(_, values)| values.len()).all_equal()
            && self.ranges.len() == self.features.len()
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
        let values = self.features.iter().map(|(feature, _)| features[*feature] as f32);
        let known = values.zip(&self.ranges).filter(|(value, _)| !value.is_nan()).collect_vec();
        if known.is_empty() {
            return f64::from(self.all_have_features);
        }
        let strange = known.iter().filter(|(value, [low, high])| {
            let margin = MARGIN * (high - low);
            !(low - margin..=high + margin).contains(value)
        });
        strange.count() as f64 / known.len() as f64
    }

    /// The rows whose features were kept, each with those in the columns of the schema; NaN where they are not in use.
    pub fn sample(&self) -> impl Iterator<Item = (usize, Vec<f64>)> {
        let kept = self.features.first().map_or(SAMPLED_ROWS, |(_, values)| values.len());
        uniform(self.instances.len(), kept).into_iter().enumerate().map(|(index, (row, _))| {
            let mut features = vec![f64::NAN; self.widths.0];
            self.features.iter().for_each(|(feature, values)| features[*feature] = values[index].into());
            (row as usize, features)
        })
    }
}
