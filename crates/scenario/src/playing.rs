//! The rules of scoring: what a plan's steps cost on recorded runs, and whether they solve the instance.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use crate::{Dataset, Observed, Plan, Step};

/// What a plan comes to under one combination of repetitions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Played {
    /// The combination's share; an instance's shares sum to 1.
    pub weight: f64,
    /// Its loss, if the runs that are unknown or capped fail.
    pub loss: f64,
    /// Its loss, if those succeed as soon as they can. It equals `loss` where nothing is left open.
    pub least: f64,
    /// Whether it is known to solve the instance.
    pub solved: bool,
}

/// What is assumed of a run that leaves its end open.
#[derive(Clone, Copy, PartialEq)]
enum Assumption {
    Fails,
    Succeeds,
}

impl Dataset {
    /// The mean loss of following `plan` on the instance in `row`, if the runs that are unknown or capped fail.
    pub fn play(&self, row: usize, plan: &Plan) -> f64 {
        self.bounds(row, plan)[1]
    }

    /// The least and the most that this mean loss can be.
    pub fn bounds(&self, row: usize, plan: &Plan) -> [f64; 2] {
        let add = |[least, most]: [f64; 2], played: Played| {
            [least + played.weight * played.least, most + played.weight * played.loss]
        };
        self.plays(row, plan).fold([0.0; 2], add)
    }

    /// Plays `plan` once for each combination of repetitions. The earliest finish of any core counts.
    pub fn plays(&self, row: usize, plan: &Plan) -> impl Iterator<Item = Played> {
        let slots = plan.cores.iter().flatten().filter_map(Step::slot);
        let counts = slots.map(move |slot| self.runs().of(row, slot.algorithm).len());
        parts(counts).map(move |(position, weight)| {
            let finish = |assumption| {
                let cores = plan.cores.iter();
                cores.filter_map(|steps| self.finish(row, steps, position, assumption)).reduce(f64::min)
            };
            let known = finish(Assumption::Fails);
            let loss = known.unwrap_or(self.extremes[1]);
            Played {
                weight,
                loss,
                least: finish(Assumption::Succeeds).unwrap_or(loss),
                solved: known.is_some(),
            }
        })
    }

    /// The `steps` that one core reaches under the repetitions at `position`, from 0 to 1. Each comes with the
    /// seconds that it takes, and whether it is known to solve the instance within the cutoff.
    pub fn trace(
        &self,
        row: usize,
        steps: &[Step],
        position: f64,
    ) -> impl Iterator<Item = (Step, f64, bool)> {
        self.trace_under(row, steps, position, Assumption::Fails)
    }

    /// The loss of one core, unless it fails.
    fn finish(&self, row: usize, steps: &[Step], position: f64, assumption: Assumption) -> Option<f64> {
        if self.objective.cutoff().is_none() {
            let slot = steps.iter().find_map(Step::slot)?;
            return self.result(self.runs().at(row, slot.algorithm, position), assumption);
        }
        let mut clock = 0.0;
        self.trace_under(row, steps, position, assumption).find_map(|(_, seconds, solved)| {
            clock += seconds;
            solved.then_some(clock)
        })
    }

    /// A run that does not solve the instance is charged its whole budget, even if it crashed.
    fn trace_under(
        &self,
        row: usize,
        steps: &[Step],
        position: f64,
        assumption: Assumption,
    ) -> impl Iterator<Item = (Step, f64, bool)> {
        let cutoff = self.objective.cutoff().unwrap_or(f64::INFINITY);
        steps.iter().scan(Some(0.0), move |clock, &step| {
            let start = clock.take()?;
            let (seconds, solves) = match step {
                Step::Features(step) => {
                    (self.instances.costs[[row, step]], self.instances.presolved[[row, step]])
                }
                Step::Run(slot) => {
                    let budget = slot.budget.unwrap_or(f64::INFINITY);
                    match self.result(self.runs().at(row, slot.algorithm, position), assumption) {
                        Some(runtime) if runtime <= budget => (runtime, true),
                        _ => (budget, false),
                    }
                }
            };
            let in_time = start + seconds <= cutoff;
            *clock = (in_time && !solves).then_some(start + seconds);
            Some((step, if in_time { seconds } else { cutoff - start }, solves && in_time))
        })
    }

    /// The runtime or the loss of a run with all the time, unless it fails.
    #[inline]
    fn result(&self, observed: Observed, assumption: Assumption) -> Option<f64> {
        let cutoff = self.objective.cutoff();
        match observed {
            Observed::Solved(loss) => Some(loss),
            _ if assumption == Assumption::Fails || !observed.is_open(cutoff) => None,
            _ if cutoff.is_none() => Some(self.extremes[0]),
            _ => Some(observed.value().next_up()),
        }
    }

