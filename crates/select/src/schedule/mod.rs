//! Schedules that minimise the expected PAR under a belief about the algorithms' runtimes.

mod belief;
mod featureless;
mod runtimes;
mod search;
#[cfg(test)]
mod tests;

use itertools::iproduct;
use ndarray::Axis;
use solvefolio_scenario::{Dataset, Decision, Observation, Schedule};

pub use self::belief::Belief;
pub use self::featureless::Featureless;
pub use self::runtimes::{Runtimes, Weighted, cells, most_draws, thin, uniform};
pub use self::search::SHARES;

/// The blur of runtimes that stand for those of a similar instance.
pub const BLUR: f64 = 0.7;
/// An instance's schedule is searched on about this many training instances.
pub const BELIEF_ROWS: usize = 400;
/// The blur of schedules that are learned from all training instances at once.
pub const STATIC_BLUR: f64 = 0.3;

/// The most that `--presolve` spends, as a share of the cutoff.
const PRESOLVE_SHARE: f64 = 0.05;

/// A short schedule to put before any selector. It is judged as if the default features and then the
/// single best algorithm came after it.
pub fn presolver(data: &Dataset) -> Schedule {
    let costs =
        data.instances.costs.select(Axis(1), &data.instances.schema.default_steps()).sum_axis(Axis(1));
    let single_best = data.single_best(0..data.len());
    let after = |row, position| Some(costs[row] + data.runs().at(row, single_best, position).solution()?);
    presolver_before(data, after, PRESOLVE_SHARE)
}

/// The schedule of at most `share` of the cutoff that does best before a selector. `after` gives that selector's
/// time in a row, under the repetitions at a position, unless it fails.
pub fn presolver_before(data: &Dataset, after: impl Fn(usize, f64) -> Option<f64>, share: f64) -> Schedule {
    let Some(cutoff) = data.objective.cutoff() else { return Schedule::new() };
    let algorithms = data.algorithms.len();
    let runtimes = iproduct!(0..data.len(), runtimes::positions(data)).flat_map(|(row, position)| {
        let own = (0..algorithms).map(move |algorithm| data.runs().at(row, algorithm, position).solution());
        own.chain([after(row, position).filter(|&seconds| seconds <= cutoff)])
    });
    let runtimes = Runtimes::new(runtimes, algorithms + 1, data.objective, STATIC_BLUR);
    let belief = Belief::new(&runtimes, &runtimes.prior(), cutoff);
    belief.best_before(algorithms, share)
}

/// Runs `presolver` on the first core, if nothing has been tried yet.
pub fn before_features(presolver: &Schedule, seen: &Observation) -> Option<Decision> {
    // Under a shorter time limit than it was made for, it must not take most of the time.
    let mut spare = seen.remaining()? / 4.0;
    let fitting = presolver.iter().filter(|slot| seen.available()[slot.algorithm]).take_while(|slot| {
        spare -= slot.budget.unwrap_or(f64::INFINITY);
        spare >= 0.0
    });
    let schedule: Schedule = fitting.copied().collect();
    (seen.failed().is_empty() && !schedule.is_empty()).then(|| Decision::Run(vec![schedule]))
}

/// Lets the last run of `schedule` have whatever time is left.
pub fn open_ended(mut schedule: Schedule) -> Schedule {
    schedule.last_mut().into_iter().for_each(|last| last.budget = None);
    schedule
}
