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
mod objective;
mod observations;
mod plan;
mod plan_file;
mod playing;
mod replay;
mod schema;
mod score;
pub mod stored;
pub mod table;

pub use dataset::Dataset;
pub use driver::*;
pub use error::{Error, Problem};
pub use folds::*;
pub use instances::Instances;
pub use model::{Distrust, FeatureRecord, FeatureTable, GroundTruth, Measure, RunRecord, Scenario, Status};
pub use objective::{Objective, Scoring};
pub use observations::{Coverage, Observations, Observed};
pub use plan::{Plan, Schedule, Slot, Step};
pub use plan_file::write_plans;
pub use playing::Played;
pub use schema::{Feature, FeatureSchema, FeatureStep};
pub use score::{Bounds, Detail, Losses, Scores};
