//! Refuting cardinality constraints by a weighted sum of them that no assignment meets, as in Farkas' lemma.

use itertools::Itertools;

use super::cardinality::AtLeast;
use crate::work::Work;

/// Steps that overshoot by this factor spread a shortfall through the constraints much sooner.
const OVERSHOOT: f64 = 1.8;
const SWEEPS_PER_CHECK: usize = 8;
/// Shortfalls below this are rounding errors: the constraints have a fractional solution.
const TOLERANCE: f64 = 1e-7;

/// Whether the constraints were shown to have no solution, not even with values between 0 and 1.
///
/// Coordinate descent minimises the squared shortfalls. Those that remain at the minimum are the weights, and the
/// sum is checked in whole numbers, so rounding can miss a refutation but never make one.
pub(crate) fn is_infeasible(constraints: &[AtLeast], variables: usize, work: &mut Work) -> bool {
    // One half everywhere meets any constraint that asks for at most half of its literals.
    let mut values = vec![0.5; variables];
    let mut shortfalls =
        constraints.iter().map(|found| found.bound as f64 - found.literals.len() as f64 / 2.0).collect_vec();
    if shortfalls.iter().all(|&shortfall| shortfall <= 0.0) {
        return false;
    }
    let mut columns = vec![Vec::new(); variables];
    for (row, constraint) in constraints.iter().enumerate() {
        for literal in &constraint.literals {
            columns[literal.variable()].push((row, if literal.is_positive() { 1.0 } else { -1.0 }));
        }
    }
    let size: usize = columns.iter().map(Vec::len).sum();
    while work.remains() {
        for _ in 0..SWEEPS_PER_CHECK {
            for (value, column) in values.iter_mut().zip(&columns) {
                let pull: f64 = column.iter().map(|&(row, sign)| sign * shortfalls[row].max(0.0)).sum();
                let moved = (*value + OVERSHOOT * pull / column.len().max(1) as f64).clamp(0.0, 1.0);
                for &(row, sign) in column {
                    shortfalls[row] -= sign * (moved - *value);
                }
                *value = moved;
            }
        }
        work.spend((SWEEPS_PER_CHECK + 1) * size);
        let largest = shortfalls.iter().copied().fold(0.0, f64::max);
        if largest < TOLERANCE {
            return false;
        }
        let weights = shortfalls.iter().map(|shortfall| (shortfall.max(0.0) / largest * 1e6) as u32);
        if refutes(constraints, weights, variables) {
            return true;
        }
    }
    false
}

/// Whether the weighted sum of the constraints asks for more than the best value of each variable gives.
fn refutes(constraints: &[AtLeast], weights: impl Iterator<Item = u32>, variables: usize) -> bool {
    let mut asked = 0;
    let mut gains = vec![0u64; 2 * variables];
    for (constraint, weight) in constraints.iter().zip(weights) {
        asked += u64::from(weight) * constraint.bound as u64;
        for literal in &constraint.literals {
            gains[literal.index()] += u64::from(weight);
        }
    }
    asked > gains.chunks(2).map(|gains| gains[0].max(gains[1])).sum()
}
