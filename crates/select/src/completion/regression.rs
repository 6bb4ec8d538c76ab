//! What each signal is worth: a Poisson regression of the successes in each span, as in Cox's proportional hazards.

use std::array::from_fn;

use rayon::prelude::*;

use super::hazard::{PerSpan, SPANS, Tally};
use super::record::Tallies;
use super::signals::{SIGNALS, Signals, USUAL_WORTH};
use crate::schedule::Weighted;

/// Rounds of fitting the signals' worth and the algorithms' baselines in turn.
const ROUNDS: usize = 5;
/// The precision of the prior around [`USUAL_WORTH`].
const FIRMNESS: f32 = 20.0;
/// Newton's method overshoots on an exponential, so no worth moves further than this in a round.
const LONGEST_STEP: f32 = 0.7;

pub type Worth = [f32; SIGNALS];

/// One span that one run reached.
struct SpanAtRisk {
    signals: [f32; SIGNALS],
    algorithm: usize,
    span: usize,
    successes: f32,
    exposure: f32,
}

/// The factor on an algorithm's baseline hazard, given the signals of one span.
#[inline]
pub fn ease(worth: &Worth, signal: impl Fn(usize) -> f32) -> f32 {
    libm::expf((0..SIGNALS).map(|index| worth[index] * signal(index)).sum::<f32>().clamp(-20.0, 6.0))
}

pub fn fit(record: &Tallies, signals: &Signals, similar: &[Weighted]) -> Worth {
    let of_row = |row: usize| trials(record, row, &signals.of_row(row, &similar[row]));
    let trials: Vec<SpanAtRisk> = record.sample().into_par_iter().flat_map_iter(of_row).collect();
    let mut worth = USUAL_WORTH;
    for _ in 0..ROUNDS {
        let exposures: Vec<f32> =
            trials.iter().map(|trial| trial.exposure * ease(&worth, |index| trial.signals[index])).collect();
        let mut totals = vec![Tally::default(); record.algorithms()];
        for (trial, exposure) in trials.iter().zip(&exposures) {
            totals[trial.algorithm].successes[trial.span] += trial.successes;
            totals[trial.algorithm].exposure[trial.span] += exposure;
        }
        let baselines = record.baselines(&totals);

        let mut gradient: Worth = from_fn(|index| FIRMNESS * (USUAL_WORTH[index] - worth[index]));
        let mut curvature: [Worth; SIGNALS] = from_fn(|a| from_fn(|b| if a == b { FIRMNESS } else { 0.0 }));
        for (trial, exposure) in trials.iter().zip(&exposures) {
            let expected = exposure * baselines[trial.algorithm][trial.span];
            add_scaled(&mut gradient, trial.successes - expected, &trial.signals);
            for (row, signal) in curvature.iter_mut().zip(trial.signals) {
                add_scaled(row, expected * signal, &trial.signals);
            }
        }
        let step = solve(&curvature, &gradient);
        let length = step.iter().fold(LONGEST_STEP, |length, part| length.max(part.abs()));
        add_scaled(&mut worth, LONGEST_STEP / length, &step);
    }
    worth
}

fn trials(record: &Tallies, row: usize, signals: &[[PerSpan; SIGNALS]]) -> Vec<SpanAtRisk> {
    let weight = record.weights[row];
    let mut trials = Vec::new();
    for (algorithm, (tally, signals)) in record.row(row).iter().zip(signals).enumerate() {
        trials.extend((0..SPANS).take_while(|&span| tally.exposure[span] > 0.0).map(|span| SpanAtRisk {
            signals: signals.map(|signal| signal[span]),
            algorithm,
            span,
            successes: weight * tally.successes[span],
            exposure: weight * tally.exposure[span],
        }));
    }
    trials
}

#[inline]
fn add_scaled(sum: &mut Worth, factor: f32, other: &Worth) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
}

/// Gauss–Seidel iteration, which converges since the prior makes the matrix positive definite.
fn solve(matrix: &[Worth; SIGNALS], target: &Worth) -> Worth {
    let mut solution = [0.0; SIGNALS];
    for index in (0..SIGNALS).cycle().take(200 * SIGNALS) {
        let reached: f32 = matrix[index].iter().zip(&solution).map(|(entry, value)| entry * value).sum();
        solution[index] += (target[index] - reached) / matrix[index][index];
    }
    solution
}
