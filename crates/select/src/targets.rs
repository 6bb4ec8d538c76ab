//! Losses in the forms that models learn from.

use fearless_simd::{Level, dispatch};
use itertools::Itertools;
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;
use solvefolio_learn::{Forest, ForestSettings, Inputs, derive_seed};
use solvefolio_scenario::Dataset;

use crate::training::Training;

/// Indices by ascending value; of equals, the first comes first.
pub fn ascending(values: &[f64]) -> Vec<usize> {
    (0..values.len()).sorted_by(|&a, &b| values[a].total_cmp(&values[b])).collect()
}

/// Each algorithm's mean loss.
pub fn mean_loss(data: &Dataset) -> Vec<f64> {
    (data.loss.sum_axis(Axis(0)) / data.len() as f64).to_vec()
}

/// The mean of the weighted `rows` of `values`.
pub fn weighted_mean(values: &Array2<f64>, rows: &[(u32, f32)]) -> Array1<f64> {
    let (values, width) = (values.as_standard_layout(), values.ncols());
    let (values, mut mean) = (values.as_slice().expect("stored by row"), vec![0.0; width]);
    dispatch!(Level::new(), _simd => for &(row, weight) in rows {
        for (mean, value) in mean.iter_mut().zip(&values[row as usize * width..]) {
            *mean += f64::from(weight) * value;
        }
    });
    mean.into()
}

/// The logarithm of runtimes, which span orders of magnitude; a quality measure as it is.
pub fn log_scaled(data: &Dataset, loss: &Array2<f64>) -> Array2<f64> {
    match data.objective.cutoff() {
        // Times far below the cutoff make no difference to the score, and a time may be zero.
        Some(cutoff) => loss.mapv(|loss| libm::log(loss + cutoff * 1e-4)),
        None => loss.clone(),
    }
}

/// How each algorithm does on an instance against the others.
pub fn contrasts(data: &Dataset) -> Array2<f64> {
    let scaled = log_scaled(data, &data.loss);
    let means = scaled.sum_axis(Axis(1)) / scaled.ncols() as f64;
    scaled - means.insert_axis(Axis(1))
}

/// The losses to learn from. If the settings ask for that, timeouts are replaced by estimates of how long the runs would have
/// taken, after Schmee and Hahn: the mean of the predicted distribution beyond the cutoff.
pub fn losses(training: &Training, inputs: &Inputs) -> Array2<f64> {
    const ROUNDS: usize = 3;
    let (objective, mut loss) = (training.data.objective, training.data.loss.clone());
    let Some(cutoff) = objective.cutoff().filter(|_| training.config.impute_censored == Some(true)) else {
        return loss;
    };
    let (floor, ceiling) = (libm::log(cutoff), libm::log(objective.unsolved()));
    let settings = ForestSettings { trees: 30, min_leaf: 3, ..Default::default() };
    let impute = |algorithm: usize| {
        let column = training.data.loss.select(Axis(1), &[algorithm]);
        let censored = column.iter().positions(|&loss| !objective.solves(loss)).collect_vec();
        let mut logs = log_scaled(training.data, &column).mapv(|log| log.min(floor));
        for round in 0..if censored.is_empty() { 0 } else { ROUNDS } {
            let seed = derive_seed(!training.seed, algorithm * ROUNDS + round);
            let mut means = Forest::fit_out_of_bag(inputs, logs.view(), None, &settings, seed).1;
            means.zip_mut_with(&logs, |mean, &log| *mean = if mean.is_nan() { log } else { *mean });
            let spread = (&means - &logs).std(0.0).max(0.1);
            censored
                .iter()
                .for_each(|&row| logs[[row, 0]] = mean_above(means[[row, 0]], spread, floor).min(ceiling));
        }
        censored.into_iter().map(|row| ([row, algorithm], libm::exp(logs[[row, 0]]))).collect_vec()
    };
    let estimates: Vec<_> = (0..loss.ncols()).into_par_iter().flat_map_iter(impute).collect();
    estimates.into_iter().for_each(|(cell, runtime)| loss[cell] = runtime);
    loss
}

/// The mean of a normal distribution's part above `floor`.
fn mean_above(mean: f64, spread: f64, floor: f64) -> f64 {
    use std::f64::consts::{SQRT_2, TAU};
    let score = ((floor - mean) / spread).min(20.0);
    let hazard = libm::exp(-score * score / 2.0) / TAU.sqrt() / (libm::erfc(score / SQRT_2) / 2.0);
    floor + spread * (hazard - score)
}

#[cfg(test)]
mod tests {
    use super::mean_above;

    #[test]
    fn a_truncated_normal_has_the_known_mean() {
        assert!((mean_above(3.0, 2.0, 3.0) - (3.0 + 2.0 * 0.797_884_56)).abs() < 1e-6);
        assert!((mean_above(50.0, 1.0, 3.0) - 50.0).abs() < 1e-9);
        assert!((3.0..3.1).contains(&mean_above(-500.0, 1.0, 3.0)));
    }
}
