//! A policy's algorithms and features, bound to commands on this machine, and one run of such a command.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::time::Instant;

use cpu_time::ThreadTime;
use itertools::Itertools;
use solvefolio_sat::{Answer, BadProof, check_drat};
use solvefolio_scenario::names::listed;
use solvefolio_scenario::{Distrust, FeatureSchema, Policy, Resources};

use super::session::Session;
use super::supply::Supply;
use crate::{Claim, Error, Instance, Judge, Outcome, Portfolio, RunSetup, Solver};

/// No policy has seen what local search does past the training cutoff, and on an unsatisfiable formula it would use
/// up any time. So a run of it gets that cutoff, or this share of a longer timeout.
const LOCAL_SEARCH_SHARE: f64 = 0.1;

/// A policy, with what it was trained on.
#[derive(Clone, Copy)]
pub struct Chooser<'a> {
    /// What is followed.
    pub policy: &'a dyn Policy,
    /// The algorithms that it indexes.
    pub algorithms: &'a [String],
    /// The features and steps that it indexes.
    pub schema: &'a FeatureSchema,
    /// The feature steps that it may ask for.
    pub steps: &'a [usize],
    /// The cutoff that it was trained with; none if it chooses by quality.
    pub cutoff: Option<f64>,
    /// The seconds that it plans for if there is no timeout; by default its cutoff.
    pub horizon: Option<f64>,
    /// The answers that do not count without a witness.
    pub distrust: &'a Distrust,
    /// The algorithms whose answers have seldom been compared with others'. One that cannot be checked counts only
    /// once a second solver agrees, or none has contradicted it in the time that is left.
    pub on_probation: &'a [usize],
}

/// A [`Chooser`] that is ready to play.
pub struct Player<'a> {
    pub(super) portfolio: &'a Portfolio,
    pub(super) chooser: Chooser<'a>,
    /// One per algorithm; none if it cannot take part.
    pub(super) solvers: Vec<Option<Solver>>,
    pub(super) supply: Supply<'a>,
    pub(super) judge: Judge,
    pub(super) session: Session,
}

impl<'a> Player<'a> {
    /// Fails if none of the algorithms can be run, or if the steps that the policy may ask for cannot be computed.
    pub fn new(portfolio: &'a Portfolio, chooser: Chooser<'a>, session: Session) -> Result<Self, Error> {
        let supply = Supply::new(portfolio, chooser.schema, chooser.steps, session.same_features)?;
        let mut solvers = chooser.algorithms.iter().map(|name| portfolio.find(name)).collect_vec();
        let lack = |what| {
            Error::Unusable(format!("none of the model's solvers ({}) {what}", listed(chooser.algorithms)))
        };
        if solvers.iter().all(Option::is_none) {
            return Err(lack("is installed; give a portfolio that says how to run them"));
        }
        if session.needs_proof() {
            if !solvers.iter().flatten().any(Solver::writes_proofs) {
                return Err(lack("is installed and can write a proof"));
            }
            // Local search is there to find models, which need no proof.
            for solver in &mut solvers {
                solver.take_if(|solver| solver.is_complete() && !solver.writes_proofs());
            }
        }
        if chooser.cutoff.is_none() != portfolio.domain.maximizes().is_some() {
            return Err(Error::Unusable(
                "of the model and the portfolio, one is scored by runtime and one by quality".into(),
            ));
        }
        let judge = portfolio.judge()?.distrusting(chooser.distrust.clone());
        Ok(Self { portfolio, chooser, solvers, supply, judge, session })
    }

    /// What the policy may spend. Replay under these gives the plan that live play follows.
    pub fn resources(&self) -> Resources {
        let Chooser { cutoff, horizon, .. } = self.chooser;
        let planned = cutoff.map(|trained| self.session.timeout.or(horizon).unwrap_or(trained));
        let cap = cutoff.zip(planned).map(|(trained, planned)| trained.max(LOCAL_SEARCH_SHARE * planned));
        let is_incomplete =
            |solver: &Option<Solver>| solver.as_ref().is_some_and(|solver| !solver.is_complete());
        Resources {
            cutoff: planned,
            cores: self.session.cores,
            available: self.solvers.iter().map(Option::is_some).collect(),
            caps: self.solvers.iter().map(|solver| cap.filter(|_| is_incomplete(solver))).collect(),
            unlimited: self.session.timeout.is_none(),
        }
    }

    /// Runs an algorithm, and holds its UNSAT to the proof that the session asks for.
    pub(super) fn run(&self, algorithm: usize, instance: &Instance, attempt: RunSetup) -> Outcome {
        let mut solver = self.solvers[algorithm].clone().expect("only what is available is booked");
        // Our own solvers check their proof as they derive it, which is faster and needs no file.
        let checks_itself = self.session.verify && solver.is_builtin();
        if checks_itself {
            solver = solver.with_args(["--verify".into()]);
        }
        let proof =
            attempt.proof.filter(|_| solver.writes_proofs() && (self.session.proof || !checks_itself));
        let attempt = RunSetup { proof, ..attempt };
        let outcome = self
            .portfolio
            .run(&solver, instance, &attempt)
            .unwrap_or_else(|error| Outcome::unstarted(&error));
        if outcome.answer != Answer::Unsatisfiable || !self.session.needs_proof() {
            return outcome;
        }
        match proof.filter(|proof| proof.is_file()) {
            _ if checks_itself => proven(outcome),
            Some(proof) if self.session.verify => self.verify(instance, proof, &attempt, outcome),
            Some(_) => outcome,
            None => outcome.overruled("wrote no proof", false),
        }
    }

    /// Checks a DRAT `proof` in the time that the run has left of its timeout, and adds that to the run's times.
    fn verify(&self, instance: &Instance, proof: &Path, attempt: &RunSetup, mut outcome: Outcome) -> Outcome {
        let formula = instance.formula().expect("only a formula is unsatisfiable");
        let wall = Instant::now();
        let cpu = ThreadTime::now();
        let is_late = || {
            let has_none_left =
                self.session.timeout.is_some_and(|timeout| self.session.elapsed(outcome.cpu) > timeout);
            has_none_left || attempt.stop.is_some_and(|stop| stop.is_raised())
        };
        let file = File::open(proof).map_err(BadProof::from);
        let checked = file.and_then(|file| check_drat(formula, BufReader::new(file), is_late));
        outcome.wall += wall.elapsed().as_secs_f64();
        outcome.cpu += cpu.elapsed().as_secs_f64();
        match checked {
            Ok(()) => proven(outcome),
            Err(fault) => outcome.overruled(&fault.to_string(), false),
        }
    }
}

fn proven(outcome: Outcome) -> Outcome {
    Outcome { claim: Some(Claim::proven("unsat")), ..outcome }
}
