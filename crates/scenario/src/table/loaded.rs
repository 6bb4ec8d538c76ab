//! What reading a scenario gives.

use super::role::Reading;
use crate::{Problem, Scenario};

/// A scenario, and what its user should know about how it was read.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// What was read.
    pub scenario: Scenario,
    /// Such as instances that one table has and another lacks.
    pub warnings: Vec<Problem>,
    /// What the columns of each table were taken for. Empty for a folder, whose columns are fixed.
    pub readings: Vec<Reading>,
}
