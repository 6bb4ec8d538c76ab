//! Limits on a run, and the clocks that measure it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use solvefolio_scenario::names;

/// What a run may use, over all its processes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    /// CPU seconds. A run that sleeps or blocks for this long, and for a second at least, is stopped too.
    pub cpu: Option<f64>,
    /// Wall-clock seconds.
    pub wall: Option<f64>,
    /// Resident bytes.
    pub memory: Option<u64>,
}

impl Limits {
    /// Only a limit on CPU time.
    pub fn cpu(seconds: f64) -> Self {
        Self { cpu: Some(seconds), ..Self::default() }
    }

    /// Only a limit on wall-clock time.
    pub fn wall(seconds: f64) -> Self {
        Self { wall: Some(seconds), ..Self::default() }
    }

    /// The tighter of the two time limits.
    pub(crate) fn seconds(&self) -> Option<f64> {
        self.cpu.into_iter().chain(self.wall).reduce(f64::min)
    }

    /// Seconds until a run that has used this much can reach a limit on one core; negative if it has.
    pub(super) fn slack(&self, cpu: f64, wall: f64, idle: f64) -> f64 {
        let by_cpu = self.cpu.map_or(f64::INFINITY, |limit| (limit - cpu).min(limit.max(1.0) - idle));
        by_cpu.min(self.wall.map_or(f64::INFINITY, |limit| limit - wall))
    }
}

/// Which time is limited and scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// The time that a user waits.
    #[default]
    Wall,
    /// User and system time, which other load on the machine changes little.
    Cpu,
}

impl Clock {
    /// Limits with `seconds` on this clock.
    pub fn limits(self, seconds: Option<f64>, memory: Option<u64>) -> Limits {
        Limits { cpu: self.pick(seconds, None), wall: self.pick(None, seconds), memory }
    }

    /// The one of two values that belongs to this clock.
    pub fn pick<T>(self, cpu: T, wall: T) -> T {
        match self {
            Self::Cpu => cpu,
            Self::Wall => wall,
        }
    }
}

impl FromStr for Clock {
    type Err = solvefolio_scenario::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Ok([Self::Wall, Self::Cpu][names::position("clock", name, ["wall", "cpu"])?])
    }
}
