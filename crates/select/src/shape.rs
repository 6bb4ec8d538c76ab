//! What a stored selector must fit.
//!
//! A checksum tells only that a file is as it was written. Whoever wrote it may have put any numbers there, so each
//! index and length is checked once on loading, and planning can then rely on them.

use solvefolio_scenario::{FeatureSchema, Objective, Slot};

/// The algorithms, features and objective that a selector was trained on.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub algorithms: usize,
    pub schema: &'a FeatureSchema,
    pub objective: Objective,
}

impl Shape<'_> {
    pub fn is_sound(self) -> bool {
        let is_scored = match self.objective {
            Objective::Runtime { cutoff, penalty } => {
                cutoff > 0.0 && penalty >= 1.0 && (cutoff * penalty).is_finite()
            }
            Objective::Quality { .. } => true,
        };
        self.algorithms > 0 && is_scored && self.schema.is_sound()
    }

    pub fn has_steps(self, steps: &[usize]) -> bool {
        steps.iter().all(|&step| step < self.schema.steps.len())
    }

    pub fn has_features(self, features: impl IntoIterator<Item = usize>) -> bool {
        features.into_iter().all(|feature| feature < self.schema.features.len())
    }

    /// Whether `ranking` has each algorithm once.
    pub fn is_ranking(self, ranking: &[usize]) -> bool {
        itertools::sorted(ranking.iter().copied()).eq(0..self.algorithms)
    }

    pub fn is_schedule(self, schedule: &[Slot]) -> bool {
        schedule
            .iter()
            .all(|slot| slot.algorithm < self.algorithms && slot.budget.is_none_or(|seconds| seconds >= 0.0))
    }
}
