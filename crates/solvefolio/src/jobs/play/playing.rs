//! What `solve` and `run` share: their options, and playing a model or a learner within them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use solvefolio_run::{Chooser, Instance, Player, Portfolio, Record, Session, Start, Stop, suspensions};
use solvefolio_scenario::files::InputFiles;
use solvefolio_scenario::names::listed;
use solvefolio_select::Model;

use super::account::Account;
use super::builtin::BuiltinPolicy;
use super::learning::State;
use crate::jobs::limits::{Clock, LimitOptions, Memory, Seconds, until_cancelled};
use crate::jobs::settings::read_model;
use crate::jobs::{JobError, Monitor};

const MOST_CORES: usize = 1024;

/// The options of both [`solve`](super::solve) and [`run`](super::run).
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct PlayOptions {
    /// A portfolio file that says how to run the model's solvers; presets need none
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub portfolio: Option<PathBuf>,
    /// Seconds for everything, features included [default: no limit]
    #[cfg_attr(feature = "cli", arg(long, value_name = "S"))]
    pub timeout: Option<Seconds>,
    /// Solvers to run at once [default: as many as the model was trained for]
    #[cfg_attr(feature = "cli", arg(long, value_name = "K"))]
    pub cores: Option<usize>,
    /// The time that is limited and counted; CPU time changes little with other load on the machine
    #[cfg_attr(feature = "cli", arg(long, default_value = "wall", value_name = "wall|cpu"))]
    pub clock: Clock,
    /// Memory for each run: MiB, or with a unit as in 8G [default: an equal share of the machine's]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIZE"))]
    pub memory: Option<Memory>,
    /// Choose by what this file has learned, and add the outcome to it; a new one starts from the model, if given
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE"))]
    pub learn: Option<PathBuf>,
    /// Use a model whose features did not come from `collect`: you know that they are the same as ours
    #[cfg_attr(feature = "cli", arg(long))]
    pub same_features: bool,
    /// The seed of all randomness.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self {
            portfolio: None,
            timeout: None,
            cores: None,
            clock: Clock::default(),
            memory: None,
            learn: None,
            same_features: false,
            seed: 1,
        }
    }
}

/// A play whose options have been checked, and whose clock is running.
pub struct Play<'a> {
    instance: &'a Path,
    model: Option<Model>,
    learn: Option<&'a Path>,
    pub portfolio: Portfolio,
    pub session: Session,
    /// Hands out any further output.
    pub inputs: InputFiles,
}

/// A play that is over, and has not been learned from yet.
#[derive(Default)]
pub struct Finished {
    pub record: Record,
    pub account: Account,
    state: Option<(State, Clock)>,
}

impl Finished {
    pub fn learn(self) -> Result<(), JobError> {
        self.state.map_or(Ok(()), |(state, clock)| state.learn(&self.record, clock))
    }
}

impl<'a> Play<'a> {
    pub fn new(
        instance: &'a Path,
        model: Option<&Path>,
        options: &'a PlayOptions,
        monitor: &dyn Monitor,
    ) -> Result<Self, JobError> {
        let start = Start::now();
        let inputs = InputFiles::of([instance]).and(model).and(&options.portfolio).and(&options.learn);
        let portfolio = options.portfolio.as_deref().map(Portfolio::read).transpose()?.unwrap_or_default();
        let model = model.map(|path| read_model(path, monitor)).transpose()?;
        let cores = options.cores.or(model.as_ref().map(|model| model.resources().cores)).unwrap_or(1);
        if !(1..=MOST_CORES).contains(&cores) {
            return Err(JobError::Options(format!("--cores must be from 1 to {MOST_CORES}")));
        }
        let session = Session {
            start,
            timeout: options.timeout.map(Seconds::get),
            clock: options.clock,
            cores,
            memory: LimitOptions { clock: options.clock, memory: options.memory }.memory_for(cores),
            seed: options.seed,
            proof: false,
            verify: false,
            same_features: options.same_features,
        };
        Ok(Self { instance, model, learn: options.learn.as_deref(), portfolio, session, inputs })
    }

