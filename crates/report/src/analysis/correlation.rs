//! How alike solvers are.

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayView2};

use super::ranks;

/// Spearman's correlation between the columns of `loss`; 0 between a constant one and any other.
pub fn rank_correlations(loss: ArrayView2<f64>) -> Array2<f64> {
    let mut standardised = Array2::zeros(loss.dim());
    for (losses, mut target) in loss.columns().into_iter().zip(standardised.columns_mut()) {
        let centred = Array1::from(ranks(&losses.to_vec())) - (losses.len() + 1) as f64 / 2.0;
        target.assign(&(&centred / centred.dot(&centred).sqrt().max(f64::MIN_POSITIVE)));
    }
    let mut correlations = standardised.t().dot(&standardised);
    correlations.diag_mut().fill(1.0);
    correlations
}

/// The leaves of average-linkage clustering, in an order in which similar ones are neighbours.
pub fn similar_together(similarity: &Array2<f64>) -> Vec<usize> {
    let mut clusters = (0..similarity.nrows()).map(|leaf| vec![leaf]).collect_vec();
    let linkage = |a: &[usize], b: &[usize]| {
        a.iter().cartesian_product(b).map(|(&a, &b)| similarity[[a, b]]).sum::<f64>()
            / (a.len() * b.len()) as f64
    };
    loop {
        let pairs = (0..clusters.len())
            .tuple_combinations()
            .map(|(a, b)| (linkage(&clusters[a], &clusters[b]), a, b));
        let Some((_, first, second)) = pairs.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return clusters.concat();
        };
        let joined = clusters.remove(second);
        clusters[first].extend(joined);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn solvers_that_rank_instances_alike_end_up_side_by_side() {
        let loss = array![[1.0, 9.0, 10.0, 5.0], [2.0, 8.0, 400.0, 5.0], [3.0, 7.0, 400.0, 5.0]];
        let correlations = rank_correlations(loss.view());
        let expected = array![1.0, -1.0, 0.75_f64.sqrt(), 0.0];
        assert!((&correlations.row(0) - &expected).iter().all(|error| error.abs() < 1e-12));
        assert_eq!(similar_together(&correlations)[..2], [0, 2]);
    }
}
