//! The losses of the training instances nearest to a new one.

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Inputs, NearestRows, Point};

use crate::registry::Job;
use crate::shape::Shape;

#[derive(Serialize, Deserialize)]
pub struct Nearest {
    rows: NearestRows,
    loss: Array2<f64>,
    count: usize,
}

impl Nearest {
    /// Unless the job says otherwise, consults half the square root of the number of instances.
    pub fn new(job: &Job, inputs: &Inputs) -> Self {
        Self {
            rows: NearestRows::new(inputs),
            loss: job.data.loss.clone(),
            count: job.config.neighbours.unwrap_or(inputs.len().isqrt().div_ceil(2)),
        }
    }

    pub fn fits(&self, shape: Shape, width: usize) -> bool {
        self.rows.dim() == (self.loss.nrows(), width) && self.loss.ncols() == shape.algorithms
    }

    /// Shape (neighbours, algorithms).
    pub fn losses(&self, point: &Point) -> Array2<f64> {
        self.loss.select(Axis(0), &self.rows.find(point, self.count))
    }
}
