//! Ranks, and how far mean ranks must differ to be more than chance.

use std::f64::consts::{PI, SQRT_2};

use itertools::Itertools;

/// Each value's rank, from 1 for the lowest. Equal values share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let order = (0..values.len()).sorted_unstable_by(|&a, &b| values[a].total_cmp(&values[b])).collect_vec();
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for equal in order.chunk_by(|&a, &b| values[a] == values[b]) {
        equal.iter().for_each(|&index| ranks[index] = below as f64 + (equal.len() + 1) as f64 / 2.0);
        below += equal.len();
    }
    ranks
}

/// The critical difference of Nemenyi's test at the 5% level.
pub fn critical_difference(selectors: usize, scenarios: usize) -> f64 {
    let mut low = 0.0_f64;
    let mut high = 10.0;
    for _ in 0..30 {
        let middle = low.midpoint(high);
        if range_within(middle, selectors) < 0.95 {
            low = middle;
        } else {
            high = middle;
        }
    }
    high / SQRT_2 * ((selectors * (selectors + 1)) as f64 / (6 * scenarios) as f64).sqrt()
}

/// The chance that `count` standard normal values all lie within `range` of each other.
fn range_within(range: f64, count: usize) -> f64 {
    const STEP: f64 = 0.05;
    let below = |z: f64| libm::erfc(-z / SQRT_2) / 2.0;
    let largest_at = |z: f64| {
        (-z * z / 2.0).exp() / (2.0 * PI).sqrt() * (below(z) - below(z - range)).powi(count as i32 - 1)
    };
    count as f64 * STEP * (-160..=160).map(|step| largest_at(f64::from(step) * STEP)).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_their_ranks() {
        assert_eq!(ranks(&[7.0, 1.0, 7.0, 9.0]), [2.5, 1.0, 2.5, 4.0]);
    }

    #[test]
    fn critical_differences_follow_the_studentised_range() {
        // Its 95% quantiles for infinite degrees of freedom, over the root of 2.
        for (selectors, quantile) in [(2, 1.960), (4, 2.569), (10, 3.164)] {
            let expected = quantile * ((selectors * (selectors + 1)) as f64 / 84.0).sqrt();
            assert!((critical_difference(selectors, 14) - expected).abs() < 1e-3);
        }
    }
}
