//! Support vector regression with a Gaussian kernel, by linfa.

use linfa::prelude::{Dataset, Fit};
use ndarray::{ArrayView1, Axis};
use rand::Rng as _;
use rand::distributions::WeightedIndex;

use crate::stored::v1::SvmV1;
use crate::{Error, Inputs, squared_distance};

/// The kernel matrix is quadratic in the rows, so larger data is sampled.
const MOST_ROWS: usize = 1000;

/// Kept in our own form, so that stored models do not depend on linfa's.
#[derive(Clone, Debug)]
pub struct Svm {
    /// Each support vector with its coefficient.
    support: Vec<(Vec<f64>, f64)>,
    offset: f64,
    bandwidth: f64,
}

impl Svm {
    pub fn fit(
        inputs: &Inputs,
        y: ArrayView1<f64>,
        weights: Option<&[f64]>,
        (regularisation, kernel_width): (f64, f64),
        seed: u64,
    ) -> Result<Self, Error> {
        let (mut rng, count) = (crate::rng(seed, 0), y.len().min(MOST_ROWS));
        // linfa takes no weights, so they set the chances of being drawn, as in the forest.
        let rows: Vec<usize> = match weights.and_then(|weights| WeightedIndex::new(weights).ok()) {
            Some(table) => (0..count).map(|_| rng.sample(&table)).collect(),
            None => rand::seq::index::sample(&mut rng, y.len(), count).into_vec(),
        };
        let (x, y) = (inputs.standardised().select(Axis(0), &rows), y.select(Axis(0), &rows));
        let (mean, spread) = (y.mean().unwrap_or(0.0), y.std(0.0));
        let bandwidth = kernel_width * inputs.width() as f64;
        if !spread.is_normal() || inputs.width() == 0 {
            return Ok(Self { support: Vec::new(), offset: mean, bandwidth });
        }
        let data = Dataset::new(x, (y - mean) / spread);
        let params = linfa_svm::Svm::<f64, f64>::params().c_svr(1.0 / regularisation, Some(0.1));
        let fitted = params.eps(1e-2).gaussian_kernel(bandwidth).fit(&data).map_err(Error::fit)?;
        let vectors = data.records.rows().into_iter().zip(&fitted.alpha).filter(|(_, alpha)| **alpha != 0.0);
        let support = vectors.map(|(vector, alpha)| (vector.to_vec(), alpha * spread)).collect();
        Ok(Self { support, offset: mean - fitted.rho * spread, bandwidth })
    }

    pub fn predict(&self, standardised: &[f64]) -> f64 {
        let kernel = |vector: &[f64]| (-squared_distance(vector, standardised) / self.bandwidth).exp();
        self.offset + self.support.iter().map(|(vector, alpha)| alpha * kernel(vector)).sum::<f64>()
    }
}

crate::stored_as!(Svm => SvmV1<'a>, support, offset, bandwidth);
