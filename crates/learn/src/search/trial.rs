//! What is configured, and the record of its runs.

use itertools::Itertools;

use super::Configuration;

/// Rounds of estimating the trials' effects and the instances' hardness from each other.
const ROUNDS: usize = 4;
/// A run that was stopped is taken to have needed so many times its cap.
const CAPPED_RATIO: f64 = 1.3;
/// Times below this many seconds count as alike.
const SHORTEST: f64 = 1e-4;

/// An algorithm with instances, whose mean cost is to be lowered.
pub trait Target: Sync {
    /// How many instances there are.
    fn instances(&self) -> usize;

    /// Whether a cost is the run's time, so that a run can be stopped once it has lost.
    fn is_timed(&self) -> bool;

    /// Runs on one instance, for at most `cap` seconds, which may be infinity. None ends the search.
    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Measurement>;
}

/// What came of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement {
    /// Lower is better. It is infinity for a failure that has no price.
    pub cost: f64,
    /// Whether the run was stopped at its cap, so that the true cost is higher.
    pub capped: bool,
    /// What it took of the budget.
    pub seconds: f64,
}

impl Measurement {
    /// The cost that models learn from: more than its cap for a run that was stopped there.
    pub fn imputed_cost(self) -> f64 {
        if self.capped { CAPPED_RATIO * self.cost } else { self.cost }
    }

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
    pub runs: Vec<Option<Measurement>>,
}

impl Trial {
    /// Its run and the other's, on each instance on which both had one.
    pub fn paired_with(&self, other: &Self) -> impl Iterator<Item = (Measurement, Measurement)> {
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

    /// For each trial that has a run, its index and how much worse than usual it did: in the logarithm of time, or in
    /// cost. It is infinity for one that failed where the incumbent did not.
    ///
    /// Trials ran on different instances, so their effects and the instances' hardness are estimated from each other.
    /// Against the incumbent alone, its luck on an instance would mark every trial that was dropped there.
    pub(super) fn handicaps(&self) -> Vec<(usize, f64)> {
        let value = |run: Measurement| match self.timed {
            true => libm::log(run.imputed_cost().max(SHORTEST)),
            false => run.cost,
        };
        let values = |trial: &Trial| {
            let runs =
                trial.runs.iter().enumerate().filter_map(|(instance, run)| Some((instance, value((*run)?))));
            runs.filter(|(_, value)| value.is_finite()).collect_vec()
        };
        let values = self.trials.iter().map(values).collect_vec();
        let mut effects = vec![0.0; values.len()];
        for _ in 0..ROUNDS {
            let mut sums = vec![(0.0, 0.0); self.best().runs.len()];
            for (values, effect) in values.iter().zip(&effects) {
                values
                    .iter()
                    .for_each(|&(at, value)| sums[at] = (sums[at].0 + value - effect, sums[at].1 + 1.0));
            }
            for (values, effect) in values.iter().zip(&mut effects) {
                let excess: f64 = values.iter().map(|&(at, value)| value - sums[at].0 / sums[at].1).sum();
                // One more run that went as usual keeps a single lucky or unlucky one from deciding.
                *effect = excess / (values.len() + 1) as f64;
            }
        }
        let fails = |trial: &Trial| {
            trial.paired_with(self.best()).any(|(own, best)| own.cost.is_infinite() && best.cost.is_finite())
        };
        let tried =
            self.trials.iter().enumerate().filter(|(_, trial)| trial.runs.iter().any(Option::is_some));
        tried
            .map(|(index, trial)| (index, if fails(trial) { f64::INFINITY } else { effects[index] }))
            .collect()
    }
}
