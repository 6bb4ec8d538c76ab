//! What is configured, and the record of its runs.

use super::Configuration;

/// An algorithm with instances, whose mean cost is to be lowered.
pub trait Target: Sync {
    /// How many instances there are.
    fn instances(&self) -> usize;

    /// Whether a cost is the run's time, so that a run can be stopped once it has lost.
    fn is_timed(&self) -> bool;

    /// Runs on one instance, for at most `cap` seconds, which may be infinity. None ends the search.
    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Run>;
}

/// What came of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    /// Lower is better. It is infinity for a failure that has no price.
    pub cost: f64,
    /// Whether the run was stopped at its cap, so that the true cost is higher.
    pub capped: bool,
    /// What it took of the budget.
    pub seconds: f64,
}

impl Run {
    /// How much more this run cost than another. It is finite, so that a failure offsets a failure.
    pub(super) fn excess(self, other: Self) -> f64 {
        if self.cost == other.cost { 0.0 } else { (self.cost - other.cost).clamp(-1e100, 1e100) }
    }
}

/// A configuration that was tried.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// What was tried.
    pub configuration: Configuration,
    /// Its run on each instance, where it had one.
    pub runs: Vec<Option<Run>>,
}

impl Trial {
    /// Its run and the other's, on each instance on which both had one.
    pub fn paired_with(&self, other: &Self) -> impl Iterator<Item = (Run, Run)> {
        self.runs.iter().zip(&other.runs).filter_map(|(own, other)| own.zip(*other))
    }
}

/// All that a search tried.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    /// In the order in which they were first run. The first is the default.
    pub trials: Vec<Trial>,
    /// The index of the best.
    pub incumbent: usize,
    /// How many runs were made.
    pub runs: usize,
    /// The sum of their seconds.
    pub seconds: f64,
    pub(super) timed: bool,
}

impl History {
    /// The best trial.
    pub fn best(&self) -> &Trial {
        &self.trials[self.incumbent]
    }

    /// How much worse than the incumbent a trial was on the instances that it ran on: a ratio of times, or else a
    /// mean difference. Pairing takes out how hard those instances are.
    pub(super) fn handicap(&self, trial: &Trial) -> f64 {
        let pairs = || trial.paired_with(self.best());
        let scale =
            if self.timed { pairs().map(|(_, best)| best.cost).sum() } else { pairs().count() as f64 };
        pairs().map(|(own, best)| own.excess(best)).sum::<f64>() / scale.max(f64::MIN_POSITIVE)
    }
}
