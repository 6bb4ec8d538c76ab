//! What every job that runs solvers needs: their limits, a way to cancel them, and a host for our own.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde::Deserialize;
pub use solvefolio_run::{Clock, Host, set_host};
use solvefolio_run::{Stop, usable_memory};

use super::Memory;
use crate::jobs::{JobError, Monitor};

/// How often a monitor is asked whether to stop.
const CANCEL_INTERVAL: Duration = Duration::from_millis(50);

/// The clock and the memory of each run.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct LimitOptions {
    /// The time that is limited and counted; CPU time changes little with other load on the machine
    #[cfg_attr(feature = "cli", arg(long, default_value = "wall", value_name = "wall|cpu"))]
    pub clock: Clock,
    /// Memory for each run: MiB, or with a unit as in 8G [default: an equal share of the machine's]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIZE"))]
    pub memory: Option<Memory>,
}

impl LimitOptions {
    /// The bytes of each of `runs` runs at once. By default a tenth of all memory is left to the system and to us.
    pub fn memory_for(&self, runs: usize) -> Option<u64> {
        self.memory.map(Memory::bytes).or_else(|| Some(usable_memory()? / 10 * 9 / runs.max(1) as u64))
    }
}

/// Calls `work` with a [`Stop`] that is raised as soon as `monitor` cancels, even in the middle of a long run.
pub fn until_cancelled<T>(
    monitor: &dyn Monitor,
    work: impl FnOnce(&Stop) -> Result<T, JobError>,
) -> Result<T, JobError> {
    let stop =
        Stop::new().map_err(|cause| solvefolio_run::Error::Start { program: "solvers".into(), cause })?;
    let stop = &stop;
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            while done.recv_timeout(CANCEL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if monitor.advance(0).is_break() {
                    return stop.raise();
                }
            }
        });
        work(stop)
    })
}
