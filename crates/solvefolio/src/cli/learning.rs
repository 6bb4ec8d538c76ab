//! `--learn`: an online learner in a file that concurrent calls share.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use solvefolio_run::{Clock, Portfolio, Tried};
use solvefolio_scenario::{Objective, Scoring, Status, files};
use solvefolio_select::Model;
use solvefolio_select::online::{Attempt, Experience, Online, OnlineSettings};

use super::account::Account;
use super::limits::DEFAULT_CUTOFF;
use super::play::{Chooser, Play};

/// The file of a learner. It is only ever replaced whole, so reading needs no lock.
pub struct State {
    path: PathBuf,
    /// Beside the state, since a lock on the state would go with the file that is replaced.
    lock: File,
}

impl State {
    pub fn at(path: &Path) -> Result<Self> {
        ensure!(!path.is_dir(), "{}: is a folder", path.display());
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let lock =
            File::create(path.with_added_extension("lock")).with_context(|| path.display().to_string())?;
        Ok(Self { path, lock })
    }

    /// Follows the learner, which is first made if there is none: from `model`, or from nothing.
    pub fn play(&self, play: &Play, model: Option<&Model>) -> Result<Account> {
        let mut learner = match self.read()? {
            Some(learner) => learner,
            None => self.change(|earlier| earlier.map_or_else(|| begin(play, model), Ok))?,
        };
        play.portfolio.solvers.keys().for_each(|name| _ = learner.add_algorithm(name));
        let mut account = play.follow(Chooser {
            policy: &learner,
            algorithms: learner.algorithms(),
            schema: learner.schema(),
            steps: learner.steps(),
            cutoff: learner.objective().cutoff(),
        })?;
        account.notes.push(format!("learned from {} instances so far", learner.instances_seen()));
        Ok(account)
    }

    /// Adds a play's outcome to the latest state, which other calls may have changed since the play began.
    pub fn learn(&self, account: &Account, clock: Clock) -> Result<()> {
        let change = |learner: Option<Online>| {
            let mut learner = learner.with_context(|| format!("{} was removed", self.path.display()))?;
            let indices: Vec<_> = account.algorithms.iter().map(|name| learner.add_algorithm(name)).collect();
            let cutoff = learner.objective().cutoff();
            let attempt = |Tried { algorithm, budget, outcome }: &Tried| {
                let taken = clock.pick(outcome.cpu, outcome.wall);
                // A run that broke down would not have succeeded in all its time.
                let seconds = match outcome.status {
                    Status::Ok | Status::Unknown => taken,
                    _ => budget.or(cutoff).unwrap_or(taken),
                };
                Attempt { algorithm: indices[*algorithm], seconds, solved: outcome.status == Status::Ok }
            };
            let record = &account.record;
            let cost = |name: &str| {
                record.steps.iter().find(|step| step.step == name).map_or(0.0, |step| step.seconds)
            };
            learner.update(Experience {
                features: record.features.clone(),
                costs: learner.schema().steps.iter().map(|step| cost(&step.name)).collect(),
                attempts: record.runs.iter().map(attempt).collect(),
            })?;
            Ok(learner)
        };
        self.change(change).map(drop)
    }

    /// None if the file is absent or, as `mktemp` leaves it, empty.
    fn read(&self) -> Result<Option<Online>> {
        if !self.path.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(None);
        }
        let bytes = files::read_bytes(&self.path, Model::SIZE_LIMIT)?;
        Ok(Some(Online::from_bytes(&bytes).with_context(|| self.path.display().to_string())?))
    }

    fn change(&self, change: impl FnOnce(Option<Online>) -> Result<Online>) -> Result<Online> {
        self.lock.lock().with_context(|| format!("locking {}", self.path.display()))?;
        let changed = self.read().and_then(change).and_then(|learner| {
            let bytes = learner.to_bytes()?;
            files::write_atomically(&self.path, |out| out.write_all(&bytes))?;
            Ok(learner)
        });
        self.lock.unlock()?;
        changed
    }
}

fn begin(Play { portfolio, instance, session }: &Play, model: Option<&Model>) -> Result<Online> {
    ensure!(portfolio.domain.maximizes().is_none(), "--learn goes by runtime, and this portfolio by quality");
    if let Some(model) = model {
        return Ok(Online::from_model(model, OnlineSettings::default(), session.seed)?);
    }
    let solvers =
        if portfolio.solvers.is_empty() { Portfolio::installed().solvers } else { portfolio.solvers.clone() };
    let schema = portfolio.feature_schema(instance, session.clock.limits(session.timeout, session.memory))?;
    let objective = Objective::Runtime {
        cutoff: session.timeout.unwrap_or(DEFAULT_CUTOFF),
        penalty: Scoring::default().penalty,
    };
    Ok(Online::new(
        solvers.into_keys().collect(),
        schema.into(),
        objective,
        OnlineSettings::default(),
        session.seed,
    )?)
}
