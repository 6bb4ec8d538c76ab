//! Searching a typed parameter space for the configuration with the lowest mean cost over instances.
//!
//! A [`Search`] proposes configurations of a [`Space`] by a [`Strategy`], and races each against the best so far on
//! the instances of a [`Target`], so that poor ones cost few runs.

mod condition;

mod local;
mod minimise;
mod race;
mod space;
mod strategy;
mod supervisor;
mod surrogate;
#[cfg(test)]
mod tests;
mod trial;
mod value_set;

pub use condition::{Condition, Operand, Relation};
pub use minimise::{descend, minimise};
pub use space::{Configuration, Parameter, Space, SpaceError};
pub use strategy::{Budget, Search, SearchProgress, Strategy};
pub use supervisor::Supervisor;
pub use trial::{History, Measurement, Target, Trial};
pub use value_set::ValueSet;
