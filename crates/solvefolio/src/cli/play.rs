//! What `solve` and `run` share: their options, and playing a policy within the timeout.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use solvefolio_run::{Clock, Instance, Player, Portfolio, Session};
use solvefolio_scenario::{FeatureSchema, Policy};
use solvefolio_select::Model;

use super::account::Account;
use super::limits::{self, LimitOptions};
use crate::cli::{Global, output};

#[derive(clap::Args)]
pub struct PlayOptions {
    /// A portfolio file that says how to run the model's solvers; presets need none
    #[arg(long, value_name = "FILE")]
    portfolio: Option<PathBuf>,
    /// Seconds for everything, features included [default: no limit]
    #[arg(long, value_name = "S", value_parser = limits::seconds)]
    timeout: Option<f64>,
    /// Solvers to run at once
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    cores: u16,
    #[command(flatten)]
    limits: LimitOptions,
    /// Choose by what this file has learned, and add the outcome to it; a new one starts from the model, if given
    #[arg(long, value_name = "STATE")]
    pub learn: Option<PathBuf>,
    /// Use a model whose features did not come from `collect`: you know that they are the same as ours
    #[arg(long)]
    same_features: bool,
}

/// Whether some thread has begun to print the result. Only one may.
static CONCLUDED: AtomicBool = AtomicBool::new(false);

/// Whether the caller is the one to print the result.
pub fn conclude() -> bool {
    !CONCLUDED.swap(true, Ordering::SeqCst)
}

impl PlayOptions {
    pub fn portfolio(&self) -> Result<Portfolio> {
        Ok(self.portfolio.as_deref().map(Portfolio::read).transpose()?.unwrap_or_default())
    }

    /// The terms of a play that begins now.
    pub fn session<'a>(&self, proof: Option<&'a Path>, global: &Global) -> Session<'a> {
        Session {
            start: Instant::now(),
            timeout: self.timeout,
            trained_cutoff: None,
            clock: self.limits.clock,
            cores: self.cores.into(),
            memory: self.limits.memory_for(self.cores.into()),
            seed: global.seed,
            proof,
            same_features: self.same_features,
        }
    }
}

/// A policy, with what it was trained on.
pub struct Chooser<'a> {
    pub policy: &'a dyn Policy,
    pub algorithms: &'a [String],
    pub schema: &'a FeatureSchema,
    /// The feature steps that it may ask for.
    pub steps: &'a [usize],
    pub cutoff: Option<f64>,
}

/// A play that is ready to begin.
pub struct Play<'a> {
    pub portfolio: &'a Portfolio,
    pub instance: Instance,
    pub session: Session<'a>,
}

impl<'a> Play<'a> {
    /// Reads the instance, unless `model` cannot be followed: without its portfolio the instance would be read as
    /// a formula, and blamed for not being one.
    ///
    /// Reading cannot be interrupted, and a pipe may never end. If it outlasts the timeout, `give_up` prints the
    /// result and gives the exit code.
    pub fn open(
        path: &Path,
        portfolio: &'a Portfolio,
        model: Option<&Model>,
        session: Session<'a>,
        give_up: impl FnOnce() -> i32 + Send + 'static,
    ) -> Result<Self> {
        if let Some(model) = model {
            let session = Session { trained_cutoff: model.objective.cutoff(), ..session };
            Player::new(portfolio, &model.algorithms, &model.schema, &model.steps(), session)?;
        }
        let (_reading, done) = mpsc::channel::<()>();
        if let (Some(timeout), Clock::Wall) = (session.timeout, session.clock) {
            let left = Duration::from_secs_f64(timeout).saturating_sub(session.start.elapsed());
            std::thread::spawn(move || {
                if done.recv_timeout(left) == Err(RecvTimeoutError::Timeout) && conclude() {
                    solvefolio_run::clean_up_and(|| std::process::exit(give_up()));
                }
            });
        }
        // Input that is typed must not be drawn over.
        let open = || Instance::open(path, &portfolio.domain);
        let instance = if path == "-" { open() } else { output::busy("reading", open) }?;
        Ok(Self { portfolio, instance, session })
    }

    pub fn follow_model(&self, model: &Model) -> Result<Account> {
        let Model { algorithms, schema, objective, .. } = model;
        self.follow(Chooser {
            policy: model,
            algorithms,
            schema,
            steps: &model.steps(),
            cutoff: objective.cutoff(),
        })
    }

    pub fn follow(&self, Chooser { policy, algorithms, schema, steps, cutoff }: Chooser) -> Result<Account> {
        let session = Session { trained_cutoff: cutoff, ..self.session };
        let player = Player::new(self.portfolio, algorithms, schema, steps, session)?;
        let absent = algorithms.iter().zip(player.available()).filter(|(_, available)| !available);
        let or_mute = if session.proof.is_some() { " or writes no proofs" } else { "" };
        let notes = absent.map(|(name, _)| format!("{name} is not installed{or_mute}")).collect();
        let record = output::busy("solving", || player.play(policy, &self.instance))?;
        Ok(Account { record, algorithms: algorithms.into(), notes })
    }
}