    /// Follows the learner if there is one, or else the model, or else the built-in model.
    pub fn play(&self, monitor: &dyn Monitor) -> Result<Finished, JobError> {
        // Without its portfolio the instance would be read as a formula, and blamed for not being one.
        if let (Some(model), None) = (&self.model, self.learn) {
            Player::new(&self.portfolio, chooser(model, &model.steps()), self.session)?;
        }
        let finished = until_cancelled(monitor, |stop| {
            // Input that is typed must not be drawn over.
            if self.instance != "-" {
                monitor.stage("reading", None);
            }
            let Some(instance) = self.session.open(self.instance, &self.portfolio.domain, stop)? else {
                let notes = vec!["the time was up before the instance was read".into()];
                let account = Account { seconds: self.session.elapsed(0.0), notes, ..Account::default() };
                return Ok(Finished { account, ..Finished::default() });
            };
            monitor.stage("solving", None);
            match (self.learn, &self.model) {
                (Some(path), _) => self.follow_learner(path, &instance, stop),
                (None, Some(model)) => self.follow(chooser(model, &model.steps()), &instance, stop),
                (None, None) => self.follow_builtin(&instance, stop),
            }
        })?;
        if monitor.advance(0).is_break() { Err(JobError::Interrupted) } else { Ok(finished) }
    }

    fn follow(&self, chooser: Chooser, instance: &Instance, stop: &Stop) -> Result<Finished, JobError> {
        let player = Player::new(&self.portfolio, chooser, self.session)?;
        let absent =
            chooser.algorithms.iter().zip(player.resources().available).filter(|(_, available)| !available);
        let or_mute = if self.session.proof || self.session.verify { " or writes no proofs" } else { "" };
        let notes = absent.map(|(name, _)| format!("{name} is not installed{or_mute}")).collect();
        let record = player.play(instance, stop)?;
        Ok(Finished { account: Account::of(&record, chooser.algorithms, notes), record, state: None })
    }

    fn follow_builtin(&self, instance: &Instance, stop: &Stop) -> Result<Finished, JobError> {
        let model = BuiltinPolicy::model()?;
        let policy = &BuiltinPolicy::new(&model, instance.formula().map_or(0, |formula| formula.literals()))?;
        let steps = model.steps();
        let chooser = Chooser { policy, horizon: Some(BuiltinPolicy::HORIZON), ..chooser(&model, &steps) };
        let mut finished = self.follow(chooser, instance, stop)?;
        // Nobody asked for the solvers that it uses if they are there, so none is missed.
        finished.account.notes.clear();
        let unknown =
            self.portfolio.solvers.keys().filter(|&name| !model.algorithms.contains(name)).collect_vec();
        if !unknown.is_empty() {
            let unknown = listed(&unknown);
            finished
                .account
                .notes
                .push(format!("the built-in model does not know {unknown}; give --model or --learn"));
        }
        Ok(finished)
    }

    fn follow_learner(&self, path: &Path, instance: &Instance, stop: &Stop) -> Result<Finished, JobError> {
        let state = State::open(path, self.model.as_ref(), &self.portfolio, instance, &self.session)?;
        let learner = &state.learner;
        let chooser = Chooser {
            policy: learner,
            algorithms: learner.algorithms(),
            schema: learner.schema(),
            steps: learner.steps(),
            cutoff: learner.objective().cutoff(),
            horizon: None,
            distrust: learner.distrust(),
            on_probation: &state.on_probation(&self.portfolio),
        };
        let suspended = suspensions();
        let mut finished = self.follow(chooser, instance, stop)?;
        finished.account.notes.push(format!("learned from {} instances so far", learner.instances_seen()));
        if suspensions() == suspended {
            finished.state = Some((state, self.session.clock));
        } else {
            finished.account.notes.push("this call was suspended, so its times are not learned".into());
        }
        Ok(finished)
    }
}

fn chooser<'a>(model: &'a Model, steps: &'a [usize]) -> Chooser<'a> {
    Chooser {
        policy: model,
        algorithms: &model.algorithms,
        schema: &model.schema,
        steps,
        cutoff: model.objective.cutoff(),
        horizon: None,
        distrust: model.distrust(),
        on_probation: &[],
    }
}
