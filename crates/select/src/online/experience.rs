//! What an online learner has seen.

use solvefolio_scenario::Observed;

/// One run, as far as it went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attempt {
    /// The algorithm's index.
    pub algorithm: usize,
    /// How long it ran. A run that broke down counts as one that used its whole budget.
    pub seconds: f64,
    /// Whether it solved the instance.
    pub solved: bool,
}

/// What was seen of one instance.
#[derive(Clone, Debug, PartialEq)]
pub struct Experience {
    /// One value per feature of the schema; NaN where it is missing or was not computed.
    pub features: Vec<f64>,
    /// Seconds per feature step; zero for one that was not computed.
    pub costs: Vec<f64>,
    /// The runs.
    pub attempts: Vec<Attempt>,
}

impl Attempt {
    pub(super) fn observed(&self, cutoff: f64) -> Observed {
        if self.solved && self.seconds <= cutoff {
            Observed::Solved(self.seconds)
        } else {
            Observed::Censored(self.seconds.min(cutoff))
        }
    }
}

impl Experience {
    /// What it showed of each of so many algorithms.
    pub(super) fn observed(&self, algorithms: usize, cutoff: f64) -> Vec<Observed> {
        let mut observed = vec![Observed::UNKNOWN; algorithms];
        self.attempts.iter().for_each(|attempt| observed[attempt.algorithm] = attempt.observed(cutoff));
        observed
    }
}
