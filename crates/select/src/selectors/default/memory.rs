//! The training instances that the default selector keeps, and what they say of a new one.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use itertools::Itertools;
use ndarray::{Array2, Axis};
use solvefolio_learn::stored::StoredForm;
use solvefolio_scenario::{Dataset, Objective};

use super::stored::MemoryV1;
use crate::online::{Attempt, Experience};
use crate::shape::Shape;
use crate::{Forecast, Neighbour, targets};

const SIMILAR_SHOWN: usize = 5;
/// A feature is strange if it lies outside its training range by more than this share of that range.
const MARGIN: f32 = 0.1;
/// An instance is unfamiliar if at least this share of its features is strange.
const STRANGE_SHARE: f64 = 0.1;

pub struct Memory {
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

impl Memory {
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

    pub fn forecasts(&self, rows: &[(u32, f32)]) -> Vec<Forecast> {
        let total: f32 = rows.iter().map(|(_, weight)| weight).sum();
        let loss = self.loss.select(Axis(0), &rows.iter().map(|&(row, _)| row as usize).collect_vec());
        let forecast = |algorithm: usize| {
            let losses = loss
                .column(algorithm)
                .into_iter()
                .zip(rows)
                .map(|(&loss, (_, weight))| (loss, weight / total));
            let maximize = self.objective == Objective::Quality { maximize: true };
            let values = losses.map(|(loss, weight)| (if maximize { -loss } else { loss }, weight));
            let sorted = values.sorted_unstable_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
            let [low, median, high] = [0.1, 0.5, 0.9].map(|mut share| {
                let reached = sorted.iter().find(|(_, weight)| {
                    share -= weight;
                    share <= 0.0
                });
                reached.map(|(value, _)| *value).filter(|&value| self.objective.solves(value))
            });
            Forecast { algorithm: self.algorithms[algorithm].clone(), low, median, high }
        };
        self.ranking(rows).into_iter().map(forecast).collect()
    }

    pub fn most_similar(&self, neighbours: &[(u32, f32)]) -> Vec<Neighbour> {
        let heaviest = neighbours.iter().sorted_by(|a, b| b.1.total_cmp(&a.1)).take(SIMILAR_SHOWN);
        let named = |&(row, weight): &(u32, f32)| Neighbour {
            instance: self.instances[row as usize].clone(),
            weight: weight.into(),
        };
        heaviest.map(named).collect()
    }

    /// Whether `features` lie far outside those of training, or are all missing where training had some.
    pub fn is_unfamiliar(&self, features: &[f64]) -> bool {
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
            return !self.features.is_empty()
                && !(0..self.instances.len())
                    .any(|row| self.features.iter().all(|(_, values)| values[row].is_nan()));
        }
        let strange = known.iter().filter(|(value, usual)| !usual.contains(value));
        strange.count() as f64 >= STRANGE_SHARE * known.len() as f64
    }

    /// The training runs, as an online learner would have seen them had it run everything.
    pub fn experiences(&self) -> Vec<Experience> {
        let cutoff = self.objective.cutoff().unwrap_or(f64::INFINITY);
        let experience = |row: usize| {
            let mut features = vec![f64::NAN; self.widths.0];
            self.features.iter().for_each(|(feature, values)| features[*feature] = values[row].into());
            let attempt = |(algorithm, &loss): (usize, &f64)| Attempt {
                algorithm,
                seconds: loss.min(cutoff).max(0.0),
                solved: self.objective.solves(loss),
            };
            let attempts = self.loss.row(row).iter().enumerate().map(attempt).collect();
            Experience { features, costs: vec![0.0; self.widths.1], attempts }
        };
        (0..self.instances.len()).map(experience).collect()
    }
}

impl<'a> StoredForm<'a, Memory> for MemoryV1<'a> {
    fn of(memory: &'a Memory) -> Self {
        Self {
            instances: StoredForm::of(&memory.instances),
            algorithms: StoredForm::of(&memory.algorithms),
            objective: memory.objective.into(),
            loss: StoredForm::of(&memory.loss),
            features: StoredForm::of(&memory.features),
            widths: memory.widths,
        }
    }

    fn restore(self) -> Memory {
        Memory {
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
