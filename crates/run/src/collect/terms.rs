//! The terms of a collection's runs.

use serde::{Deserialize, Serialize};

use crate::Clock;

/// The terms of every run of a collection.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CollectTerms {
    /// The most seconds for a run, and for a feature step.
    pub cutoff: f64,
    /// The time that is limited and scored.
    pub clock: Clock,
    /// Resident bytes for a run.
    pub memory: Option<u64>,
    /// How often each solver runs on each instance.
    pub repetitions: u32,
    /// The seed of the first repetition; those of the others follow it.
    pub seed: u64,
}

impl CollectTerms {
    pub(super) fn seed_of(&self, repetition: u32) -> u64 {
        self.seed.wrapping_add(u64::from(repetition) - 1)
    }
}
