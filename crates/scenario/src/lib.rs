//! Algorithm-selection scenarios, the plans that selectors make on them, and their scores.
//!
//! A [`Scenario`] is the data as recorded. A [`Dataset`] is its dense form, which selectors learn from.
//! [`drive`] plays a [`Policy`] in a [`World`] and yields a [`Plan`], which [`Losses`] scores.

pub mod aslib;
mod dataset;
mod driver;
mod error;
pub mod files;
mod folds;
mod instances;
pub mod limits;
mod model;
pub mod names;
mod plan;
mod plan_file;
mod schema;
mod score;
pub mod stored;
pub mod table;

pub use dataset::{Dataset, Objective, Scoring};
pub use driver::{Decision, Failure, Observation, Policy, Resources, World, drive};
pub use error::{Error, Problem};
pub use folds::{DEFAULT_FOLDS, Folds, Split};
pub use instances::Instances;
pub use model::{FeatureRecord, FeatureTable, GroundTruth, Measure, RunRecord, Scenario, Status};
pub use plan::{Plan, Schedule, Slot, Step};
pub use plan_file::write_plans;
pub use schema::{Feature, FeatureSchema, FeatureStep};
pub use score::{Losses, Scores};
