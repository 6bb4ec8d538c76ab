//! One model for each pair of algorithms.

use itertools::Itertools;
use ndarray::Array1;
use rayon::prelude::*;
use solvefolio_learn::{Inputs, Point, Predictor};

use crate::shape::Shape;
use crate::stored::PairsV1;
use crate::training::Training;
use crate::{Error, targets};

pub struct Pairs {
    algorithms: usize,
    models: Vec<Predictor>,
}

impl Pairs {
    /// Calls `fit` with each pair's index and its differences: the first algorithm's losses less the second's.
    pub fn fit(
        training: &Training,
        inputs: &Inputs,
        fit: impl Fn(usize, Array1<f64>) -> Result<Predictor, Error> + Sync,
    ) -> Result<Self, Error> {
        let loss = targets::losses(training, inputs);
        let pairs: Vec<(usize, usize)> = (0..loss.ncols()).tuple_combinations().collect();
        let models = pairs
            .par_iter()
            .enumerate()
            .map(|(index, &(a, b))| fit(index, &loss.column(a) - &loss.column(b)));
        Ok(Self { algorithms: loss.ncols(), models: models.collect::<Result<_, _>>()? })
    }

    pub fn fits(&self, shape: Shape, width: usize) -> bool {
        self.algorithms == shape.algorithms
            && 2 * self.models.len() == self.algorithms * (self.algorithms - 1)
            && self.models.iter().all(|model| model.fits(width, 1))
    }

    /// For each algorithm, the sum over its pairs of how much worse it is. `worse` tells that of a pair's first
    /// algorithm from the prediction.
    pub fn totals(&self, point: &Point, worse: impl Fn(f64) -> f64) -> Vec<f64> {
        let mut totals = vec![0.0; self.algorithms];
        for ((a, b), model) in (0..self.algorithms).tuple_combinations().zip(&self.models) {
            let worse = worse(model.predict(point)[0]);
            totals[a] += worse;
            totals[b] -= worse;
        }
        totals
    }
}

solvefolio_learn::stored_as!(Pairs => PairsV1<'a>, algorithms, models);
