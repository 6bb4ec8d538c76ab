//! Choosing an algorithm's parameters from data.
//!
//! For a program with many parameters, a [`SpaceFile`] says which there are and a [`Workload`] runs it on instances.
//! A [`Search`](solvefolio_learn::search::Search) of that workload finds one configuration, [`portfolio`] finds
//! several that complement each other, and [`PerInstance`] learns which to use on what.
//!
//! For an algorithm with one real parameter, [`guarantees`] chooses it exactly, online or privately.

mod error;
mod flags;
pub mod guarantees;
mod per_instance;
pub mod portfolio;
mod program;
mod recorder;
mod score;
mod space_file;
mod stored;
mod subset;
mod suggester;
#[cfg(test)]
mod testing;
mod workload;

pub use error::Error;
pub use flags::Flags;
pub use per_instance::PerInstance;
pub use program::{Program, shell_line};
pub use score::CostSummary;
pub use space_file::SpaceFile;
pub use subset::Subset;
pub use suggester::{Suggester, measure_features};
pub use workload::{SearchJournal, Workload};
