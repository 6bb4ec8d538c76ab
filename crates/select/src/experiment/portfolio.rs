//! The best portfolio of each size: greedy growth, swaps, then branch and bound as far as a budget allows.

use itertools::Itertools;
use ndarray::Array2;

/// The search for one size looks at about this many losses. Counting them, and not seconds, gives the same
/// report on every machine.
const BUDGET: usize = 250_000_000;
/// Once a size is not proven, larger ones would not be either, and get only this for swaps.
const SWAP_BUDGET: usize = 10_000_000;

/// Solvers of which the best is taken on each instance.
#[derive(Clone, Debug)]
pub struct BestSet {
    /// In ascending order.
    pub members: Vec<usize>,
    /// The mean loss of its virtual best solver.
    pub loss: f64,
    /// Whether no other of its size is better.
    pub proven: bool,
}

/// Portfolios of size 1, 2 and so on up to `largest`, or until one is as good as all solvers together.
pub fn best_sets(loss: &Array2<f64>, largest: usize) -> Vec<BestSet> {
    let columns = loss.columns().into_iter().map(|column| column.to_vec()).collect_vec();
    let worst = loss.rows().into_iter().map(|row| row.fold(f64::MIN, |a, &b| a.max(b))).collect();
    let mut search = SetSearch { columns, worst, budget: 0, members: Vec::new(), total: f64::INFINITY };
    let all = (0..loss.ncols()).collect_vec();
    let bound = search.best_of(&all);
    let mut portfolios: Vec<BestSet> = Vec::new();
    for size in 1..=all.len().min(largest) {
        let tries_proof = portfolios.last().is_none_or(|last| last.proven);
        search.budget = if tries_proof { BUDGET } else { SWAP_BUDGET };
        (search.members, search.total) = search.extended(search.members.clone());
        while search.swap() {}
        let is_complete = search.best_of(&search.members) == bound;
        let proven = is_complete || tries_proof && search.branch(&mut Vec::new(), &all, size);
        let members = search.members.iter().copied().sorted().collect();
        portfolios.push(BestSet { members, loss: search.total / loss.nrows() as f64, proven });
        if search.best_of(&search.members) == bound {
            break;
        }
    }
    portfolios
}

/// By how much `losses` undercut `best` in total. Several running sums let it use vector instructions.
fn saving(best: &[f64], losses: &[f64]) -> f64 {
    let undercut = |best: f64, loss: f64| if best > loss { best - loss } else { 0.0 };
    let ((best, best_rest), (losses, losses_rest)) = (best.as_chunks::<8>(), losses.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (best, losses) in best.iter().zip(losses) {
        (0..8).for_each(|lane| sums[lane] += undercut(best[lane], losses[lane]));
    }
    sums.into_iter().chain(best_rest.iter().zip(losses_rest).map(|(&best, &loss)| undercut(best, loss))).sum()
}

struct SetSearch {
    columns: Vec<Vec<f64>>,
    /// What each instance loses under the empty portfolio.
    worst: Vec<f64>,
    budget: usize,
    /// The best portfolio so far, and its total loss.
    members: Vec<usize>,
    total: f64,
}

impl SetSearch {
    fn best_of(&self, members: &[usize]) -> Vec<f64> {
        let mut best = self.worst.clone();
        for &member in members {
            best.iter_mut().zip(&self.columns[member]).for_each(|(best, loss)| *best = best.min(*loss));
        }
        best
    }

    /// The total loss of `members`, and what each of `candidates` would save, most first.
    fn gains(&mut self, members: &[usize], candidates: &[usize]) -> (f64, Vec<(usize, f64)>) {
        self.budget = self.budget.saturating_sub((members.len() + candidates.len()) * self.worst.len());
        let best = self.best_of(members);
        let gains = candidates.iter().map(|&solver| (solver, saving(&best, &self.columns[solver])));
        (best.iter().sum(), gains.sorted_by(|a: &(_, f64), b| b.1.total_cmp(&a.1)).collect())
    }

    fn extended(&mut self, mut members: Vec<usize>) -> (Vec<usize>, f64) {
        let others = (0..self.columns.len()).filter(|solver| !members.contains(solver)).collect_vec();
        let (total, gains) = self.gains(&members, &others);
        members.push(gains[0].0);
        (members, total - gains[0].1)
    }

    /// Whether `total` is lower than the best so far by more than rounding.
    fn improves(&self, total: f64) -> bool {
        total < self.total - 1e-11 * self.total.abs()
    }

    /// Replaces one member if that helps.
    fn swap(&mut self) -> bool {
        for index in 0..self.members.len() {
            if self.budget == 0 {
                break;
            }
            let (members, total) =
                self.extended([&self.members[..index], &self.members[index + 1..]].concat());
            if self.improves(total) {
                (self.members, self.total) = (members, total);
                return true;
            }
        }
        false
    }

    /// Tries adding `more` of `candidates` to `chosen`, and says whether the budget sufficed. A solver
    /// never saves more in company than alone, so the sum of single gains bounds what a set can save.
    fn branch(&mut self, chosen: &mut Vec<usize>, candidates: &[usize], more: usize) -> bool {
        if self.budget == 0 {
            return false;
        }
        let (total, gains) = self.gains(chosen, candidates);
        let order = gains.iter().map(|&(solver, _)| solver).collect_vec();
        for (index, window) in gains.windows(more).enumerate() {
            let bound = total - window.iter().map(|(_, gain)| gain).sum::<f64>();
            if !self.improves(bound) {
                break;
            }
            chosen.push(order[index]);
            if more == 1 {
                (self.members, self.total) = (chosen.clone(), bound);
            } else if !self.branch(chosen, &order[index + 1..], more - 1) {
                return false;
            }
            chosen.pop();
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng as _;

    use super::*;

    fn mean_of_best(loss: &Array2<f64>, set: &[usize]) -> f64 {
        let best = loss.rows().into_iter().map(|row| set.iter().map(|&a| row[a]).fold(f64::MAX, f64::min));
        best.sum::<f64>() / loss.nrows() as f64
    }

    #[test]
    fn no_subset_beats_a_proven_portfolio() {
        for seed in 0..20 {
            let mut rng = solvefolio_learn::rng(seed, 0);
            let loss = Array2::from_shape_simple_fn((30, 9), || rng.gen_range(0.0..150f64).min(100.0));
            let portfolios = best_sets(&loss, 9);
            for (portfolio, size) in portfolios.iter().zip(1..) {
                let best =
                    (0..9).combinations(size).map(|set| mean_of_best(&loss, &set)).fold(f64::MAX, f64::min);
                assert!(portfolio.proven && portfolio.members.len() == size);
                assert!((portfolio.loss - best).abs() < 1e-9);
                assert!((mean_of_best(&loss, &portfolio.members) - best).abs() < 1e-9);
            }
            let all = mean_of_best(&loss, &Vec::from_iter(0..9));
            assert!((portfolios.last().unwrap().loss - all).abs() < 1e-9);
        }
    }
}
