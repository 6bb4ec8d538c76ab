//! Weighted ridge regression, as least squares.

use linfa_linalg::qr::LeastSquaresQrInto;
use ndarray::{Array2, ArrayView1, s};

use super::normalised;
use crate::stored::v1::LinearV1;
use crate::{Error, Inputs};

#[derive(Clone, Debug)]
pub struct Linear {
    intercept: f64,
    slopes: Vec<f64>,
}

impl Linear {
    pub fn fit(
        inputs: &Inputs,
        y: ArrayView1<f64>,
        weights: Option<&[f64]>,
        regularisation: f64,
    ) -> Result<Self, Error> {
        let (rows, width) = inputs.standardised().dim();
        // Rows are scaled by the roots of their weights, and one more row per feature pulls its slope to zero.
        let mut x = Array2::zeros((rows + width, width + 1));
        let mut targets = Array2::zeros((rows + width, 1));
        for (row, weight) in normalised(weights, rows).into_iter().enumerate() {
            x[[row, 0]] = weight.sqrt();
            x.slice_mut(s![row, 1..]).scaled_add(weight.sqrt(), &inputs.standardised().row(row));
            targets[[row, 0]] = weight.sqrt() * y[row];
        }
        x.slice_mut(s![rows.., 1..]).diag_mut().fill((regularisation * width as f64).sqrt());
        let fitted = x.least_squares_into(targets).map_err(Error::fit)?;
        Ok(Self { intercept: fitted[[0, 0]], slopes: fitted.slice(s![1.., 0]).to_vec() })
    }

    pub fn predict(&self, standardised: &[f64]) -> f64 {
        self.intercept + self.slopes.iter().zip(standardised).map(|(slope, value)| slope * value).sum::<f64>()
    }
}

crate::stored_as!(Linear => LinearV1<'a>, intercept, slopes);
