//! What a search learns from outside its own runs: the time, and which configurations must not win.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::Configuration;

/// Oversees a search.
pub trait Supervisor: Sync {
    /// The time on the clock by which the budget is spent, since any fixed moment.
    fn now(&self) -> Duration;

    /// Whether `configuration` may win. A later run can show that an earlier answer was wrong, so this may turn false
    /// at any time.
    fn trusts(&self, configuration: &Configuration) -> bool;
}

/// Goes by the wall clock, and trusts every configuration.
pub(super) struct Unsupervised;

impl Supervisor for Unsupervised {
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn trusts(&self, _configuration: &Configuration) -> bool {
        true
    }
}
