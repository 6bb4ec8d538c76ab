//! The losses of the training instances nearest to a new one.

use ndarray::{Array2, Axis};
use solvefolio_learn::{Inputs, NearestRows, Point};

use crate::shape::Shape;
use crate::stored::NearestV1;
use crate::training::Training;

pub struct Nearest {
    rows: NearestRows,
    loss: Array2<f64>,
    count: usize,
}

impl Nearest {
    /// Unless the settings say otherwise, consults half the square root of the number of instances.
    pub fn new(training: &Training, inputs: &Inputs) -> Self {
        Self {
            rows: NearestRows::new(inputs),
            loss: training.data.loss.clone(),
            count: training.config.neighbours.unwrap_or(inputs.len().isqrt().div_ceil(2)),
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

solvefolio_learn::stored_as!(Nearest => NearestV1<'a>, rows, loss, count);
