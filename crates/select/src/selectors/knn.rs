//! The algorithm that is best on the nearest training instances.

use ndarray::Axis;
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Inputs, Point};

use crate::about::nothing;
use crate::nearest::Nearest;
use crate::pick::Scorer;
use crate::shape::Shape;
use crate::stored::NearestV1;
use crate::training::Training;
use crate::{About, Error};

pub struct Knn(Nearest);

impl Scorer for Knn {
    const ABOUT: About = About {
        name: "knn",
        summary: "The best algorithm on the nearest training instances",
        settings: &["steps", "filter", "pca", "neighbours"],
        lacks: nothing,
    };

    type Stored<'a> = KnnV1<'a>;

    fn fit(training: &Training, inputs: &Inputs) -> Result<Self, Error> {
        Ok(Self(Nearest::new(training, inputs)))
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        self.0.fits(shape, width)
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        self.0.losses(point).sum_axis(Axis(0)).to_vec()
    }
}

#[derive(Serialize, Deserialize)]
pub struct KnnV1<'a>(NearestV1<'a>);

solvefolio_learn::stored_as!(Knn => KnnV1<'a>, 0);
