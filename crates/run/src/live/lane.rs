//! Following one schedule on one core.

use std::path::PathBuf;

use solvefolio_sat::Answer;
use solvefolio_scenario::{Schedule, Status};

use super::{Player, Tried};
use crate::{Attempt, Domain, Instance, Outcome, Stop};

/// One core's part in a decision.
pub struct Core<'a> {
    pub player: &'a Player<'a>,
    pub instance: &'a Instance,
    /// Raised by the first core that solves the instance.
    pub stop: &'a Stop,
    pub proof: Option<PathBuf>,
    /// The session's clock at the decision.
    pub began: f64,
    /// The most seconds for an incomplete solver.
    pub patience: Option<f64>,
}

/// What one core did. Only its last run can have succeeded.
#[derive(Default)]
pub struct Lane {
    pub runs: Vec<Tried>,
    pub broken: Vec<usize>,
    pub seconds: f64,
}

impl Core<'_> {
    pub fn follow(&self, schedule: &Schedule) -> Lane {
        let Player { solvers, session, .. } = self.player;
        let mut lane = Lane::default();
        for slot in schedule {
            let Some(solver) = &solvers[slot.algorithm] else { continue };
            let now = session.clock.pick(self.began + lane.seconds, session.start.elapsed().as_secs_f64());
            let patience = self.patience.filter(|_| !solver.is_complete());
            let budget = [slot.budget, session.timeout.map(|timeout| timeout - now), patience]
                .into_iter()
                .flatten()
                .reduce(f64::min);
            if self.stop.is_raised()
                || budget.is_some_and(|budget| budget <= 0.0)
                || lane.broken.contains(&slot.algorithm)
            {
                continue;
            }
            let outcome = self.run(solver, budget);
            let (status, seconds) = (outcome.status, session.clock.pick(outcome.cpu, outcome.wall));
            lane.seconds +=
                if status == Status::Timeout { seconds.max(budget.unwrap_or(0.0)) } else { seconds };
            lane.runs.push(Tried { algorithm: slot.algorithm, budget, outcome });
            match status {
                // By quality, the other cores may still do better.
                Status::Ok if session.trained_cutoff.is_none() => break,
                Status::Ok => self.stop.raise(),
                Status::Timeout if budget != patience => {}
                Status::Unknown => {}
                _ => lane.broken.push(slot.algorithm),
            }
        }
        lane
    }

    fn run(&self, solver: &crate::Solver, budget: Option<f64>) -> Outcome {
        let Player { portfolio, session, .. } = self.player;
        // An earlier run's half-written proof must not pass for this one's.
        self.proof.iter().for_each(|proof| _ = std::fs::remove_file(proof));
        let attempt = Attempt {
            limits: session.clock.limits(budget, session.memory),
            seed: session.seed,
            proof: self.proof.as_deref(),
            stop: Some(self.stop),
            keep_output: portfolio.domain != Domain::Sat,
            ..Attempt::default()
        };
        let outcome =
            portfolio.run(solver, self.instance, &attempt).unwrap_or_else(|error| Outcome::unstarted(&error));
        if matches!(outcome.answer, Answer::Unsatisfiable)
            && self.proof.as_ref().is_some_and(|proof| !proof.is_file())
        {
            return Outcome {
                status: Status::Other,
                answer: Answer::Unknown,
                remark: "wrote no proof".into(),
                ..outcome
            };
        }
        outcome
    }
}
