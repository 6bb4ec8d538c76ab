//! Fewer features: principal components, and filtering.

use linfa::DatasetBase;
use linfa::prelude::Fit;
use linfa_reduction::Pca;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::{Error, Inputs, Point};

/// The leading principal components of standardised features.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Projection {
    mean: Array1<f64>,
    /// Shape (components, features).
    components: Array2<f64>,
}

impl Projection {
    /// Finds at most `count` components.
    pub fn fit(inputs: &Inputs, count: usize) -> Result<Self, Error> {
        let count = count.min(inputs.width()).min(inputs.len().saturating_sub(1));
        if count == 0 {
            return Ok(Self {
                mean: Array1::zeros(inputs.width()),
                components: Array2::zeros((0, inputs.width())),
            });
        }
        let pca = Pca::params(count).fit(&DatasetBase::from(inputs.standardised())).map_err(Error::fit)?;
        Ok(Self { mean: pca.mean().clone(), components: pca.components().clone() })
    }

    /// The coordinates of one point.
    pub fn project(&self, point: &Point) -> Vec<f64> {
        self.components.dot(&(&ArrayView1::from(&point.standardised()) - &self.mean)).to_vec()
    }

    /// The coordinates of all rows, of shape (rows, components).
    pub fn project_all(&self, inputs: &Inputs) -> Array2<f64> {
        let shape = (inputs.len(), self.components.nrows());
        let rows = (0..inputs.len()).flat_map(|row| self.project(&inputs.point(row))).collect();
        Array2::from_shape_vec(shape, rows).expect("each row has a coordinate per component")
    }
}

/// The original columns of the `count` features whose quartiles explain most of the variance of `targets`.
pub fn most_informative(inputs: &Inputs, targets: ArrayView2<f64>, count: usize) -> Vec<usize> {
    const PARTS: usize = 4;
    let centred = &targets - &targets.mean_axis(Axis(0)).unwrap_or_default();
    let explained = |ranks: ArrayView1<u16>| {
        let (mut sums, mut sizes) = (Array2::<f64>::zeros((PARTS, targets.ncols())), [0.0f64; PARTS]);
        for (&rank, values) in ranks.iter().zip(centred.rows()) {
            let part = usize::from(rank) * PARTS / usize::from(crate::ranks::LEVELS);
            sums.row_mut(part).scaled_add(1.0, &values);
            sizes[part] += 1.0;
        }
        sums.rows().into_iter().zip(sizes).map(|(sum, size)| sum.dot(&sum) / size.max(1.0)).sum::<f64>()
    };
    let mut scored: Vec<_> =
        inputs.ranks.columns().into_iter().map(explained).zip(inputs.encoder().columns()).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(count).map(|(_, column)| column).collect()
}

#[cfg(test)]
mod tests {
    use rand::Rng as _;

    use super::*;

    #[test]
    fn filtering_finds_a_feature_with_a_curved_effect() {
        let mut rng = crate::rng(1, 0);
        let x = Array2::from_shape_fn((200, 6), |(_, column)| rng.r#gen::<f64>() * column as f64);
        let y = x.select(Axis(1), &[4]).mapv(|x| (x - 2.0).abs());
        assert_eq!(most_informative(&Inputs::new(x.view()).unwrap(), y.view(), 1), [4]);
    }

    #[test]
    fn the_first_component_follows_correlated_features() {
        let mut rng = crate::rng(1, 0);
        let x = Array2::from_shape_fn(
            (200, 4),
            |(row, column)| if column < 3 { row as f64 } else { rng.r#gen() },
        );
        let inputs = Inputs::new(x.view()).unwrap();
        for count in [1, 2, 9] {
            let coordinates = Projection::fit(&inputs, count).unwrap().project_all(&inputs);
            assert!((coordinates.column(0).var(0.0) - 3.0).abs() < 0.1);
        }
    }
}
