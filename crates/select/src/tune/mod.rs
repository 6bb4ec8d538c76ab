//! Searching the design space of selectors for the one that suits a scenario, as AutoFolio does.

mod design;
mod inner;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use solvefolio_learn::search::{Budget, Search, SearchProgress, Strategy};
use solvefolio_scenario::{Dataset, Policy};

use self::design::Design;
use self::inner::InnerFolds;
use crate::{Config, Error, Selector};

/// The best of many trials leads the start by chance too. It replaces the start only if it leads by this many
/// standard errors.
pub const EVIDENCE_NEEDED: f64 = 2.5;

/// Tunes a selector by cross-validation on the data that it is given.
///
/// As a [`Selector`] it tunes and then trains, so cross-validating it scores tuning honestly.
#[derive(Clone, Debug)]
pub struct Tuner {
    /// Where the search starts. What it sets stays fixed, and so does its selector unless that is the default.
    pub base: Config,
    /// When the search ends.
    pub budget: Budget,
    /// How trials are proposed.
    pub strategy: Strategy,
}

/// How far tuning has come.
#[derive(Clone, Copy, Debug)]
pub struct TuningProgress<'a> {
    /// Configurations tried.
    pub trials: usize,
    /// The share of the budget that is used.
    pub used: f64,
    /// What tuning would choose if it ended now.
    pub config: &'a Config,
}

/// The result of tuning. It holds no score, since the search has seen every instance.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuned {
    /// What to use: the leader if the evidence for it is enough, and otherwise the start.
    pub config: Config,
    /// The best configuration on the inner folds.
    pub leader: Config,
    /// How much lower its mean loss was there than the start's. This overstates what it gains on new instances.
    pub lead: f64,
    /// The lead in standard errors over the instances, or over their families.
    pub evidence: f64,
    /// Configurations tried, the start among them.
    pub trials: usize,
    /// The settings that explain the differences between trials, each with its share, the largest first.
    pub importance: Vec<(&'static str, f64)>,
    /// Whether the caller ended the search.
    pub interrupted: bool,
}

impl Tuner {
    /// A model-based search from `base`.
    pub fn new(base: Config, budget: Budget) -> Self {
        Self { base, budget, strategy: Strategy::Model }
    }

    /// Searches, and calls `report` after each fit. `Break` ends the search with the best so far.
    pub fn tune(
        &self,
        data: &Dataset,
        seed: u64,
        report: &(dyn Fn(TuningProgress) -> ControlFlow<()> + Sync),
    ) -> Result<Tuned, Error> {
        let design = Design::new(data, &self.base)?;
        let inner = InnerFolds::new(data, &design, seed)?;
        let choose = |leader: &Config, evidence: f64| {
            if evidence >= EVIDENCE_NEEDED { leader } else { &self.base }.clone()
        };
        let relay = |SearchProgress { trials, incumbent, used }: SearchProgress| {
            let Ok(leader) = design.config(incumbent) else { return };
            if report(TuningProgress { trials, used, config: &choose(&leader, inner.lead(incumbent).1) })
                .is_break()
            {
                inner.interrupt();
            }
        };
        let search = Search::new(&design.space, self.budget, seed);
        let history =
            Search { strategy: self.strategy, first_instances: usize::MAX, ..search }.run(&inner, &relay);

        let best = &history.best().configuration;
        let leader = design.config(best)?;
        let (lead, evidence) = inner.lead(best);
        Ok(Tuned {
            config: choose(&leader, evidence),
            leader,
            lead,
            evidence,
            trials: history.trials.len(),
            importance: design.by_setting(&history.importance(&design.space, seed)),
            interrupted: inner.finish()?,
        })
    }
}

impl Selector for Tuner {
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        self.tune(train, seed, &|_| ControlFlow::Continue(()))?.config.fit(train, seed)
    }

    fn cores(&self) -> usize {
        self.base.cores()
    }
}
