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
    /// The instances on which it is better than every other.
    pub wins: Vec<usize>,
}

/// One contribution per column of `loss`. With no solver at all, instance `row` loses `nothing[row]`.
///
/// The game is a sum of airport games (Littlechild and Owen): on each instance, the step from the k-th
/// lowest loss to the next is owed in equal parts to the k best solvers. So a sort per instance is exact.
pub fn contributions(loss: &Array2<f64>, nothing: &[f64]) -> Vec<Contribution> {
    let mut contributions = vec![Contribution::default(); loss.ncols()];
    let weight = 1.0 / loss.nrows() as f64;
    for (row, losses) in loss.rows().into_iter().enumerate() {
        let order = (0..losses.len()).sorted_by(|&a, &b| losses[a].total_cmp(&losses[b])).collect_vec();
        let (mut next, mut share) = (nothing[row], 0.0);
        for (rank, &solver) in order.iter().enumerate().rev() {
            let step = weight * (next - losses[solver]);
            share += step / (rank + 1) as f64;
            contributions[solver].shapley += share;
            if rank == 0 && step > 0.0 {
                contributions[solver].marginal += step;
                contributions[solver].wins.push(row);
            }
            next = losses[solver];
        }
    }
    contributions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{mean_of_best, random_losses};

    #[test]
    fn the_formula_agrees_with_all_orders_of_joining() {
        for seed in 0..10 {
            let loss = random_losses(12, 5, seed);
            let value = |members: &[usize]| mean_of_best(&loss, members).min(100.0);
            for (solver, found) in contributions(&loss, &[100.0; 12]).into_iter().enumerate() {
                let added = |order: Vec<usize>| {
                    let place = order.iter().position(|&other| other == solver).unwrap();
                    value(&order[..place]) - value(&order[..=place])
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
