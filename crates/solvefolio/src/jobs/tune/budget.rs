//! The budget of a search, for `tune` and `configure`, and how much of it is used.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Deserialize;
use solvefolio_learn::search::Budget;

use crate::jobs::Monitor;
use crate::jobs::limits::Seconds;

const DEFAULT_TRIALS: usize = 100;

/// When a search ends.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct SearchBudget {
    /// Try at most this many configurations [default: 100, unless a time is given]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub trials: Option<NonZeroUsize>,
    /// Begin nothing new after this long: seconds, or a time such as 10m or 2h
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS"))]
    pub time: Option<Seconds>,
}

impl SearchBudget {
    /// The budget, with a further limit on the sum of the runs' seconds.
    pub(crate) fn with_run_time(self, run_time: Option<Seconds>) -> Budget {
        let unless_given = if self.time.or(run_time).is_some() { usize::MAX } else { DEFAULT_TRIALS };
        Budget {
            trials: self.trials.map_or(unless_given, NonZeroUsize::get),
            time: self.time.map_or(f64::INFINITY, Seconds::get),
            run_time: run_time.map_or(f64::INFINITY, Seconds::get),
        }
    }
}

/// Tells a monitor what share of a budget is used.
pub(crate) struct Gauge<'a> {
    monitor: &'a dyn Monitor,
    percent: AtomicUsize,
}

impl<'a> Gauge<'a> {
    /// Begins the stage of searching.
    pub fn start(monitor: &'a dyn Monitor) -> Self {
        monitor.stage("searching, in % of the budget", Some(100));
        Self { monitor, percent: AtomicUsize::new(0) }
    }

    pub fn show(&self, used: f64) -> ControlFlow<()> {
        let percent = (100.0 * used.min(1.0)) as usize;
        self.monitor.advance(percent.saturating_sub(self.percent.fetch_max(percent, Ordering::Relaxed)))
    }
}
