//! Estimates of the values of a quality measure that were not recorded.
//!
//! A measure has no natural unit, so an algorithm's standing on an instance is counted in the spread of the values there.

use itertools::{Either, Itertools};
use ndarray::{Array2, ArrayView1};
use solvefolio_learn::Inputs;
use solvefolio_scenario::{Dataset, Observations, Observed};

use crate::schedule::Weighted;
use crate::similarity;

/// An instance's mean depends on which algorithms ran there, so that and their standings are fitted in turn.
const ROUNDS: usize = 10;
/// The weight of an algorithm's standing on all instances, beside that on similar ones, whose weights sum to 1.
const OVERALL_WEIGHT: f64 = 0.15;

pub fn estimate(data: &Dataset, inputs: &Inputs, seed: u64) -> Observations {
    let guess = data.with_runs(estimate_from(data, &vec![Vec::new(); data.len()]));
    if inputs.width() == 0 {
        return guess.runs().clone();
    }
    estimate_from(
        data,
        &similarity::among_rows(inputs, &similarity::targets(&guess), &vec![1.0; data.len()], seed).1,
    )
}

fn estimate_from(data: &Dataset, similar: &[Weighted]) -> Observations {
    let runs = data.runs();
    let (rows, algorithms) = runs.dim();
    let losses = Array2::from_shape_fn(runs.dim(), |(row, algorithm)| {
        if runs.is_settled(row, algorithm, None) { data.loss[[row, algorithm]] } else { f64::NAN }
    });
    let centres = losses.rows().into_iter().map(mean_of_known).collect_vec();
    let mut standings =
        Array2::from_shape_fn(runs.dim(), |(row, algorithm)| losses[[row, algorithm]] - centres[row]);
    let spreads = standings.abs().rows().into_iter().map(mean_of_known).collect_vec();
    // Where all values are equal, or there is only one, this leaves no standing.
    standings.rows_mut().into_iter().zip(&spreads).for_each(|(mut row, &spread)| row /= spread);

    let mut overall = ndarray::Array1::zeros(algorithms);
    for _ in 0..ROUNDS {
        overall = standings.columns().into_iter().map(mean_of_known).collect();
        for mut row in standings.rows_mut() {
            row -= mean_of_known((&row - &overall).view());
        }
    }
    let expected = Array2::from_shape_fn(runs.dim(), |(row, algorithm)| {
        let near = similar[row]
            .iter()
            .map(|&(other, weight)| (standings[[other as usize, algorithm]], f64::from(weight)));
        let known =
            near.filter(|(standing, _)| !standing.is_nan()).chain([(overall[algorithm], OVERALL_WEIGHT)]);
        let (sum, total) = known
            .fold((0.0, 0.0), |(sum, total), (standing, weight)| (sum + weight * standing, total + weight));
        sum / total
    });
    let level = |row: usize| mean_of_known((&losses.row(row) - &expected.row(row) * spreads[row]).view());
    let levels = (0..rows).map(level).collect_vec();
    Observations::from_fn(rows, algorithms, |row, algorithm| {
        if runs.is_settled(row, algorithm, None) {
            return Either::Left(runs.of(row, algorithm));
        }
        Either::Right([Observed::Solved(levels[row] + spreads[row] * expected[[row, algorithm]])].into_iter())
    })
}

/// Zero if all are NaN.
fn mean_of_known(values: ArrayView1<f64>) -> f64 {
    let known = values.iter().filter(|value| !value.is_nan());
    known.clone().sum::<f64>() / known.count().max(1) as f64
}
