//! Playing a policy with real feature extraction and real solvers.

mod guard;
mod lane;
mod supply;
mod world;

use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use solvefolio_sat::Answer;
use solvefolio_scenario::names::listed;
use solvefolio_scenario::{Decision, FeatureSchema, Observation, Policy, Resources, drive};

use crate::{Clock, Error, Instance, Measured, Outcome, Portfolio, Solver};
pub use guard::Guard;
use supply::Supply;
use world::Live;

/// The terms of one play.
#[derive(Clone, Copy, Debug)]
pub struct Session<'a> {
    /// When the time began to run.
    pub start: Instant,
    /// Seconds for everything. With none, the policy plans as in training, and its last run has no limit.
    pub timeout: Option<f64>,
    /// The cutoff that the policy was trained with; none if it chooses by quality.
    pub trained_cutoff: Option<f64>,
    /// The time that `timeout` and all budgets are in.
    pub clock: Clock,
    /// How many solvers may run at once.
    pub cores: usize,
    /// Resident bytes for each run.
    pub memory: Option<u64>,
    /// The seed of each run.
    pub seed: u64,
    /// Where to write the DRAT proof of an UNSAT answer.
    pub proof: Option<&'a Path>,
    /// Whether the user vouches that our features are those that the policy was trained on.
    pub same_features: bool,
}

/// One run of a play.
#[derive(Clone, Debug)]
pub struct Tried {
    /// The algorithm's index.
    pub algorithm: usize,
    /// The seconds that it was given, if they were limited.
    pub budget: Option<f64>,
    /// What came of it.
    pub outcome: Outcome,
}

/// All that a play saw.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// One value per feature of the schema; NaN where it is missing or was not asked for.
    pub features: Vec<f64>,
    /// The feature steps that were computed.
    pub steps: Vec<Measured>,
    /// The runs, core by core within each decision.
    pub runs: Vec<Tried>,
    /// The index in `runs` of the one whose result counts.
    pub winner: Option<usize>,
    /// The checked answer to a SAT instance, from the winner or from the last feature step.
    pub answer: Answer,
    /// The time taken, on the session's clock.
    pub seconds: f64,
}

/// A model's algorithms and features, bound to commands on this machine.
#[derive(Clone, Debug)]
pub struct Player<'a> {
    portfolio: &'a Portfolio,
    /// One per algorithm; none if it cannot take part.
    solvers: Vec<Option<Solver>>,
    schema: &'a FeatureSchema,
    supply: Supply<'a>,
    session: Session<'a>,
}

impl<'a> Player<'a> {
    /// Fails if none of `algorithms` can be run, or if the `steps` that a policy may ask for cannot be computed.
    pub fn new(
        portfolio: &'a Portfolio,
        algorithms: &[String],
        schema: &'a FeatureSchema,
        steps: &[usize],
        session: Session<'a>,
    ) -> Result<Self, Error> {
        let supply = Supply::new(portfolio, schema, steps, session.same_features)?;
        let installed = algorithms.iter().map(|name| portfolio.find(name)).collect_vec();
        let usable = |solver: &Solver| session.proof.is_none() || solver.writes_proofs();
        let solvers = installed.iter().map(|solver| solver.clone().filter(usable)).collect_vec();
        if solvers.iter().all(Option::is_none) {
            let why = match installed.iter().all(Option::is_none) {
                true => "is installed; give a portfolio that says how to run them",
                false => "is installed and can write a proof",
            };
            return Err(Error::Unusable(format!(
                "none of the model's solvers ({}) {why}",
                listed(algorithms)
            )));
        }
        if session.trained_cutoff.is_none() != portfolio.domain.maximizes().is_some() {
            return Err(Error::Unusable(
                "of the model and the portfolio, one goes by runtime and one by quality".into(),
            ));
        }
        Ok(Self { portfolio, solvers, schema, supply, session })
    }

    /// For each algorithm, whether it can take part.
    pub fn available(&self) -> Vec<bool> {
        self.solvers.iter().map(Option::is_some).collect()
    }

    /// Follows `policy` until the instance is solved, the time is up or every solver has broken down.
    pub fn play(&self, policy: &dyn Policy, instance: &Instance) -> Result<Record, Error> {
        let Session { timeout, trained_cutoff, cores, .. } = self.session;
        let mut live = Live::new(self, instance)?;
        let cutoff = trained_cutoff.map(|trained| timeout.unwrap_or(trained));
        let plan =
            drive(policy, self.schema, Resources { cutoff, cores, available: live.available() }, &mut live);
        if !live.is_over() {
            let favourite = plan.main_choice(cutoff);
            let incomplete = |algorithm: usize| {
                self.solvers[algorithm].as_ref().is_some_and(|solver| !solver.is_complete())
            };
            let order = (0..self.solvers.len())
                .sorted_by_key(|&algorithm| (incomplete(algorithm), Some(algorithm) != favourite));
            let resources = Resources { cutoff: None, cores, available: live.available() };
            drive(&InTurn(order.collect()), self.schema, resources, &mut live);
        }
        live.finish()
    }
}

/// Takes over when a policy has no more to say and time is left.
struct InTurn(Vec<usize>);

impl Policy for InTurn {
    fn decide(&self, seen: &Observation) -> Decision {
        seen.run_best(self.0.iter().copied())
    }
}
