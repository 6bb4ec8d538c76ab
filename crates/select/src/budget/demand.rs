//! How much plans would need each algorithm on each instance.

use itertools::Itertools;
use ndarray::{Array1, Array2, Axis};
use rand::Rng as _;
use rand_distr::{Exp1, StandardNormal};
use solvefolio_learn::Rng;
use solvefolio_scenario::{Dataset, Observed};

use crate::completion::RuntimeModel;
use crate::completion::hazard::{SPANS, spans_at, success};
use crate::schedule::Weighted;

/// So many whole tables are drawn from the model, and planned for.
const DRAWS: usize = 5;
/// The factor on the hazards in those tables, since a plan seeks out the runs of which the model is too hopeful.
const HOPE: f32 = 0.35;
/// The spread of the logarithm of a factor on each algorithm's hazards, drawn anew for each table.
const DOUBT: f32 = 0.7;
/// A success at the cutoff is worth this much less than one at once, since a schedule has less room for it.
const SLOWNESS: f32 = 0.8;
/// A plan is taken to use so many algorithms, each needed less than the one before it by this factor.
const PICKS: usize = 5;
const DECAY: f32 = 0.7;
/// The weight of an instance in its own plan, beside that of similar ones, which sums to 1.
const OWN_WEIGHT: f32 = 0.05;
/// The share of an algorithm's use that is taken from all instances.
const OVERALL_SHARE: f32 = 0.33;
/// The use that all algorithms share evenly, so that none is given up for good.
const LEAST_USE: f32 = 0.05;
/// The same for algorithms that have had no long run. It halves after so many, and a run of this share of the cutoff
/// counts as one.
const CURIOSITY: f32 = 12.0;
const FEW_RUNS: f32 = 3.0;
const LONG_RUN: f64 = 0.15;
/// The need for a run where other algorithms are sure to succeed. It buys the quick runs that tell which is best alone.
const LEAST_NEED: f32 = 0.035;
/// The spread of the logarithm of a random factor on each demand, which keeps a round from being all of one kind.
const JITTER: f32 = 0.75;

/// For each instance and algorithm: how likely plans are to use the algorithm there, and to have no other that succeeds.
pub fn of(known: &Dataset, model: &RuntimeModel, rng: &mut Rng) -> Array2<f32> {
    let shape = known.runs().dim();
    let mut usage = Array2::<f32>::zeros(shape);
    let mut mean_merits = Array2::<f32>::zeros(shape);
    for _ in 0..DRAWS {
        let merits = draw_merits(known, model, rng);
        for (row, mut usage) in usage.rows_mut().into_iter().enumerate() {
            let like = [&model.similar[row][..], &[(row as u32, OWN_WEIGHT)]].concat();
            for (rank, algorithm) in cover(&merits, &like).into_iter().enumerate() {
                usage[algorithm] += DECAY.powi(rank as i32) / DRAWS as f32;
            }
        }
        mean_merits.scaled_add(1.0 / DRAWS as f32, &merits);
    }

    let everywhere =
        usage.sum_axis(Axis(0)) * (OVERALL_SHARE / shape.0 as f32) + least_use(known, model.cutoff);
    let mut demand = Array2::zeros(shape);
    for (row, mut demand) in demand.rows_mut().into_iter().enumerate() {
        let mut near = usage.row(row).to_owned();
        model.similar[row]
            .iter()
            .for_each(|&(other, weight)| near.scaled_add(weight, &usage.row(other as usize)));
        let used = near * ((1.0 - OVERALL_SHARE) / 2.0) + &everywhere;
        let misses: Array1<f32> = 1.0 - used.mapv(|used| used.min(0.9)) * mean_merits.row(row);
        // Squared, to favour the instances that plans would fail on: those decide the score.
        demand.assign(&(used * ((misses.product() / misses).powi(2) + LEAST_NEED)));
    }
    demand.mapv(|demand| demand * libm::expf(JITTER * rng.sample::<f32, _>(StandardNormal)))
}

/// The use that each algorithm is granted whatever the plans. Without it, the first to succeed would get all the time.
fn least_use(known: &Dataset, cutoff: f64) -> Array1<f32> {
    let algorithms = known.algorithms.len();
    let least = |algorithm| {
        let length =
            |row| (known.runs().at(row, algorithm, 0.0).value() / cutoff / LONG_RUN).min(1.0).powi(2) as f32;
        let long_runs: f32 = (0..known.len()).map(length).sum();
        (LEAST_USE + CURIOSITY * FEW_RUNS / (FEW_RUNS + long_runs)) / algorithms as f32
    };
    (0..algorithms).map(least).collect()
}

/// One draw of what each run is worth to a plan: from 1 for a success at once to 0 for a failure.
fn draw_merits(known: &Dataset, model: &RuntimeModel, rng: &mut Rng) -> Array2<f32> {
    let algorithms = known.algorithms.len();
    let hopes = (0..algorithms)
        .map(|_| HOPE * libm::expf(DOUBT * rng.sample::<f32, _>(StandardNormal)))
        .collect_vec();
    Array2::from_shape_fn(known.runs().dim(), |(row, algorithm)| {
        let time = match known.runs().at(row, algorithm, 0.0) {
            Observed::Solved(seconds) => Some(spans_at(seconds / model.cutoff)),
            Observed::Censored(seconds) => success(
                &model.hazards[row * algorithms + algorithm],
                spans_at(seconds / model.cutoff),
                rng.sample::<f32, _>(Exp1) / hopes[algorithm],
            ),
            Observed::Failed(_) => None,
        };
        time.map_or(0.0, |spans| 1.0 - SLOWNESS * libm::expf((spans - SPANS as f32) / 2.0))
    })
}

/// A few algorithms, each of which adds the most merit on these `rows` to those before it. It stands in for the
/// search of a schedule, which would take a hundred times as long.
fn cover(merits: &Array2<f32>, rows: &Weighted) -> Vec<usize> {
    let of_row = |row: u32| merits.row(row as usize).to_slice().expect("stored by row");
    let mut reached = vec![0.0; rows.len()];
    let mut picks = Vec::new();
    while picks.len() < PICKS {
        let mut gains = vec![0f32; merits.ncols()];
        for (&(row, weight), reached) in rows.iter().zip(&reached) {
            gains
                .iter_mut()
                .zip(of_row(row))
                .for_each(|(gain, merit)| *gain += weight * (merit - reached).max(0.0));
        }
        let best = gains.iter().position_max_by(|a, b| a.total_cmp(b));
        let Some(best) = best.filter(|&best| gains[best] > 0.0) else { break };
        rows.iter()
            .zip(&mut reached)
            .for_each(|(&(row, _), reached)| *reached = of_row(row)[best].max(*reached));
        picks.push(best);
    }
    picks
}
