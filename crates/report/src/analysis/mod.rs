//! Statistics on solvers and features. Nothing here knows how it is shown.

mod contribution;
mod correlation;
mod importance;
mod portfolio;
mod ranks;

pub use contribution::{Contribution, contributions};
pub use correlation::{rank_correlations, similar_together};
pub use importance::importances;
pub use portfolio::{Portfolio, best_portfolios};
pub use ranks::{critical_difference, ranks};

/// Whole losses below 100, with many ties.
#[cfg(test)]
fn random_losses(instances: usize, solvers: usize, seed: u64) -> ndarray::Array2<f64> {
    let mut rng = solvefolio_learn::rng(seed, 0);
    ndarray::Array2::from_shape_simple_fn((instances, solvers), || {
        f64::from(rand::Rng::gen_range(&mut rng, 0..10_u8).pow(2))
    })
}

#[cfg(test)]
fn mean_of_best(loss: &ndarray::Array2<f64>, members: &[usize]) -> f64 {
    let best = |row: usize| members.iter().map(|&solver| loss[[row, solver]]).fold(f64::INFINITY, f64::min);
    (0..loss.nrows()).map(best).sum::<f64>() / loss.nrows() as f64
}
