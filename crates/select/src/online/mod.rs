//! Online selection: learning while solving, from nothing but the outcome of what was run.

mod hazards;
mod inheritance;
mod learner;
mod planning;
mod stream;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use self::inheritance::Likeness;
pub use self::learner::Online;
pub use self::stream::{Stream, replay};

/// How a learner trades trying algorithms against using what it knows.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Exploration {
    /// Trusts its estimates.
    Greedy,
    /// Now and then gives a share of the time to an algorithm at random.
    EpsilonGreedy,
    /// Plans with an upper confidence bound on each algorithm's speed.
    #[default]
    Ucb,
    /// Plans with speeds drawn from their posterior.
    Thompson,
}

/// The settings of an [`Online`] learner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OnlineSettings {
    /// How it explores.
    pub exploration: Exploration,
    /// Whether it does without features.
    pub featureless: bool,
    /// After how many instances an outcome counts half. By default that grows with the stream.
    pub half_life: Option<f64>,
}

/// One run, as far as it went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// The algorithm's index.
    pub algorithm: usize,
    /// How long it ran. A run that broke down counts as one that used its whole budget.
    pub seconds: f64,
    /// Whether it solved the instance.
    pub solved: bool,
}

/// What was seen of one instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Experience {
    /// One value per feature of the schema; NaN where it is missing or was not computed.
    pub features: Vec<f64>,
    /// Seconds per feature step; zero for one that was not computed.
    pub costs: Vec<f64>,
    /// The runs.
    pub attempts: Vec<Attempt>,
}
