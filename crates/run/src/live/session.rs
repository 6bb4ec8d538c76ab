//! The terms of one play, its clock, and reading the instance within them.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use crate::{Clock, Domain, Error, Instance, Stop};

/// How often the timeout is looked at while an instance is read.
const READING_INTERVAL: Duration = Duration::from_millis(20);

/// The terms of one play.
#[derive(Clone, Copy, Debug)]
pub struct Session {
    /// When the time began to run.
    pub start: Start,
    /// Seconds for everything. With none, the policy plans for its own cutoff, and its last run has no limit.
    pub timeout: Option<f64>,
    /// The time that `timeout` and all budgets are in.
    pub clock: Clock,
    /// How many solvers may run at once.
    pub cores: usize,
    /// Resident bytes for each run.
    pub memory: Option<u64>,
    /// The seed of each run.
    pub seed: u64,
    /// Whether an UNSAT answer must come with a DRAT proof, for [`Record::proof`](super::Record::proof).
    pub proof: bool,
    /// Whether an UNSAT answer counts only once its proof has been checked.
    pub verify: bool,
    /// Whether the user vouches that our features are those that the policy was trained on.
    pub same_features: bool,
}

/// A moment on both clocks.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    wall: Instant,
    cpu: ProcessTime,
}

impl Start {
    /// This moment.
    pub fn now() -> Self {
        Self { wall: Instant::now(), cpu: ProcessTime::now() }
    }
}

impl Session {
    /// Seconds since the start, if the child processes that were waited for have used so many `cpu` seconds.
    pub fn elapsed(&self, cpu: f64) -> f64 {
        match self.clock {
            Clock::Wall => self.start.wall.elapsed().as_secs_f64(),
            Clock::Cpu => self.start.cpu.elapsed().as_secs_f64() + cpu,
        }
    }

    /// Whether an UNSAT answer needs more than a solver's word.
    pub(super) fn needs_proof(&self) -> bool {
        self.proof || self.verify
    }

    /// Reads an instance and makes it ready for solvers. None if the time is up, or `stop` is raised, before that.
    ///
    /// Reading cannot be interrupted, and a pipe may never end, so it is left to a thread that can be abandoned.
    pub fn open(&self, path: &Path, domain: &Domain, stop: &Stop) -> Result<Option<Instance>, Error> {
        let (sender, opened) = mpsc::channel();
        let path = path.to_owned();
        let domain = domain.clone();
        let reader = std::thread::spawn(move || {
            let instance = Instance::open(&path, &domain);
            let _ = sender.send(instance.and_then(|instance| instance.readable_file().map(|_| instance)));
        });
        while !stop.is_raised() && self.timeout.is_none_or(|timeout| self.elapsed(0.0) < timeout) {
            match opened.recv_timeout(READING_INTERVAL) {
                Ok(instance) => return instance.map(Some),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    std::panic::resume_unwind(reader.join().expect_err("the reader sends unless it panics"))
                }
            }
        }
        Ok(None)
    }
}
