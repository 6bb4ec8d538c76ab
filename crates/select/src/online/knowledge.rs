//! The model of runtimes, fitted to an online learner's history.

use std::ops::RangeInclusive;

use itertools::Itertools;
use ndarray::Array2;
use solvefolio_learn::{Encoder, Inputs, NeighbourForest};
use solvefolio_scenario::{Observations, Observed};

use super::experience::Experience;
use crate::Error;
use crate::completion::hazard::PerSpan;
use crate::completion::{Origin, RuntimeModel};
use crate::schedule::{Weighted, thin, uniform};
use crate::shape::Shape;
use crate::similarity::reweighted;

/// Of a longer history, the model gets a sample of about so many instances, so that its cost stops growing. With many
/// algorithms it gets fewer, for about so many pairs of instance and algorithm.
const MOST_ROWS: RangeInclusive<usize> = 1000..=4000;
const MOST_PAIRS: usize = 300_000;

/// With so many rows, all of them together count as much as the similar ones. Features mislead a short history.
const SHRINKAGE: f32 = 35.0;

/// The weight that goes to all rows alike is spread over at most this many.
const PRIOR_ROWS: usize = 512;

#[derive(Default)]
pub struct Knowledge {
    /// The experiences that it was fitted to. One more row follows them, for an instance of which nothing is known.
    pub rows: Vec<u32>,
    /// How much each row counts.
    pub weights: Vec<f32>,
    /// By row, then algorithm.
    pub hazards: Vec<PerSpan>,
    pub forest: Option<(Encoder, NeighbourForest)>,
}

impl Knowledge {
    /// `freshness` says how much each experience counts, and `steps` provide the features to go by.
    pub fn fit(
        history: &[Experience],
        freshness: Vec<f32>,
        shape: Shape,
        steps: &[usize],
        seed: u64,
    ) -> Result<Self, Error> {
        let all = reweighted((0..history.len() as u32).map(|row| (row, 1.0)).collect(), &freshness);
        let most = (MOST_PAIRS / shape.algorithms).clamp(*MOST_ROWS.start(), *MOST_ROWS.end());
        let (rows, weights): (Vec<u32>, Vec<f32>) = thin(all, most).into_iter().unzip();
        let heaviest = weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let weights = weights.iter().map(|weight| weight / heaviest).chain([1e-9]).collect_vec();
        let seen = |row: usize| Some(&history[*rows.get(row)? as usize]);

        let cutoff = shape.objective.cutoff().unwrap_or(1.0);
        let observed = |row| seen(row).map(|seen| seen.observed(shape.algorithms, cutoff));
        let observed = (0..weights.len()).map(observed).collect_vec();
        let runs = Observations::from_fn(weights.len(), shape.algorithms, |row, algorithm| {
            observed[row].as_ref().map(|runs| runs[algorithm]).filter(|&run| run != Observed::UNKNOWN)
        });
        let values = Array2::from_shape_fn((weights.len(), shape.schema.features.len()), |(row, feature)| {
            seen(row).map_or(f64::NAN, |seen| seen.features[feature])
        });
        let inputs = Inputs::of_columns(values.view(), &shape.schema.provided_by(steps))?;
        let model = RuntimeModel::fit(&runs, shape.objective, &inputs, Origin::Plans(&weights), seed);
        let forest = model.forest.map(|forest| (inputs.encoder().clone(), forest));
        Ok(Self { rows, weights, hazards: model.hazards, forest })
    }

    pub fn fits(&self, shape: Shape, experiences: usize) -> bool {
        let rows = self.rows.len() + 1;
        self.rows.iter().all(|&row| (row as usize) < experiences)
            && self.weights.len() == rows
            && self.weights.iter().all(|&weight| weight > 0.0 && weight <= 1.0)
            && self.hazards.len() == rows * shape.algorithms
            && self.hazards.as_flattened().iter().all(|&rate| rate >= 0.0)
            && self.forest.as_ref().is_none_or(|(encoder, forest)| {
                encoder.width_for(shape.schema.features.len()).is_some() && forest.rows() == rows
            })
    }

    /// The hazard of each algorithm in `row`.
    pub fn hazards_of(&self, row: usize) -> &[PerSpan] {
        let algorithms = self.hazards.len() / self.weights.len();
        &self.hazards[row * algorithms..][..algorithms]
    }

    /// The rows like an instance with these features, with weights that sum to 1.
    pub fn similar(&self, features: &[f64]) -> Weighted {
        let mut rows = uniform(self.weights.len(), PRIOR_ROWS);
        if let Some((encoder, forest)) = &self.forest {
            let odds = SHRINKAGE / self.weights.len() as f32;
            rows.iter_mut().for_each(|(_, weight)| *weight *= odds);
            rows.extend(forest.neighbours(&encoder.encode(features)));
        }
        reweighted(rows, &self.weights)
    }

    /// Adds an algorithm that is taken to be average until the next fit.
    pub fn add_algorithm(&mut self) {
        let widened = |row| {
            let own = self.hazards_of(row);
            let mean = |span: usize| own.iter().map(|hazard| hazard[span]).sum::<f32>() / own.len() as f32;
            own.iter().copied().chain([std::array::from_fn(mean)])
        };
        self.hazards = (0..self.weights.len()).flat_map(widened).collect();
    }
}
