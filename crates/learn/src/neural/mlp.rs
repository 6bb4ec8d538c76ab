//! A multi-layer perceptron with one hidden layer.

use ndarray::ArrayView2;

use super::network::{Network, input};
use super::training::Trainer;
use crate::Error;
use crate::stored::v1::MlpV1;

/// A regressor with any number of outputs.
#[derive(Clone, Debug)]
pub struct Mlp(Network);

impl Mlp {
    /// Minimises the weighted squared error on standardised `x` (rows, features) and `y` (rows, outputs).
    pub fn fit(
        x: ArrayView2<f64>,
        y: ArrayView2<f64>,
        weights: Option<&[f64]>,
        hidden: usize,
        epochs: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        let shapes = &[(x.ncols().max(1), hidden), (hidden, y.ncols())];
        // Each step has a fixed cost, so larger data gets larger batches.
        let batch = (x.nrows() / 16).clamp(32, 512);
        let training =
            Trainer { shapes, targets: y.view(), weights, epochs, batch, learning_rate: 0.01, seed };
        training.run(|row, _| inputs(x.row(row))).map(Self)
    }

    pub(crate) fn fits(&self, width: usize, outputs: usize) -> bool {
        self.0.fits(width.max(1), outputs)
    }

    /// The outputs for one row of standardised features.
    pub fn predict(&self, x: &[f64]) -> Vec<f64> {
        self.0.predict(inputs(x))
    }
}

/// With no feature there is one constant input, since a tensor cannot be empty.
fn inputs<'a>(row: impl IntoIterator<Item = &'a f64>) -> Vec<f32> {
    let inputs: Vec<_> = row.into_iter().copied().map(input).collect();
    if inputs.is_empty() { vec![0.0] } else { inputs }
}

crate::stored_as!(Mlp => MlpV1<'a>, 0);

#[cfg(test)]
mod tests {
    use ndarray::{Array2, array};
    use rand::Rng;

    use super::*;
    use crate::rng;

    #[test]
    fn it_learns_two_outputs_that_are_not_linear_alike_on_any_number_of_threads() {
        let random = &mut rng(1, 0);
        let x = Array2::from_shape_simple_fn((300, 2), || random.gen_range(-1.7..1.7f64));
        let y = Array2::from_shape_fn((300, 2), |(row, output)| {
            [100.0 + x[[row, 0]] * x[[row, 1]], x[[row, 0]].abs()][output]
        });
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Mlp::fit(x.view(), y.view(), None, 32, 100, 7)).unwrap().predict(&[-1.0, 1.0])
        });
        assert_eq!(one, three);
        assert!((one[0] - 99.0).abs() < 0.15 && (one[1] - 1.0).abs() < 0.15, "{one:?}");
    }

    #[test]
    fn without_features_it_gives_the_weighted_mean() {
        let (x, y) = (Array2::zeros((2, 0)), array![[0.0], [4.0]]);
        let predicted = Mlp::fit(x.view(), y.view(), Some(&[1.0, 3.0]), 4, 300, 1).unwrap().predict(&[]);
        assert!((predicted[0] - 3.0).abs() < 0.1, "{predicted:?}");
    }

    #[test]
    fn constant_targets_are_returned_and_no_rows_refused() {
        let (x, y) = (array![[1.0], [f64::NAN]], array![[5.0], [5.0]]);
        assert_eq!(Mlp::fit(x.view(), y.view(), None, 4, 3, 1).unwrap().predict(&[9.0]), [5.0]);
        let none = Array2::zeros((0, 1));
        assert!(Mlp::fit(none.view(), none.view(), None, 4, 3, 1).is_err());
    }
}
