//! G-means (Hamerly and Elkan, 2003): k-means that splits a cluster until it looks Gaussian.

use itertools::Itertools;
use linfa::DatasetBase;
use linfa::prelude::{Fit, Predict};
use linfa_clustering::KMeans;
use ndarray::{ArrayView2, Axis};

use crate::Error;
use crate::stored::v1::ClustersV1;

/// The Anderson-Darling statistic above which a cluster is split: a significance level of 0.0001.
const CRITICAL_VALUE: f64 = 1.8692;

/// The centres of clusters.
#[derive(Clone, Debug)]
pub struct Clusters {
    centres: Vec<Vec<f64>>,
}

/// The squared Euclidean distance.
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    // Independent sums let the compiler use vector instructions.
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += (a[lane] - b[lane]).powi(2));
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
}

impl Clusters {
    /// Clusters the rows of `points`, with no centre for fewer than `min_size` rows: those are
    /// outliers, and belong to whichever cluster is nearest.
    pub fn fit(points: ArrayView2<f64>, min_size: usize, seed: u64) -> Result<Self, Error> {
        let (mut open, mut centres) = (vec![Vec::from_iter(0..points.nrows())], Vec::new());
        while let Some(rows) = open.pop() {
            if rows.len() < min_size.min(points.nrows()) {
                continue;
            }
            let members = points.select(Axis(0), &rows);
            match halves(members.view(), min_size, seed)? {
                Some(sides) => open.extend([0, 1].map(|side| {
                    rows.iter().zip(&sides).filter(|(_, s)| **s == side).map(|(r, _)| *r).collect()
                })),
                None => centres.extend(members.mean_axis(Axis(0)).map(|centre| centre.to_vec())),
            }
        }
        Ok(Self { centres })
    }

    /// The number of clusters.
    pub fn count(&self) -> usize {
        self.centres.len()
    }

    /// The nearest cluster, and the distance to its centre.
    pub fn nearest(&self, point: &[f64]) -> (usize, f64) {
        let distances = self.centres.iter().map(|centre| squared_distance(centre, point).sqrt());
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f64::INFINITY))
    }
}

/// Each row's side, if the rows are better seen as two clusters.
fn halves(points: ArrayView2<f64>, min_size: usize, seed: u64) -> Result<Option<Vec<usize>>, Error> {
    if points.nrows() < 2 * min_size || points.rows().into_iter().all(|row| row == points.row(0)) {
        return Ok(None);
    }
    let params = KMeans::params_with_rng(2, crate::rng(seed, points.nrows())).n_runs(1).tolerance(1e-2);
    let model = params.fit(&DatasetBase::from(points)).map_err(Error::fit)?;
    let sides: Vec<usize> = model.predict(&points).to_vec();

    let along = points.dot(&(&model.centroids().row(0) - &model.centroids().row(1)));
    let (mean, spread) = (along.mean().unwrap_or(0.0), along.std(1.0));
    let scores = along.iter().map(|value| (value - mean) / spread).collect();
    Ok((!sides.iter().all_equal() && anderson_darling(scores) > CRITICAL_VALUE).then_some(sides))
}

/// How far standardised `scores` are from normal, corrected for their estimated mean and variance.
fn anderson_darling(mut scores: Vec<f64>) -> f64 {
    scores.sort_unstable_by(f64::total_cmp);
    let log_below = |score: f64| (libm::erfc(-score / std::f64::consts::SQRT_2) / 2.0).ln();
    let terms = scores.iter().zip(scores.iter().rev()).enumerate();
    let sum: f64 =
        terms.map(|(i, (&low, &high))| (2 * i + 1) as f64 * (log_below(low) + log_below(-high))).sum();
    let n = scores.len() as f64;
    (-n - sum / n) * (1.0 + 4.0 / n - 25.0 / (n * n))
}

crate::stored_as!(Clusters => ClustersV1<'a>, centres);

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::Rng as _;
    use rand_distr::StandardNormal;

    use super::*;

    #[test]
    fn outliers_do_not_hide_the_clusters() {
        let mut rng = crate::rng(1, 0);
        let centre = |row: usize| if row < 3 { 1e4 } else { (row % 2) as f64 * 20.0 };
        let points =
            Array2::from_shape_fn((400, 2), |(row, _)| centre(row) + rng.sample::<f64, _>(StandardNormal));
        assert_eq!(Clusters::fit(points.view(), 20, 1).unwrap().count(), 2);
    }

    #[test]
    fn finds_as_many_clusters_as_there_are_gaussians() {
        let mut rng = crate::rng(1, 0);
        for blobs in 1..=4 {
            let centre = |row: usize, column: usize| if row % blobs == column { 20.0 } else { 0.0 };
            let points =
                Array2::from_shape_fn((600, 4), |(r, c)| centre(r, c) + rng.sample::<f64, _>(StandardNormal));
            assert_eq!(Clusters::fit(points.view(), 20, 1).unwrap().count(), blobs);
        }
    }
}
