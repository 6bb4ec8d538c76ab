//! Running one command under limits, so that none of its processes is left afterwards.

mod keeper;
mod limits;
mod output;
#[cfg(test)]
mod tests;
mod usage;

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use itertools::Itertools;
use nix::poll::{PollFd, PollFlags, poll};

use crate::Error;
use keeper::Keeper;
pub use limits::{Clock, Limits};
pub(crate) use output::{Lines, Tail};
use usage::Usage;
pub use usage::physical_memory;

/// Seconds between two looks at a run's CPU time and memory.
const SAMPLING_INTERVAL: f64 = 0.02;
/// How many bytes of standard error are kept, to say why a run failed.
const ERROR_TAIL: usize = 400;
/// The default capacity of a pipe.
const CHUNK: usize = 1 << 16;

/// Takes output as it comes.
type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// Ends runs from another thread.
#[derive(Debug)]
pub struct Stop {
    raised: AtomicBool,
    pipe: (PipeReader, PipeWriter),
}

impl Stop {
    /// One that is not raised.
    pub fn new() -> io::Result<Self> {
        Ok(Self { raised: AtomicBool::new(false), pipe: io::pipe()? })
    }

    /// Ends all runs that watch this, now and later.
    pub fn raise(&self) {
        if !self.raised.swap(true, Ordering::SeqCst) {
            // The byte is never read, so it wakes every watcher.
            let _ = (&self.pipe.1).write(&[0]);
        }
    }

    /// Whether [`raise`](Self::raise) was called.
    pub fn is_raised(&self) -> bool {
        self.raised.load(Ordering::SeqCst)
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Finished(ExitStatus),
    Timeout,
    Memout,
    Stopped,
}

/// A run that is over.
#[derive(Debug)]
pub(crate) struct Exit {
    pub ending: Ending,
    pub cpu: f64,
    pub wall: f64,
    /// The end of standard error, on one line.
    pub errors: String,
}

/// How a command is watched.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Watch<'a> {
    pub limits: Limits,
    /// Seconds from SIGTERM to SIGKILL at the time limit. With none, the run is killed at once.
    pub grace: Option<f64>,
    pub stop: Option<&'a Stop>,
}

impl Watch<'_> {
    /// Runs `command` to its end, and passes its standard output to `sink` as it comes.
    pub fn run(&self, mut command: Command, sink: Sink) -> Result<Exit, Error> {
        let program = command.get_program().to_string_lossy().into_owned();
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let start = Instant::now();
        let exit = Keeper::spawn(command).and_then(|keeper| self.watch(keeper, start, sink));
        exit.map_err(|cause| Error::Start { program, cause })
    }

    fn watch(&self, mut keeper: Keeper, start: Instant, sink: Sink) -> io::Result<Exit> {
        let mut errors = Tail::new(ERROR_TAIL);
        let mut streams =
            [keeper.child.stdout.take().map(OwnedFd::from), keeper.child.stderr.take().map(OwnedFd::from)]
                .map(|stream| stream.map(PipeReader::from));
        let mut buffer = vec![0; CHUNK];
        let mut meter = Meter::default();
        let (mut imposed, mut kill_at) = (None, f64::INFINITY);
        loop {
            let now = start.elapsed().as_secs_f64();
            if imposed.is_none() {
                imposed = self.verdict(&mut meter, &keeper, now);
                match (imposed, self.grace) {
                    (None, _) => {}
                    (Some(Ending::Timeout), Some(grace)) => {
                        keeper.warn();
                        kill_at = now + grace;
                    }
                    (Some(_), _) => keeper.end(),
                }
            } else if now >= kill_at {
                keeper.end();
            }

            let pause = if imposed.is_some() { SAMPLING_INTERVAL } else { meter.next_sample - now };
            let stop = self.stop.filter(|_| imposed.is_none()).map(|stop| &stop.pipe.0);
            let [output, error, over, _] =
                readable([streams[0].as_ref(), streams[1].as_ref(), Some(&keeper.report), stop], pause)?;
            let sinks: [Sink; 2] = [sink, &mut |chunk| errors.feed(chunk)];
            for ((slot, ready), sink) in streams.iter_mut().zip([output, error]).zip(sinks) {
                let Some(stream) = slot.as_mut().filter(|_| ready) else { continue };
                match stream.read(&mut buffer)? {
                    0 => *slot = None,
                    length => sink(&buffer[..length]),
                }
            }
            // Polling is not atomic, so the streams get one more look after the report is seen.
            if over && readable([streams[0].as_ref(), streams[1].as_ref()], 0.0)? == [false; 2] {
                break;
            }
        }
        let wall = start.elapsed().as_secs_f64();
        let (status, cpu) = keeper.read_report();
        let late = self.limits.slack(cpu, wall, 0.0) < 0.0;
        let ending = imposed.unwrap_or(if late { Ending::Timeout } else { Ending::Finished(status) });
        let errors = errors
            .into_text()
            .split(char::is_control)
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .join(" ");
        Ok(Exit { ending, cpu, wall, errors })
    }

    /// Why the run must end now, if it must.
    fn verdict(&self, meter: &mut Meter, keeper: &Keeper, now: f64) -> Option<Ending> {
        if self.stop.is_some_and(Stop::is_raised) {
            return Some(Ending::Stopped);
        }
        if now < meter.next_sample {
            return None;
        }
        // The first call only sets the time of the first sample: most short runs never need one.
        if meter.next_sample > 0.0 && (self.limits.cpu.is_some() || self.limits.memory.is_some()) {
            meter.sample(Usage::below(keeper.child.id()), now);
        }
        let slack = self.limits.slack(meter.usage.cpu, now, meter.idle);
        meter.next_sample = now + slack.clamp(0.001, SAMPLING_INTERVAL);
        if self.limits.memory.is_some_and(|limit| meter.usage.memory > limit) {
            return Some(Ending::Memout);
        }
        (slack <= 0.0).then_some(Ending::Timeout)
    }
}

