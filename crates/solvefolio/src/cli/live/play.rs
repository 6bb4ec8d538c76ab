//! What `solve` and `run` share: their options, and playing a policy within the timeout.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use solvefolio_run::{Clock, Instance, Player, Portfolio, Session};
use solvefolio_select::Model;

use super::account::Account;
use super::limits::{self, LimitOptions};
use crate::Global;

#[derive(clap::Args)]
pub struct PlayOptions {
    /// A portfolio file that says how to run the model's solvers; presets need none
    #[arg(long, value_name = "FILE")]
    pub portfolio: Option<PathBuf>,
    /// Seconds for everything, features included [default: no limit]
    #[arg(long, value_name = "S", value_parser = limits::seconds)]
    pub timeout: Option<f64>,
    /// Solvers to run at once
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    cores: u16,
    #[command(flatten)]
    limits: LimitOptions,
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

/// Reads the instance and plays `model` on it.
///
/// Reading cannot be interrupted, and a pipe may never end. If it outlasts the timeout, `give_up` prints the
/// result and gives the exit code.
pub fn play(
    model: &Model,
    portfolio: &Portfolio,
    path: &Path,
    session: Session,
    give_up: impl FnOnce() -> i32 + Send + 'static,
) -> Result<Account> {
    let session = Session { trained_cutoff: model.objective.cutoff(), ..session };
    let player = Player::new(portfolio, &model.algorithms, &model.schema, &model.steps(), session)?;
    let instance = open(path, portfolio, &session, give_up)?;
    let absent = model.algorithms.iter().zip(player.available()).filter(|(_, available)| !available);
    let why =
        if session.proof.is_some() { "is not installed or writes no proofs" } else { "is not installed" };
    let notes = absent.map(|(name, _)| format!("{name} {why}")).collect();
    Ok(Account { record: player.play(model, &instance)?, algorithms: model.algorithms.clone(), notes })
}

fn open(
    path: &Path,
    portfolio: &Portfolio,
    session: &Session,
    give_up: impl FnOnce() -> i32 + Send + 'static,
) -> Result<Instance> {
    let (_reading, done) = std::sync::mpsc::channel::<()>();
    if let (Some(timeout), Clock::Wall) = (session.timeout, session.clock) {
        let left = Duration::from_secs_f64(timeout).saturating_sub(session.start.elapsed());
        std::thread::spawn(move || {
            if done.recv_timeout(left) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) && conclude() {
                solvefolio_run::clean_up_and(|| std::process::exit(give_up()));
            }
        });
    }
    Ok(Instance::open(path, &portfolio.domain)?)
}
