//! The settings of an online learner.

use serde::{Deserialize, Serialize};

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
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Exploration {
    /// Trusts its estimates. The short runs of its schedules explore as they hedge.
    #[default]
    Greedy,
    /// Now and then gives a share of the time to an algorithm at random.
    EpsilonGreedy,
    /// Plans with an upper confidence bound on each algorithm's speed.
    Ucb,
    /// Plans with speeds drawn from their posterior.
    Thompson,
}

/// The settings of an [`Online`](super::Online) learner.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OnlineSettings {
    /// How it explores.
    pub exploration: Exploration,
    /// Whether it does without features.
    pub featureless: bool,
    /// After how many instances an outcome counts half. By default that grows with the stream.
    pub half_life: Option<f64>,
}
