//! The search's settings, and its main loop.

use std::time::Duration;

use itertools::Itertools;

use super::race::{Ended, Race};
use super::supervisor::Unsupervised;
use super::surrogate::Surrogate;
use super::{Configuration, History, Space, Supervisor, Target, local};

/// The model proposes nothing until it has this many trials to learn from.
const WARM_UP: usize = 6;
/// Capping makes poor trials cheap, so a timed search first looks around for up to this many.
const TIMED_WARM_UP: usize = 24;

/// How challengers are proposed.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Strategy {
    /// Bayesian optimisation: where a forest, fitted to the trials so far, expects most improvement.
    #[default]
    Model,
    /// Iterated local search, which changes one parameter at a time.
    Local,
    /// Uniformly at random.
    Random,
}

/// When a search ends: at the first of these limits. Runs that have begun are finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// Configurations, the default among them.
    pub trials: usize,
    /// Wall-clock seconds.
    pub time: f64,
    /// The sum of the runs' seconds.
    pub run_time: f64,
}

impl Budget {
    /// No limit. The search ends when the target ends it, or when nothing is left to try.
    pub const UNLIMITED: Self = Self { trials: usize::MAX, time: f64::INFINITY, run_time: f64::INFINITY };

    /// One of so many equal parts.
    pub fn divided(self, parts: usize) -> Self {
        let trials = if self.trials == usize::MAX { self.trials } else { self.trials.div_ceil(parts) };
        Self { trials, time: self.time / parts as f64, run_time: self.run_time / parts as f64 }
    }

    /// The share that is used, of the limit that is nearest.
    pub fn used(self, trials: usize, time: Duration, run_time: f64) -> f64 {
        self.time_used(time, run_time).max(trials as f64 / self.trials as f64)
    }

    pub(super) fn time_used(self, time: Duration, run_time: f64) -> f64 {
        (time.as_secs_f64() / self.time).max(run_time / self.run_time)
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
pub struct SearchProgress<'a> {
    /// Configurations tried.
    pub trials: usize,
    /// The best of them.
    pub incumbent: &'a Configuration,
    /// The share of the budget that is used.
    pub used: f64,
}

/// A search that starts from the space's default.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// Where to search.
    pub space: &'a Space,
    /// How to propose challengers.
    pub strategy: Strategy,
    /// When to end.
    pub budget: Budget,
    /// On how many instances the default is run at first. The incumbent takes on one more with each challenger.
    pub first_instances: usize,
    /// How many challengers race at once. The result depends on it, but not on the number of threads.
    pub parallel: usize,
    /// Whether challengers that trail are dropped. If not, each is run in full on all instances.
    pub racing: bool,
    /// The seed of all choices.
    pub seed: u64,
    /// Keeps the time, and can bar a configuration from winning.
    pub supervisor: &'a dyn Supervisor,
}

impl<'a> Search<'a> {
    /// A model-based search with racing, one challenger at a time.
    pub fn new(space: &'a Space, budget: Budget, seed: u64) -> Self {
        Self {
            space,
            strategy: Strategy::Model,
            budget,
            first_instances: 5,
            parallel: 1,
            racing: true,
            seed,
            supervisor: &Unsupervised,
        }
    }

    /// Searches until the budget is used, and calls `report` after each run.
    pub fn run(&self, target: &dyn Target, report: &(dyn Fn(SearchProgress) + Sync)) -> History {
        let mut race = Race::new(self, target, report);
        if target.instances() > 0 {
            let _ = self.play(&mut race);
        }
        let mut history = race.history;
        while history.trials.len() > 1
            && history.trials.pop_if(|last| last.runs.iter().all(Option::is_none)).is_some()
        {}
        history
    }

    fn play(&self, race: &mut Race) -> Result<(), Ended> {
        race.extend(0, if self.racing { self.first_instances.max(1) } else { usize::MAX })?;
        match self.strategy {
            Strategy::Local => local::search(race)?,
            Strategy::Model | Strategy::Random => loop {
                let challengers = self.propose(race);
                if challengers.is_empty() {
                    break;
                }
                race.challenge(race.history.incumbent, &challengers)?;
                race.extend(race.history.incumbent, challengers.len())?;
            },
        }
        // Nothing new is left, so the rest of the budget goes to those that may have lost by chance.
        race.hasty = false;
        race.extend(race.history.incumbent, usize::MAX)?;
        let tried = race.history.trials.iter().map(|trial| trial.configuration.clone()).collect_vec();
        tried
            .chunks(self.parallel.max(1))
            .try_for_each(|batch| race.challenge(race.history.incumbent, batch).map(drop))
    }

    /// Configurations that have not been tried; none if no such can be found.
    fn propose(&self, race: &mut Race) -> Vec<Configuration> {
        let longest = if race.history.timed && self.racing { TIMED_WARM_UP } else { WARM_UP };
        let warm_up = (self.budget.trials / 4).clamp(WARM_UP, longest);
        let informed = self.strategy == Strategy::Model && race.history.trials.len() >= warm_up;
        let surrogate = informed.then(|| Surrogate::fit(self.space, &race.history, self.seed)).flatten();
        let mut rng = race.rng.clone();
        let mut challengers = Vec::new();
        for turn in (race.history.trials.len()..).take(self.parallel.max(1)) {
            let is_new =
                |candidate: &Configuration| !race.has_tried(candidate) && !challengers.contains(candidate);
            let incumbent = &race.history.best().configuration;
            // Some proposals ignore the model, so that it cannot mislead the search for good.
            let guided = match (&surrogate, turn % 6) {
                _ if self.strategy == Strategy::Random => None,
                (None, _) if turn >= WARM_UP => None,
                (Some(_), 5) | (None, 1 | 3) => None,
                (Some(_), 2) | (None, _) => Some(self.space.walk(incumbent, 2, &mut rng)),
                (Some(surrogate), _) => Some(surrogate.most_promising(&is_new, &mut rng)),
            };
            let new = guided.into_iter().chain((0..2000).map(|_| self.space.sample(&mut rng))).find(is_new);
            challengers.extend(new);
        }
        race.rng = rng;
        challengers
    }
}