    /// What [`Self::play`] gives for one algorithm alone, to the last bit.
    #[inline]
    pub(crate) fn mean_loss(&self, row: usize, algorithm: usize) -> f64 {
        let loss = |position| {
            self.result(self.runs().at(row, algorithm, position), Assumption::Fails)
                .unwrap_or(self.extremes[1])
        };
        match self.runs().of(row, algorithm).len() {
            0 | 1 => loss(0.0),
            count => parts([count]).fold(0.0, |sum, (position, weight)| sum + weight * loss(position)),
        }
    }
}

/// The middle and length of each part of the interval from 0 to 1 within which no algorithm changes its repetition.
/// Each algorithm's repetitions, of which there are `counts`, share the interval equally.
fn parts(counts: impl IntoIterator<Item = usize>) -> impl Iterator<Item = (f64, f64)> {
    let mut cuts: SmallVec<[f64; 16]> = smallvec![0.0, 1.0];
    for count in counts {
        cuts.extend((1..count).map(|cut| cut as f64 / count as f64));
    }
    cuts.sort_unstable_by(f64::total_cmp);
    cuts.into_iter().dedup().tuple_windows().map(|(low, high)| (low.midpoint(high), high - low))
}

#[cfg(test)]
mod tests {
    use crate::Observed::{Censored, Failed, Solved};
    use crate::*;

    const RUNTIME: Objective = Objective::Runtime { cutoff: 100.0, penalty: 10.0 };

    /// One instance, with these observations of each algorithm.
    fn instance(objective: Objective, runs: &[&[Observed]]) -> Dataset {
        let instances = Instances::new(&["i".into()], &FeatureTable::default());
        let algorithms = (0..runs.len()).map(|algorithm| algorithm.to_string()).collect();
        let runs = Observations::from_fn(1, runs.len(), |_, algorithm| runs[algorithm].iter().copied());
        Dataset::from_runs(instances, algorithms, objective, runs)
    }

    fn plan(slots: &[Slot]) -> Plan {
        Plan { cores: vec![slots.iter().copied().map(Step::Run).collect()] }
    }

    #[test]
    fn a_timeout_in_one_of_three_repetitions_costs_a_third_of_the_penalty() {
        let data = instance(RUNTIME, &[&[Solved(10.0), Censored(100.0), Solved(10.0)]]);
        let scores = Losses::against(&data, &[Plan::only(0)], &[0]).scores(&data);
        assert!((scores.score - 340.0).abs() < 1e-9 && (scores.solved.unwrap() - 2.0 / 3.0).abs() < 1e-9);
        assert_eq!((scores.score, scores.sbs, scores.vbs), (data.loss[[0, 0]], scores.score, scores.score));
    }

    #[test]
    fn uneven_repetitions_share_the_interval() {
        let data =
            instance(RUNTIME, &[&[Solved(5.0), Solved(50.0)], &[Failed(1.0), Solved(20.0), Failed(1.0)]]);
        let expected = 5.0 / 2.0 + (10.0 + 20.0) / 6.0 + 1000.0 / 3.0;
        assert!((data.play(0, &plan(&[Slot::timed(0, 10.0), Slot::rest(1)])) - expected).abs() < 1e-9);
    }

    #[test]
    fn open_runs_give_bounds_only_where_a_plan_reaches_past_what_is_known() {
        let data = instance(RUNTIME, &[&[Censored(10.0)], &[], &[Solved(30.0)]]);
        let bounds = |first| data.bounds(0, &plan(&[first, Slot::rest(2)])).map(f64::round);
        assert_eq!(bounds(Slot::timed(0, 10.0)), [40.0, 40.0]);
        assert_eq!(bounds(Slot::timed(0, 80.0)), [10.0, 1000.0]);
        assert_eq!(bounds(Slot::timed(1, 5.0)), [0.0, 35.0]);
        assert_eq!(data.coverage(), Coverage { pairs: 3, unknown: 1, capped: 1 });
    }

    #[test]
    fn a_failure_is_worse_than_every_value() {
        let quality = Objective::Quality { maximize: true };
        let runs = [(Status::Ok, 0.9), (Status::Timeout, 0.5), (Status::Crash, f64::NAN)]
            .map(|(status, value)| [quality.observe(status, value)]);
        let data = instance(quality, &[&runs[0], &runs[1], &runs[2]]);
        assert_eq!(data.loss.row(0).to_vec(), [-0.9, -0.5, -0.5 + (0.9 - 0.5)]);
        assert!(data.with_algorithms(&[0, 2]).loss[[0, 1]] > -0.9);
    }
}
