//! Fewer features: principal components, and filtering.

use linfa_linalg::eigh::{EigSort, EighInto};
use linfa_linalg::qr::QRInto;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use rand::Rng as _;
use rayon::prelude::*;

use crate::stored::v1::ProjectionV1;
use crate::{Error, Inputs, Point};

/// Components are found on at most about this many rows.
const MOST_ROWS: usize = 4000;
/// The subspace that is iterated has this many directions beyond those wanted, so that these settle quickly.
const SPARE: usize = 10;
const ITERATIONS: usize = 8;
/// A component with less than this share of the first one's variance is rounding error.
const NEGLIGIBLE: f64 = 1e-9;

/// The leading principal components of standardised features.
#[derive(Clone, Debug)]
pub struct Projection {
    mean: Array1<f64>,
    /// Shape (components, features).
    components: Array2<f64>,
}

impl Projection {
    /// Finds at most `count` components, by subspace iteration (Halko et al., 2011). Unlike the solver of linfa's
    /// PCA, that cannot break down on features that depend on each other.
    pub fn fit(inputs: &Inputs, count: usize) -> Result<Self, Error> {
        let count = count.min(inputs.width()).min(inputs.len().saturating_sub(1));
        if count == 0 {
            return Ok(Self {
                mean: Array1::zeros(inputs.width()),
                components: Array2::zeros((0, inputs.width())),
            });
        }
        let mut rows =
            inputs.ranks.slice(s![..;inputs.len().div_ceil(MOST_ROWS), ..]).mapv(crate::ranks::standardise);
        let mean = rows.mean_axis(Axis(0)).expect("there are rows");
        rows -= &mean;
        let (mut rng, directions) = (crate::rng(0, 0), (count + SPARE).min(inputs.width()));
        let mut basis =
            Array2::from_shape_simple_fn((inputs.width(), directions), || rng.gen_range(-1.0..1.0));
        for _ in 0..ITERATIONS {
            basis = rows.t().dot(&rows.dot(&basis)).qr_into().map_err(Error::fit)?.generate_q();
        }
        let within = rows.dot(&basis);
        let (variances, axes) = within.t().dot(&within).eigh_into().map_err(Error::fit)?.sort_eig_desc();
        let real =
            variances.iter().take(count).filter(|&&variance| variance > NEGLIGIBLE * variances[0]).count();
        let components = axes.slice(s![.., ..real]).t().dot(&basis.t()).as_standard_layout().into_owned();
        Ok(Self { mean, components })
    }

    /// How many coordinates it gives, if it can project points of this `width`. A stored one might not.
    pub fn width_for(&self, width: usize) -> Option<usize> {
        let (count, features) = self.components.dim();
        (self.mean.len() == width && features == width && count <= width).then_some(count)
    }

    /// The coordinates of one point.
    pub fn project(&self, point: &Point) -> Vec<f64> {
        self.components.dot(&(&ArrayView1::from(&point.standardised()) - &self.mean)).to_vec()
    }

    /// The coordinates of all rows, of shape (rows, components).
    pub fn project_all(&self, inputs: &Inputs) -> Array2<f64> {
        let shape = (inputs.len(), self.components.nrows());
        let rows =
            (0..inputs.len()).into_par_iter().flat_map_iter(|row| self.project(&inputs.point(row))).collect();
        Array2::from_shape_vec(shape, rows).expect("each row has a coordinate per component")
    }
}

/// The original columns of the `count` features whose quartiles explain most of the variance of `targets`.
pub fn most_informative(inputs: &Inputs, targets: ArrayView2<f64>, count: usize) -> Vec<usize> {
    const PARTS: usize = 4;
    let centred = &targets - &targets.mean_axis(Axis(0)).unwrap_or_default();
    let explained = |column: usize| {
        let (mut sums, mut sizes) = (Array2::<f64>::zeros((PARTS, targets.ncols())), [0.0f64; PARTS]);
        for (&rank, values) in inputs.ranks.column(column).iter().zip(centred.rows()) {
            let part = usize::from(rank) * PARTS / usize::from(crate::ranks::LEVELS);
            sums.row_mut(part).scaled_add(1.0, &values);
            sizes[part] += 1.0;
        }
        sums.rows().into_iter().zip(sizes).map(|(sum, size)| sum.dot(&sum) / size.max(1.0)).sum::<f64>()
    };
    let mut scored: Vec<_> =
        (0..inputs.width()).into_par_iter().map(explained).zip(inputs.encoder().columns()).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(count).map(|(_, column)| column).collect()
}

crate::stored_as!(Projection => ProjectionV1<'a>, mean, components);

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
    fn features_that_repeat_each_other_give_as_many_components_as_differ() {
        let mut rng = crate::rng(1, 0);
        for (rows, distinct, width) in [(300, 1, 40), (300, 3, 200), (3, 2, 50), (9000, 2, 30)] {
            let hidden = Array2::from_shape_simple_fn((rows, distinct), || rng.r#gen::<f64>());
            let x = Array2::from_shape_fn((rows, width), |(row, column)| hidden[[row, column % distinct]]);
            let inputs = Inputs::new(x.view()).unwrap();
            let coordinates = Projection::fit(&inputs, 8).unwrap().project_all(&inputs);
            let variance = |values: ArrayView2<f64>| values.var_axis(Axis(0), 0.0).sum();
            assert!(coordinates.ncols() <= distinct);
            assert!((variance(coordinates.view()) / variance(inputs.standardised()) - 1.0).abs() < 1e-6);
        }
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
