//! Bounding what a policy can lose against one trusted solver.

use solvefolio_scenario::{Decision, Observation, Policy, Schedule, Slot};

/// A run that is shorter than this would barely start.
const SHORTEST_RUN: f64 = 0.005;

/// Follows a policy for a while, and then leaves all time to the anchor.
///
/// On any instance, however unlike the policy's training, this takes at most `allowance` seconds more than the
/// anchor alone, or the head start and the features if those take longer.
pub struct Guard<'a> {
    /// What is followed.
    pub policy: &'a dyn Policy,
    /// The trusted algorithm.
    pub anchor: usize,
    /// Seconds for the anchor before all else, so that easy instances pay for no feature.
    pub head_start: f64,
    /// Seconds from the start, after which the anchor takes over.
    pub allowance: f64,
}

impl Policy for Guard<'_> {
    fn decide(&self, seen: &Observation) -> Decision {
        if !seen.available()[self.anchor] {
            return self.policy.decide(seen);
        }
        let left = self.allowance - seen.elapsed();
        let others = (0..seen.available().len()).filter(|&algorithm| algorithm != self.anchor);
        let take_over = || seen.run_best([self.anchor].into_iter().chain(others));
        if left < SHORTEST_RUN {
            return take_over();
        } else if seen.failed().is_empty() {
            return Decision::Run(vec![self.within(left, vec![Slot::timed(self.anchor, self.head_start)])]);
        }
        match self.policy.decide(seen) {
            Decision::Run(schedules) if seen.cores() > 1 => {
                Decision::Run(self.beside(schedules, seen.cores()))
            }
            Decision::Run(mut schedules) if schedules.iter().any(|schedule| !schedule.is_empty()) => {
                Decision::Run(vec![self.within(left, schedules.swap_remove(0))])
            }
            Decision::Compute(steps) => Decision::Compute(steps),
            _ => take_over(),
        }
    }
}

impl Guard<'_> {
    /// The first `left` seconds of `schedule`. The anchor is not cut off only to begin again.
    fn within(&self, mut left: f64, schedule: Schedule) -> Schedule {
        let mut kept = Schedule::new();
        for Slot { algorithm, budget, .. } in schedule {
            let seconds = budget.unwrap_or(left).min(left);
            left -= seconds;
            let last = left < SHORTEST_RUN;
            kept.push(if last && algorithm == self.anchor {
                Slot::rest(algorithm)
            } else {
                Slot::timed(algorithm, seconds)
            });
            if last {
                break;
            }
        }
        kept
    }

    /// One core for the anchor alone, and the others for what else the policy wants.
    fn beside(&self, mut schedules: Vec<Schedule>, cores: usize) -> Vec<Schedule> {
        // The core that the policy meant for the anchor is the one to give up.
        schedules.sort_by_key(|schedule| schedule.last().is_some_and(|slot| slot.algorithm == self.anchor));
        schedules.iter_mut().for_each(|schedule| schedule.retain(|slot| slot.algorithm != self.anchor));
        let others = schedules.into_iter().filter(|schedule| !schedule.is_empty());
        [vec![Slot::rest(self.anchor)]].into_iter().chain(others).take(cores).collect()
    }
}

#[cfg(test)]
mod tests {
    use solvefolio_scenario::{FeatureTable, Instances, Resources, Step};

    use super::*;

    struct Always(Vec<Schedule>);

    impl Policy for Always {
        fn decide(&self, _: &Observation) -> Decision {
            Decision::Run(self.0.clone())
        }
    }

    /// The runs on each core, with algorithm 0 as the anchor.
    fn plan(wanted: &[&[Slot]], allowance: f64) -> Vec<Vec<Slot>> {
        let policy = Always(wanted.iter().map(|&schedule| schedule.into()).collect());
        let guard = Guard { policy: &policy, anchor: 0, head_start: 0.5, allowance };
        let instances = Instances::new(&["i".into()], &FeatureTable::default());
        let plan = instances.plan(0, &guard, Resources::new(3, Some(5000.0), wanted.len()));
        plan.cores.iter().map(|steps| steps.iter().filter_map(Step::slot).collect()).collect()
    }

    #[test]
    fn the_anchor_gets_all_time_beyond_the_allowance() {
        let (head, anchor) = (Slot::timed(0, 0.5), Slot::rest(0));
        let short = Slot::timed(2, 1.0);
        assert_eq!(plan(&[&[short, Slot::rest(1)]], 2.0), [[head, short, Slot::timed(1, 0.5), anchor]]);
        assert_eq!(plan(&[&[Slot::timed(0, 9.0), Slot::rest(1)]], 2.0), [[head, anchor]]);
        assert_eq!(plan(&[&[Slot::rest(1)]], 0.4), [[anchor]]);
        assert_eq!(plan(&[&[Slot::rest(1)]], 0.0), [[anchor]]);
        assert_eq!(plan(&[&[]], 2.0), [[head, anchor]]);
    }

    #[test]
    fn with_more_cores_one_is_the_anchors() {
        let planned = plan(&[&[Slot::timed(2, 1.0), Slot::rest(0)], &[Slot::rest(1)]], 2.0);
        assert_eq!(planned, [vec![Slot::timed(0, 0.5), Slot::rest(0)], vec![Slot::rest(1)]]);
    }
}
