//! What a built-in selector is, and where it applies.

use solvefolio_learn::ModelKind;
use solvefolio_scenario::Dataset;

use crate::settings::{Readers, Setting};

/// What a selector is, and where it applies.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// As given to `--selector`.
    pub name: &'static str,
    /// One line for `--help`.
    pub summary: &'static str,
    /// The settings that it reads, besides those that all selectors or its model read.
    pub settings: &'static [&'static str],
    /// What it needs of a scenario and does not find there, if anything.
    pub lacks: fn(&Dataset) -> Option<&'static str>,
}

/// For [`About::lacks`]: a selector that applies everywhere.
pub(crate) fn nothing(_: &Dataset) -> Option<&'static str> {
    None
}

/// For [`About::lacks`]: a selector that shares out time.
pub(crate) fn runtimes(data: &Dataset) -> Option<&'static str> {
    data.objective.cutoff().is_none().then_some("runtimes, not a quality measure")
}

impl About {
    /// Whether `setting` has any effect, with this `model` if the selector takes one.
    pub fn reads(&self, setting: &Setting, model: ModelKind) -> bool {
        self.settings.contains(&setting.name)
            || match setting.readers {
                Readers::All => true,
                Readers::Named => false,
                Readers::Models(models) => self.settings.contains(&"model") && models.contains(&model),
            }
    }

    /// Whether the selector can be trained on `data`.
    pub fn applies_to(&self, data: &Dataset) -> bool {
        (self.lacks)(data).is_none()
    }
}