/// The last sample of a run's usage. Times are seconds since its start.
#[derive(Default)]
struct Meter {
    usage: Usage,
    sampled: f64,
    next_sample: f64,
    /// Time in which the run neither used a core nor waited for one.
    idle: f64,
}

impl Meter {
    fn sample(&mut self, usage: Usage, now: f64) {
        if !usage.runnable {
            self.idle += (now - self.sampled - (usage.cpu - self.usage.cpu)).max(0.0);
        }
        (self.usage, self.sampled) = (usage, now);
    }
}

/// Waits at most `seconds` for any pipe to hold data or be closed, and tells which do.
fn readable<const N: usize>(pipes: [Option<&PipeReader>; N], seconds: f64) -> io::Result<[bool; N]> {
    let mut polled =
        pipes.iter().flatten().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN)).collect_vec();
    while let Err(error) = poll(&mut polled, (seconds * 1e3).ceil() as u16) {
        if error != nix::Error::EINTR {
            return Err(error.into());
        }
    }
    let mut ready = polled.iter().map(|pipe| pipe.any().unwrap_or(true));
    Ok(pipes.map(|pipe| pipe.is_some() && ready.next() == Some(true)))
}

/// Runs a helper program, and gives the last `limit` bytes of what it prints.
pub(crate) fn capture(command: Command, limits: Limits, limit: usize) -> Result<(Exit, Tail), Error> {
    let mut output = Tail::new(limit);
    let exit = Watch { limits, ..Watch::default() }.run(command, &mut |chunk| output.feed(chunk))?;
    Ok((exit, output))
}

impl Exit {
    /// The exit code of a run that ended by itself.
    pub fn code(&self) -> Option<i32> {
        match self.ending {
            Ending::Finished(status) => status.code(),
            _ => None,
        }
    }

    /// The status and the cause of a run that gave no result.
    pub fn failure(&self) -> (solvefolio_scenario::Status, String) {
        use solvefolio_scenario::Status;
        const ALLOCATION_FAILURES: [&str; 4] =
            ["bad_alloc", "out of memory", "outofmemory", "memory allocation of"];
        match self.ending {
            Ending::Timeout => (Status::Timeout, "out of time".into()),
            Ending::Memout => (Status::Memout, "out of memory".into()),
            Ending::Stopped => (Status::Unknown, "stopped".into()),
            Ending::Finished(status) => {
                let errors = self.errors.to_lowercase();
                let starved = ALLOCATION_FAILURES.iter().any(|sign| errors.contains(sign));
                let cause = format!("{status}{}{}", if errors.is_empty() { "" } else { ": " }, self.errors);
                (if starved { Status::Memout } else { Status::Crash }, cause)
            }
        }
    }
}
