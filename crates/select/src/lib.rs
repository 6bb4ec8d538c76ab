//! Algorithm selectors, schedules and their cross-validation. This crate does no I/O.
//!
//! A [`Config`] names one of the [`SELECTORS`] and its settings. [`cross_validate`] scores it, or any other
//! [`Selector`], and [`Model`] is the stored form of one that was trained.

mod about;
pub mod budget;
mod checked;
mod completion;
mod config;
mod cost;
mod evaluation;
pub mod experiment;
mod explanation;
mod method;
mod model;
mod nearest;
pub mod online;
mod pairs;
mod pick;
mod pipeline;
mod registry;
mod schedule;
mod selectors;
pub mod settings;
mod shape;
mod similarity;
mod stored;
mod targets;
#[cfg(test)]
mod tests;
mod training;
pub mod tune;
mod view;

pub use about::About;
pub use checked::{CheckedConfig, WithLearner};
pub use completion::completed;
pub use config::Config;
pub use evaluation::*;
pub use explanation::{Explanation, Forecast, Neighbour};
pub use model::Model;
pub use pipeline::best_subset;
pub use registry::{BuiltinSelector, SELECTORS};
pub use selectors::default::{Ablated, Part};

/// Why a selector could not be trained, scored or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The data is at fault.
    #[error(transparent)]
    Scenario(#[from] solvefolio_scenario::Error),
    /// A model could not be fitted.
    #[error(transparent)]
    Learn(#[from] solvefolio_learn::Error),
    /// A setting is unknown, out of range, or not read by the selector.
    #[error("{0}")]
    Setting(String),
    /// The selector does not apply to this kind of scenario.
    #[error("the selector '{selector}' needs {needs}")]
    NotApplicable {
        /// Its name.
        selector: &'static str,
        /// What the scenario lacks.
        needs: &'static str,
    },
    /// A selector built on an outside model was to be stored.
    #[error("a selector built on an outside model cannot be stored")]
    NotStorable,
    /// The progress callback asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// A selector from outside this crate failed.
    #[error(transparent)]
    Outside(Box<dyn std::error::Error + Send + Sync>),
}
