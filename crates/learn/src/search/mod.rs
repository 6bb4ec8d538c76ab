//! Searching a typed parameter space for the configuration with the lowest mean cost over instances.
//!
//! A [`Search`] proposes configurations of a [`Space`] by a [`Strategy`], and races each against the best so far on
//! the instances of a [`Target`], so that poor ones cost few runs.

mod condition;
mod domain;
mod local;
mod minimise;
mod race;
mod space;
mod strategy;
mod surrogate;
#[cfg(test)]
mod tests;
mod trial;

pub use condition::{Condition, Operand, Relation};
pub use domain::Domain;
pub use minimise::{descend, minimise};
pub use space::{Configuration, Parameter, Space, SpaceError};
pub use strategy::{Budget, Progress, Search, Strategy};
pub use trial::{History, Run, Target, Trial};
