//! The algorithm that is best on the nearest training instances.

use ndarray::Axis;
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Inputs, Point};

use crate::nearest::Nearest;
use crate::pick::Scorer;
use crate::registry::{Job, nothing};
use crate::shape::Shape;
use crate::{About, Error};

#[derive(Serialize, Deserialize)]
pub struct Knn(Nearest);

impl Scorer for Knn {
    const ABOUT: About = About {
        name: "knn",
        summary: "The best algorithm on the nearest training instances",
        settings: &["steps", "filter", "pca", "neighbours"],
        lacks: nothing,
    };

    fn fit(job: &Job, inputs: &Inputs) -> Result<Self, Error> {
        Ok(Self(Nearest::new(job, inputs)))
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        self.0.fits(shape, width)
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        self.0.losses(point).sum_axis(Axis(0)).to_vec()
    }
}
