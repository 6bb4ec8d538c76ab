//! What the searching commands share: their budget, its progress bar, and ending early on Ctrl-C.

use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use solvefolio_learn::search;
use solvefolio_run::{Stop, clean_up_and};

use crate::cli::output;

const DEFAULT_TRIALS: usize = 100;
const TICKS: usize = 1000;

#[derive(clap::Args)]
pub struct Budget {
    /// Try at most this many configurations [default: 100, unless a time is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    trials: Option<u32>,
    /// Begin nothing new after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<f64>,
}

impl Budget {
    /// The budget, with a further limit on the sum of the runs' seconds.
    pub fn with_run_time(&self, run_time: Option<f64>) -> search::Budget {
        let unless_given = if self.time.or(run_time).is_some() { usize::MAX } else { DEFAULT_TRIALS };
        search::Budget {
            trials: self.trials.map_or(unless_given, |trials| trials as usize),
            time: self.time.unwrap_or(f64::INFINITY),
            run_time: run_time.unwrap_or(f64::INFINITY),
        }
    }
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds < 1e9)
        .ok_or("expected a positive number of seconds")
}

/// Shows the share of a budget that is used.
pub struct Meter(ProgressBar);

impl Meter {
    pub fn new() -> Self {
        Self(output::shown(
            ProgressBar::new(TICKS as u64),
            "{wide_bar} {percent}%, {eta} left",
            "trial 1".into(),
        ))
    }

    pub fn show(&self, trials: usize, used: f64) {
        self.0.set_message(format!("trial {trials}"));
        self.0.set_position((used.min(1.0) * TICKS as f64) as u64);
    }
}

/// A stop that Ctrl-C or SIGTERM raises. A second signal ends the process at once.
pub fn stop_on_signal() -> Result<Arc<Stop>> {
    let (stop, mut signals) = (Arc::new(Stop::new()?), Signals::new([SIGINT, SIGTERM])?);
    let raised = stop.clone();
    std::thread::spawn(move || {
        for signal in signals.forever() {
            if raised.is_raised() {
                clean_up_and(|| _ = signal_hook::low_level::emulate_default_handler(signal));
            }
            output::note("stopping, to keep the best so far");
            raised.raise();
        }
    });
    Ok(stop)
}
