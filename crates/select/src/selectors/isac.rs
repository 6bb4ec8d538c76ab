//! ISAC (Kadioglu et al., 2010): clusters the instances, and gives each cluster its best algorithm.

use std::borrow::Cow;

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayView1, Axis};
use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::v1::ClustersV1;
use solvefolio_learn::{Clusters, Inputs, Point};

use crate::about::nothing;
use crate::pick::Scorer;
use crate::shape::Shape;
use crate::training::Training;
use crate::{About, Error, targets};

const MIN_CLUSTER: usize = 10;
/// An instance is far if its distance to the nearest centre is this many deviations above the mean in training.
const FAR: f64 = 3.0;

pub struct Isac {
    scaling: Scaling,
    clusters: Clusters,
    /// Each cluster's total loss per algorithm.
    losses: Vec<Vec<f64>>,
    reach: f64,
    /// The mean loss per algorithm, for instances beyond `reach`.
    overall: Vec<f64>,
}

/// Each feature's range on a log-like scale. Quantiles would close the very gaps that make clusters.
struct Scaling(Vec<(f64, f64)>);

impl Scaling {
    fn fit(inputs: &Inputs) -> Self {
        let range = |values: ArrayView1<f64>| {
            values.iter().copied().map(compress).minmax().into_option().unwrap_or_default()
        };
        Self(inputs.imputed().columns().into_iter().map(range).collect())
    }

    fn scale(&self, feature: usize, value: f64) -> f64 {
        let (low, high) = self.0[feature];
        if high > low { (compress(value) - low) / (high - low) } else { 0.0 }
    }
}

fn compress(value: f64) -> f64 {
    libm::asinh(value.clamp(f64::MIN, f64::MAX))
}

impl Scorer for Isac {
    const ABOUT: About = About {
        name: "isac",
        summary: "The best algorithm of the instance's g-means cluster",
        settings: &["steps", "filter", "pca", "neighbours"],
        lacks: nothing,
    };
    const READS_VALUES: bool = true;

    type Stored<'a> = IsacV1<'a>;

    fn fit(training: &Training, inputs: &Inputs) -> Result<Self, Error> {
        let scaling = Scaling::fit(inputs);
        let points = Array2::from_shape_fn(inputs.imputed().dim(), |cell| {
            scaling.scale(cell.1, inputs.imputed()[cell])
        });
        let clusters =
            Clusters::fit(points.view(), training.config.neighbours.unwrap_or(MIN_CLUSTER), training.seed)?;
        let (nearest, distances): (Vec<_>, Vec<_>) =
            points.outer_iter().map(|row| clusters.nearest(&row.to_vec())).unzip();
        let mut losses = vec![Array1::zeros(training.data.algorithms.len()); clusters.count()];
        nearest
            .iter()
            .zip(training.data.loss.axis_iter(Axis(0)))
            .for_each(|(&cluster, row)| losses[cluster] += &row);
        let distances = Array1::from(distances);
        Ok(Self {
            scaling,
            clusters,
            losses: losses.iter().map(Array1::to_vec).collect_vec(),
            reach: distances.mean().unwrap_or(0.0) + FAR * distances.std(0.0),
            overall: targets::mean_loss(training.data),
        })
    }

    fn fits(&self, shape: Shape, width: usize) -> bool {
        self.scaling.0.len() == width
            && self.losses.len() == self.clusters.count().max(1)
            && self.losses.iter().chain([&self.overall]).all(|losses| losses.len() == shape.algorithms)
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        let scaled =
            point.imputed().iter().enumerate().map(|(feature, &value)| self.scaling.scale(feature, value));
        let (cluster, distance) = self.clusters.nearest(&scaled.collect_vec());
        if distance > self.reach { &self.overall } else { &self.losses[cluster] }.clone()
    }
}

#[derive(Serialize, Deserialize)]
pub struct IsacV1<'a> {
    scaling: ScalingV1<'a>,
    clusters: ClustersV1<'a>,
    losses: Cow<'a, [Vec<f64>]>,
    reach: f64,
    overall: Cow<'a, [f64]>,
}

#[derive(Serialize, Deserialize)]
struct ScalingV1<'a>(Cow<'a, [(f64, f64)]>);

solvefolio_learn::stored_as!(Isac => IsacV1<'a>, scaling, clusters, losses, reach, overall);
solvefolio_learn::stored_as!(Scaling => ScalingV1<'a>, 0);
