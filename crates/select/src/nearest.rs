//! The losses of the training instances nearest to a new one.

use itertools::Itertools;
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Inputs, Point, squared_distance};

use crate::registry::Job;

/// Searches all instances: with dozens of features, an index would visit nearly all of them too.
#[derive(Serialize, Deserialize)]
pub struct Nearest {
    points: Vec<Vec<f64>>,
    loss: Array2<f64>,
    count: usize,
}

impl Nearest {
    /// Unless the job says otherwise, consults half the square root of the number of instances.
    pub fn new(job: &Job, inputs: &Inputs) -> Self {
        let points = inputs.standardised().outer_iter().map(|row| row.to_vec()).collect();
        Self {
            points,
            loss: job.data.loss.clone(),
            count: job.config.neighbours.unwrap_or(inputs.len().isqrt().div_ceil(2)),
        }
    }

    /// Shape (neighbours, algorithms).
    pub fn losses(&self, point: &Point) -> Array2<f64> {
        let point = point.standardised();
        // The bits of numbers that are not negative sort as the numbers do.
        let distances = self.points.iter().map(|other| squared_distance(other, &point).to_bits());
        let rows = distances
            .zip(0..)
            .k_smallest(self.count.min(self.points.len()))
            .map(|(_, row)| row)
            .collect_vec();
        self.loss.select(Axis(0), &rows)
    }
}
