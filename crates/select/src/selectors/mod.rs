//! One module per selector.

pub mod default;
pub mod image;
pub mod isac;
pub mod knn;
pub mod multi_output;
pub mod multiclass;
pub mod pairwise_classification;
pub mod pairwise_regression;
pub mod regression;
pub mod sequential;
pub mod single_best;
pub mod static_schedule;
pub mod sunny;
pub mod survival;
