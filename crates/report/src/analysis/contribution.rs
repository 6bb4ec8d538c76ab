//! What each solver adds to the portfolio of all: its marginal contribution and its Shapley value.

use itertools::Itertools;
use ndarray::Array2;

/// A solver's share in the virtual best solver, in units of mean loss.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contribution {
    /// How much the virtual best solver loses without it.
    pub marginal: f64,
    /// What it adds on average over all orders in which the solvers could join.
    pub shapley: f64,
}

/// One contribution per column of `loss`. With no solver at all, instance `row` loses `nothing[row]`.
///
/// The game is a sum of airport games (Littlechild and Owen): on each instance, the step from the k-th
/// lowest loss to the next is owed in equal parts to the k best solvers. So a sort per instance is exact.
pub fn contributions(loss: &Array2<f64>, nothing: &[f64]) -> Vec<Contribution> {
    let mut contributions = vec![Contribution::default(); loss.ncols()];
    let weight = 1.0 / loss.nrows() as f64;
    for (row, losses) in loss.rows().into_iter().enumerate() {
        let order =
            (0..losses.len()).sorted_unstable_by(|&a, &b| losses[a].total_cmp(&losses[b])).collect_vec();
        let mut next = nothing[row];
        let mut share = 0.0;
        for (rank, &solver) in order.iter().enumerate().rev() {
            let step = weight * (next - losses[solver]);
            share += step / (rank + 1) as f64;
            contributions[solver].shapley += share;
            if rank == 0 {
                contributions[solver].marginal += step;
            }
            next = losses[solver];
        }
    }
    contributions
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    /// With no member, 100.
    fn mean_of_best(loss: &Array2<f64>, members: &[usize]) -> f64 {
        let rows = loss.rows().into_iter();
        let best = rows.map(|row| members.iter().map(|&solver| row[solver]).fold(100.0, f64::min));
        best.sum::<f64>() / loss.nrows() as f64
    }

    #[test]
    fn the_formula_agrees_with_all_orders_of_joining() {
        for seed in 0..10 {
            let mut rng = solvefolio_learn::rng(seed, 0);
            let loss = Array2::from_shape_simple_fn((12, 5), || f64::from(rng.gen_range(0..10_u8).pow(2)));
            for (solver, found) in contributions(&loss, &[100.0; 12]).into_iter().enumerate() {
                let added = |order: Vec<usize>| {
                    let place = order.iter().position(|&other| other == solver).unwrap();
                    mean_of_best(&loss, &order[..place]) - mean_of_best(&loss, &order[..=place])
                };
                let shapley = (0..5).permutations(5).map(added).sum::<f64>() / 120.0;
                let last = (0..5).filter(|&other| other != solver).chain([solver]).collect();
                assert!(
                    (found.shapley - shapley).abs() < 1e-9 && (found.marginal - added(last)).abs() < 1e-9
                );
            }
        }
    }
}
