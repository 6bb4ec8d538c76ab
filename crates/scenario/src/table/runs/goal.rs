//! What the numbers in a table of runs are, and what a gap among them means.

use serde::Deserialize;

use crate::Measure;
use crate::table::role::Role;

/// What the numbers in a table of runs are. It is never guessed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// Runtimes, with this time limit.
    Runtime(f64),
    /// Scores, of which more is better.
    Maximize,
    /// Costs, of which less is better.
    Minimize,
}

impl Goal {
    pub(in crate::table) fn cutoff(self) -> Option<f64> {
        if let Self::Runtime(cutoff) = self { Some(cutoff) } else { None }
    }

    /// The role of the column that is scored.
    pub(in crate::table) fn role(self) -> Role {
        if self.cutoff().is_some() { Role::Time } else { Role::Score }
    }

    /// `value` as a number of which less is better, and which is the same for all timeouts.
    pub(super) fn loss(self, value: f64) -> f64 {
        match self {
            Self::Runtime(cutoff) if value >= cutoff => f64::INFINITY,
            Self::Maximize => -value,
            _ => value,
        }
    }

    pub(in crate::table) fn measure(self, name: Option<&str>) -> Measure {
        let runtime = self.cutoff().is_some();
        let name = name.unwrap_or(if runtime { "runtime" } else { "performance" });
        Measure { name: name.into(), runtime, maximize: self == Self::Maximize }
    }
}

/// What it means that a pair of instance and algorithm has no run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Missing {
    /// The run was not made.
    Unknown,
    /// The run timed out or, where a quality is scored, failed.
    Unsolved,
}
