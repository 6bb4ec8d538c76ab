//! A run's clocks and memory, held against its limits.

use std::time::Instant;

use super::usage::Usage;
use super::{Ending, Limits};

/// Seconds between two looks at a run's CPU time and memory.
pub const SAMPLING_INTERVAL: f64 = 0.02;
/// After an exact count of memory, the next waits this many times as long as it took.
const COUNTING_PAUSE: f64 = 20.0;

/// What a run has used so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Used {
    /// CPU seconds of all its processes.
    pub cpu: f64,
    /// Wall-clock seconds, without those in which it was suspended.
    pub wall: f64,
    /// Resident bytes.
    pub memory: u64,
}

/// Times are seconds on the run's own wall clock, which stands still while the run is suspended.
pub struct RunMeter {
    keeper: u32,
    pub limits: Limits,
    pub wall: f64,
    pub was_suspended: bool,
    last_tick: Instant,
    /// The last sample's CPU seconds, and its time.
    cpu: f64,
    sampled: f64,
    next_sample: f64,
    next_count: f64,
    /// Time in which the run neither used a core nor waited for one.
    idle: f64,
}

impl RunMeter {
    pub fn new(keeper: u32, limits: Limits) -> Self {
        Self {
            keeper,
            limits,
            wall: 0.0,
            was_suspended: false,
            last_tick: Instant::now(),
            cpu: 0.0,
            sampled: 0.0,
            // Most short runs never need a sample.
            next_sample: pause_for(limits.slack(0.0, 0.0, 0.0)),
            next_count: 0.0,
            idle: 0.0,
        }
    }

    /// Moves the clock on to `now`.
    pub fn tick(&mut self, now: Instant) {
        self.wall += (now - self.last_tick).as_secs_f64();
        self.last_tick = now;
    }

    /// Leaves out the time since the last tick.
    pub fn skip(&mut self) {
        self.last_tick = Instant::now();
        self.was_suspended = true;
    }

    /// Seconds until [`breach`](Self::breach) has news.
    pub fn pause(&self) -> f64 {
        (self.next_sample - self.wall).max(0.0)
    }

    pub fn used(&self) -> Used {
        let usage = Usage::below(self.keeper);
        Used { cpu: usage.cpu, wall: self.wall, memory: usage.resident() }
    }

    /// The limit that the run has reached, if any.
    pub fn breach(&mut self) -> Option<Ending> {
        if self.wall < self.next_sample {
            return None;
        }
        if self.limits.cpu.is_some() || self.limits.memory.is_some() {
            let usage = Usage::below(self.keeper);
            if !usage.runnable {
                self.idle += (self.wall - self.sampled - (usage.cpu - self.cpu)).max(0.0);
            }
            self.cpu = usage.cpu;
            self.sampled = self.wall;
            if self.exceeds_memory(&usage) {
                return Some(Ending::Memout);
            }
        }
        let slack = self.limits.slack(self.cpu, self.wall, self.idle);
        self.next_sample = self.wall + pause_for(slack);
        (slack <= 0.0).then_some(Ending::Timeout)
    }

    fn exceeds_memory(&mut self, usage: &Usage) -> bool {
        let Some(limit) = self.limits.memory else { return false };
        if usage.resident() <= limit || self.wall < self.next_count {
            return false;
        }
        let start = Instant::now();
        let bytes = usage.distinct_resident();
        self.next_count = self.wall + (COUNTING_PAUSE * start.elapsed().as_secs_f64()).min(1.0);
        bytes > limit
    }
}

/// The seconds until the next sample of a run that is `slack` seconds from a limit.
fn pause_for(slack: f64) -> f64 {
    slack.clamp(0.001, SAMPLING_INTERVAL)
}
