//! The built-in model, and how far it is trusted.

use solvefolio_scenario::{Decision, Observation, Policy, Schedule, Slot, names};
use solvefolio_select::Model;

use crate::jobs::JobError;

/// Made by `cargo xtask builtin-model`.
const MODEL: &[u8] = include_bytes!("builtin.model");
/// The strongest general solver.
const ANCHOR: &str = "builtin-cadical";
/// The anchor runs first, for about five times what the features will cost: so many seconds, and more per literal.
const HEAD_START: f64 = 0.05;
const HEAD_START_PER_LITERAL: f64 = 2e-6;
/// Beyond this the features would add much to the anchor's memory.
const MOST_LITERALS: usize = 10_000_000;
/// The least and the most of the time that other solvers may get.
const TRUST: [f64; 2] = [0.1, 0.9];
/// For less than this share of the time, starting other solvers does not pay.
const LEAST_SHARE: f64 = 0.04;
/// With this share of its features outside their range in training, a formula is wholly unfamiliar.
const UNFAMILIAR: f64 = 0.3;
/// Trust falls with this power of the limit over the training cutoff: by 30% for ten times the time.
const DECAY: f64 = 0.15;
/// Seconds of the first round in which the anchor and the others take turns. Each later one is twice as long.
const FIRST_ROUND: f64 = 0.25;

/// Follows a model as far as it deserves trust, and gives all other time to the strongest general solver.
///
/// The two take turns, so with suspended runs the anchor has had its share at the end of every round. With several
/// cores it gets one of its own, and the model the others.
pub struct BuiltinPolicy<'a> {
    model: &'a Model,
    anchor: usize,
    literals: usize,
}

impl<'a> BuiltinPolicy<'a> {
    /// The seconds that are planned for if there is no timeout.
    pub const HORIZON: f64 = 600.0;

    /// The model that `solve` uses if it is given none.
    pub fn model() -> Result<Model, JobError> {
        Ok(Model::from_bytes(MODEL)?)
    }

    /// For a formula of so many `literals`. The model must know `builtin-cadical`.
    pub fn new(model: &'a Model, literals: usize) -> Result<Self, JobError> {
        let anchor = names::position("solver", ANCHOR, model.algorithms.iter().map(String::as_str))?;
        Ok(Self { model, anchor, literals })
    }

    fn begin(&self, seen: &Observation, left: f64) -> Decision {
        let head_start = HEAD_START + HEAD_START_PER_LITERAL * self.literals as f64;
        let mut schedules = vec![Schedule::new(); seen.cores()];
        let is_worth_features = self.literals <= MOST_LITERALS && head_start < left / 2.0;
        schedules[0].push(match seen.cores() {
            1 if is_worth_features => Slot::timed(self.anchor, head_start),
            _ => Slot::rest(self.anchor),
        });
        Decision::Run(schedules)
    }

    /// The share of the time that other solvers may get: less on an unfamiliar formula, and under a long limit.
    fn trust(&self, seen: &Observation, left: f64) -> f64 {
        let familiarity = 1.0 - self.model.strangeness(seen.features()) / UNFAMILIAR;
        let known = self.model.objective.cutoff().map_or(1.0, |cutoff| (cutoff / left).min(1.0));
        (TRUST[1] * familiarity * known.powf(DECAY)).max(TRUST[0])
    }

    /// The runs of `wanted` that are not the anchor's, and their share of the time that is `left`.
    ///
    /// A plan puts its longest run last, since in training a run that is stopped is lost. Here it is only suspended,
    /// so the anchor can have its part from the start.
    fn without_anchor(&self, wanted: &[Slot], left: f64) -> (Schedule, f64) {
        let mut others = Schedule::new();
        let mut spare = left;
        let mut share = 0.0;
        for slot in wanted {
            let seconds = slot.budget.unwrap_or(spare).min(spare);
            spare -= seconds;
            if slot.algorithm != self.anchor && seconds > 0.0 {
                others.push(Slot::timed(slot.algorithm, seconds));
                share += seconds / left;
            }
        }
        if share < LEAST_SHARE { (Schedule::new(), 0.0) } else { (others, share) }
    }

    /// Follows `wanted` in a share `trust` of each round, and the anchor in the rest of it.
    fn in_turns(&self, wanted: &[Slot], trust: f64, mut left: f64) -> Schedule {
        let mut wanted = wanted.iter().map(|slot| (slot.algorithm, slot.budget.unwrap_or(f64::INFINITY)));
        let mut current = wanted.next();
        let mut schedule = Schedule::new();
        let mut round = FIRST_ROUND;
        while left > 0.0 {
            // The last round takes what would be too little for another.
            let length = if left < 2.0 * round { left } else { round };
            let mut turn = trust * length;
            while turn > 0.0
                && let Some((algorithm, needed)) = current
            {
                extend(&mut schedule, algorithm, needed.min(turn));
                current = if needed > turn { Some((algorithm, needed - turn)) } else { wanted.next() };
                turn -= needed.min(turn);
            }
            extend(&mut schedule, self.anchor, (1.0 - trust) * length + turn);
            left -= length;
            round *= 2.0;
        }
        schedule.pop();
        schedule.push(Slot::rest(self.anchor));
        schedule
    }
}

/// Adds a run to `schedule`, or lengthens the last if it is of the same algorithm.
fn extend(schedule: &mut Schedule, algorithm: usize, seconds: f64) {
    let earlier = schedule.pop_if(|last| last.algorithm == algorithm).and_then(|last| last.budget);
    schedule.push(Slot::timed(algorithm, earlier.unwrap_or(0.0) + seconds));
}

impl Policy for BuiltinPolicy<'_> {
    fn decide(&self, seen: &Observation) -> Decision {
        let Some(left) = seen.remaining().filter(|_| seen.available()[self.anchor]) else {
            return self.model.decide(seen);
        };
        if seen.failed().is_empty() {
            return self.begin(seen, left);
        }
        match self.model.decide(seen) {
            Decision::Run(wanted) => {
                let (others, share) = self.without_anchor(&wanted.concat(), left);
                Decision::Run(vec![self.in_turns(&others, share * self.trust(seen, left), left)])
            }
            other => other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_anchors_part_of_a_plan_is_taken_out() {
        let model = BuiltinPolicy::model().unwrap();
        let policy = BuiltinPolicy { model: &model, anchor: 0, literals: 0 };
        let wanted = [Slot::timed(1, 2.0), Slot::timed(0, 4.0), Slot::rest(2)];
        assert_eq!(
            policy.without_anchor(&wanted, 8.0),
            (vec![Slot::timed(1, 2.0), Slot::timed(2, 2.0)], 0.5)
        );
        assert_eq!(policy.without_anchor(&[Slot::timed(0, 7.9), Slot::rest(2)], 8.0), (Vec::new(), 0.0));
    }

    #[test]
    fn the_anchor_has_its_share_of_every_round_and_the_last_word() {
        let model = BuiltinPolicy::model().unwrap();
        let policy = BuiltinPolicy { model: &model, anchor: 0, literals: 0 };
        let turns = policy.in_turns(&[Slot::timed(1, 0.25), Slot::rest(2)], 0.5, 2.0);
        let expected = [(1, 0.125), (0, 0.125), (1, 0.125), (2, 0.125), (0, 0.25), (2, 0.625)];
        assert_eq!(turns[..6], expected.map(|(algorithm, seconds)| Slot::timed(algorithm, seconds)));
        assert_eq!(turns[6..], [Slot::rest(0)]);
        assert_eq!(policy.in_turns(&[Slot::rest(0)], 0.5, 100.0), [Slot::rest(0)]);
    }
}
