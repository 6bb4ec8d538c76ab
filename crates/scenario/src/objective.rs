//! What is scored, and what a run counts as there.

use serde::{Deserialize, Serialize};

use crate::{Error, Observed, Scenario, Status};

/// Losses are summed and squared, so larger ones would overflow.
pub(crate) const LARGEST_LOSS: f64 = 1e100;

/// What a loss means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Objective {
    /// Seconds, or `penalty` times `cutoff` for an instance that is not solved within `cutoff` (PAR-k).
    Runtime {
        /// The time limit.
        cutoff: f64,
        /// The k of PAR-k.
        penalty: f64,
    },
    /// A measure of the solution, negated if it is maximised.
    Quality {
        /// Whether losses are negated values.
        maximize: bool,
    },
}

impl Objective {
    /// That of the scenario's `measure`, with `penalty` as the k of PAR-k.
    pub(crate) fn of(scenario: &Scenario, measure: usize, penalty: f64) -> Result<Self, Error> {
        let unusable = |why: &str| Err(Error::Unusable(format!("{}: {why}", scenario.name)));
        match (scenario.measures.get(measure), scenario.cutoff) {
            (None, _) => unusable("no performance measure is named"),
            (Some(measure), _) if !measure.runtime => Ok(Self::Quality { maximize: measure.maximize }),
            _ if !(1.0..f64::INFINITY).contains(&penalty) => unusable("the k of PAR-k must be at least 1"),
            (_, Some(cutoff)) if cutoff * penalty > LARGEST_LOSS => {
                unusable("the cutoff times the k of PAR-k must be under 1e100")
            }
            (_, Some(cutoff)) if cutoff > 0.0 => Ok(Self::Runtime { cutoff, penalty }),
            _ => unusable("runtimes need a positive algorithm_cutoff_time"),
        }
    }

    /// What a run with this `status` and `value` of the measure tells. A value of a quality counts whatever the
    /// status, since a solver that is stopped at its limit has still found what it printed.
    pub fn observe(self, status: Status, value: f64) -> Observed {
        match self {
            Self::Quality { .. } if !value.is_finite() => Observed::Failed(0.0),
            Self::Quality { maximize } => Observed::Solved(if maximize { -value } else { value }),
            Self::Runtime { cutoff, .. } => match status {
                Status::Ok if value <= cutoff => Observed::Solved(value),
                Status::Ok if value > cutoff => Observed::Censored(cutoff),
                Status::Timeout => Observed::Censored(cutoff),
                Status::Capped => Observed::Censored(value.max(0.0).min(cutoff)),
                _ => Observed::Failed(value.max(0.0).min(cutoff)),
            },
        }
    }

    /// The time limit of a runtime objective.
    pub fn cutoff(self) -> Option<f64> {
        match self {
            Self::Runtime { cutoff, .. } => Some(cutoff),
            Self::Quality { .. } => None,
        }
    }

    /// The loss of a failure.
    pub fn unsolved(self) -> f64 {
        match self {
            Self::Runtime { cutoff, penalty } => cutoff * penalty,
            Self::Quality { .. } => f64::INFINITY,
        }
    }

    /// Whether `loss` is that of a solved instance.
    pub fn solves(self, loss: f64) -> bool {
        loss < self.unsolved() && loss <= self.cutoff().unwrap_or(f64::INFINITY)
    }
}

/// Which measure is scored, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Scoring {
    /// The measure's name; none for the scenario's first.
    pub measure: Option<String>,
    /// The k of PAR-k, at least 1.
    pub penalty: f64,
}

impl Default for Scoring {
    fn default() -> Self {
        Self { measure: None, penalty: 10.0 }
    }
}
