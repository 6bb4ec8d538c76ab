//! `learn`: an online learner in a file that concurrent calls share.

use std::fs::File;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use solvefolio_run::{Clock, Instance, Portfolio, Record, Session, Tried};
use solvefolio_scenario::files::{self, Output};
use solvefolio_scenario::{Error, Objective, Scoring, Status};
use solvefolio_select::Model;
use solvefolio_select::online::{Attempt, Experience, Online, OnlineSettings};

use crate::jobs::JobError;
use crate::jobs::limits::Seconds;
use crate::jobs::settings::in_file;

/// A solver's word alone counts once it has succeeded so often.
const PROBATION: usize = 10;

/// A learner as a play finds it. Its file is only ever replaced whole, so reading needs no lock.
pub struct State {
    path: PathBuf,
    pub learner: Online,
}

impl State {
    /// Reads the learner or, if there is none, makes one in memory: from `model`, or from nothing.
    pub fn open(
        path: &Path,
        model: Option<&Model>,
        portfolio: &Portfolio,
        instance: &Instance,
        session: &Session,
    ) -> Result<Self, JobError> {
        if portfolio.domain.maximizes().is_some() {
            return Err(JobError::Options(
                "--learn needs runtimes, and this portfolio is scored by quality".into(),
            ));
        }
        let mut learner = match (read(path)?, model) {
            (Some(learner), _) => learner,
            (None, Some(model)) => Online::from_model(model, OnlineSettings::default(), session.seed)?,
            (None, None) => from_nothing(portfolio, instance, session)?,
        };
        for name in portfolio.solvers.keys() {
            learner.add_algorithm(name);
        }
        Ok(Self { path: path.canonicalize().unwrap_or_else(|_| path.into()), learner })
    }

    /// The algorithms whose unchecked answers need a second opinion. Otherwise a solver that answers at once,
    /// and falsely, would be learned as the best.
    pub fn on_probation(&self, portfolio: &Portfolio) -> Vec<usize> {
        let outside = self
            .learner
            .algorithms()
            .iter()
            .positions(|name| portfolio.find(name).is_some_and(|solver| !solver.is_builtin()));
        outside.filter(|&algorithm| self.learner.successes(algorithm) < PROBATION).collect()
    }

    /// Adds a play's outcome to the latest state, which other calls may have changed since the play began.
    pub fn learn(self, record: &Record, clock: Clock) -> Result<(), JobError> {
        // Beside the state, since a lock on the state would go with the file that is replaced.
        let lock = File::create(self.path.with_added_extension("lock")).map_err(Error::io(&self.path))?;
        lock.lock().map_err(Error::io(&self.path))?;
        let names = self.learner.algorithms().to_vec();
        let mut learner = read(&self.path)?.unwrap_or(self.learner);
        let indices = names.iter().map(|name| learner.add_algorithm(name)).collect_vec();
        for (name, kinds) in &record.distrust {
            learner.distrust_mut().entry(name.clone()).or_default().extend(kinds.iter().cloned());
        }

        let resumed = record.runs.iter().filter_map(|run| run.resumes).collect_vec();
        let whole = record.runs.iter().enumerate().filter(|(index, _)| !resumed.contains(index));
        let cutoff = learner.objective().cutoff();
        let attempts = whole.map(|(_, run)| attempt(run, indices[run.algorithm], clock, cutoff)).collect();
        let cost =
            |name: &str| record.steps.iter().find(|step| step.step == name).map_or(0.0, |step| step.seconds);
        let costs = learner.schema().steps.iter().map(|step| cost(&step.name)).collect();
        learner.update(Experience { features: record.features.clone(), costs, attempts })?;
        Ok(Output::replacing(self.path).write_all(learner.to_bytes()?)?)
    }
}

fn attempt(
    Tried { budget, outcome, .. }: &Tried,
    algorithm: usize,
    clock: Clock,
    cutoff: Option<f64>,
) -> Attempt {
    let taken = clock.pick(outcome.cpu, outcome.wall);
    let seconds = match outcome.status {
        Status::Ok | Status::Unknown => taken,
        // A run that broke down would not have succeeded in all its time.
        _ => taken.max(budget.or(cutoff).unwrap_or(0.0)),
    };
    Attempt { algorithm, seconds, solved: outcome.status == Status::Ok }
}

/// None if the file is absent or, as `mktemp` leaves it, empty.
fn read(path: &Path) -> Result<Option<Online>, JobError> {
    if path.is_dir() {
        return Err(JobError::Options(format!("{}: is a folder", path.display())));
    }
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(None);
    }
    let bytes = files::read_bytes(path, Model::SIZE_LIMIT)?;
    Online::from_bytes(&bytes).map(Some).map_err(|error| in_file(path, error))
}

fn from_nothing(portfolio: &Portfolio, instance: &Instance, session: &Session) -> Result<Online, JobError> {
    let mut solvers = portfolio.solvers.clone();
    if solvers.is_empty() {
        solvers = Portfolio::installed_for(portfolio.domain.clone()).solvers;
    }
    let schema = portfolio.feature_schema(instance, session.clock.limits(session.timeout, session.memory))?;
    let cutoff = session.timeout.unwrap_or(Seconds::DEFAULT_CUTOFF.get());
    let objective = Objective::Runtime { cutoff, penalty: Scoring::default().penalty };
    let names = solvers.into_keys().collect();
    Ok(Online::new(names, schema.into(), objective, OnlineSettings::default(), session.seed)?)
}
