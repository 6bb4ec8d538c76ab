//! ISAC (Kadioglu et al., 2010): clusters the instances, and gives each cluster its best algorithm.

use itertools::Itertools;
use ndarray::{Array1, Axis};
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Clusters, Inputs, Point};

use crate::pick::Scorer;
use crate::registry::{Job, nothing};
use crate::{About, Error, targets};

const MIN_CLUSTER: usize = 10;
/// An instance is far if its distance to the nearest centre is this many deviations above the mean in training.
const FAR: f64 = 3.0;

#[derive(Serialize, Deserialize)]
pub struct Isac {
    clusters: Clusters,
    /// Each cluster's total loss per algorithm.
    losses: Vec<Vec<f64>>,
    reach: f64,
    /// The mean loss per algorithm, for instances beyond `reach`.
    overall: Vec<f64>,
}

impl Scorer for Isac {
    const ABOUT: About = About {
        name: "isac",
        summary: "The best algorithm of the instance's g-means cluster",
        settings: &["steps", "filter", "pca", "neighbours"],
        lacks: nothing,
    };

    fn fit(job: &Job, inputs: &Inputs) -> Result<Self, Error> {
        let points = inputs.standardised();
        let clusters = Clusters::fit(points, job.config.neighbours.unwrap_or(MIN_CLUSTER), job.seed)?;
        let (nearest, distances): (Vec<_>, Vec<_>) =
            points.outer_iter().map(|row| clusters.nearest(&row.to_vec())).unzip();
        let mut losses = vec![Array1::zeros(job.data.algorithms.len()); clusters.count()];
        nearest
            .iter()
            .zip(job.data.loss.axis_iter(Axis(0)))
            .for_each(|(&cluster, row)| losses[cluster] += &row);
        let distances = Array1::from(distances);
        Ok(Self {
            clusters,
            losses: losses.iter().map(Array1::to_vec).collect_vec(),
            reach: distances.mean().unwrap_or(0.0) + FAR * distances.std(0.0),
            overall: targets::mean_loss(job.data),
        })
    }

    fn scores(&self, point: &Point) -> Vec<f64> {
        let (cluster, distance) = self.clusters.nearest(&point.standardised());
        if distance > self.reach { &self.overall } else { &self.losses[cluster] }.clone()
    }
}
