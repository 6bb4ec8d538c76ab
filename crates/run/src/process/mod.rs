//! Running one command under limits, so that none of its processes is left afterwards.

mod host;
mod keeper;
mod limits;
mod machine;
mod meter;
mod output;
mod suspension;
#[cfg(test)]
mod tests;
mod tree;
mod usage;

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use itertools::Itertools;
use nix::poll::{PollFd, PollFlags, poll};

use crate::Error;
pub(crate) use host::host;
pub use host::{Host, set_host};
pub use keeper::let_forks_overlap;
use keeper::{Keeper, KeeperNews};
pub use limits::{Clock, Limits};
pub use machine::usable_memory;
pub use meter::Used;
use meter::{RunMeter, SAMPLING_INTERVAL};
pub(crate) use output::{OutputLines, Tail, one_line};
pub use suspension::{suspensions, undisturbed};

/// How many bytes of standard error are kept, to say why a run failed.
const ERROR_TAIL: usize = 400;
/// The default capacity of a pipe.
const CHUNK: usize = 1 << 16;

/// Takes output as it comes.
type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// Is asked when a run reaches its time limit, and may take its time: the run is suspended meanwhile.
/// It gives the seconds by which the limit grows, or none to end the run.
pub type Extend<'a> = &'a (dyn Fn(Used) -> Option<f64> + Sync);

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

    /// Waits at most `seconds`, up to a minute, for that.
    pub(crate) fn is_raised_within(&self, seconds: f64) -> bool {
        let _ = readable([Some(&self.pipe.0)], seconds);
        self.is_raised()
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
pub(crate) struct ProcessWatch<'a> {
    pub limits: Limits,
    /// Seconds from SIGTERM to SIGKILL at the time limit. With none, the run is killed at once.
    pub grace: Option<f64>,
    pub stop: Option<&'a Stop>,
}

impl ProcessWatch<'_> {
    /// Runs `command` to its end, and passes its standard output to `sink` as it comes.
    pub fn run(&self, command: Command, sink: Sink) -> Result<Exit, Error> {
        self.run_extending(command, None, sink)
    }

    /// As [`run`](Self::run), but the time limit may be extended.
    pub fn run_extending(
        &self,
        mut command: Command,
        extend: Option<Extend>,
        sink: Sink,
    ) -> Result<Exit, Error> {
        let program = command.get_program().to_string_lossy().into_owned();
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let exit = Keeper::spawn(command).and_then(|keeper| self.watch(keeper, extend, sink));
        exit.map_err(|cause| Error::Start { program, cause })
    }

    fn watch(&self, mut keeper: Keeper, extend: Option<Extend>, sink: Sink) -> io::Result<Exit> {
        let mut meter = RunMeter::new(keeper.child.id(), self.limits);
        let mut streams = Streams::of(&mut keeper, sink);
        let mut imposed = None;
        let mut kill_at = f64::INFINITY;
        let report = loop {
            let pause = if imposed.is_some() { SAMPLING_INTERVAL } else { meter.pause() };
            let stop = self.stop.filter(|_| imposed.is_none()).map(|stop| &stop.pipe.0);
            streams.read([Some(&keeper.messages), stop], pause)?;
            // The time is taken before the news is, so no suspension before it goes unseen.
            let now = Instant::now();
            let [has_news] = readable([Some(&keeper.messages)], 0.0)?;
            match has_news.then(|| keeper.news()) {
                Some(KeeperNews::Over(report)) => {
                    meter.tick(now);
                    break report;
                }
                Some(KeeperNews::Suspended) => {
                    suspension::note();
                    keeper.resume();
                    meter.skip();
                }
                None => meter.tick(now),
            }
            if imposed.is_none() {
                imposed = self.verdict(&mut meter, &keeper, extend);
                match (imposed, self.grace) {
                    (None, _) => {}
                    (Some(Ending::Timeout), Some(grace)) => {
                        keeper.warn();
                        kill_at = meter.wall + grace;
                    }
                    (Some(_), _) => keeper.end(),
                }
            } else if meter.wall >= kill_at {
                keeper.end();
            }
        };
        while streams.read([None, None], 0.0)? {}

        // The keeper's clock is the finer, but it does not stop for a suspension.
        let wall = report.wall.filter(|_| !meter.was_suspended).unwrap_or(meter.wall);
        // A run that ends by itself can no longer be extended, so it is not held to a limit that might have grown.
        let late = extend.is_none() && self.limits.slack(report.cpu, wall, 0.0) < 0.0;
        let ending = imposed.unwrap_or(if late { Ending::Timeout } else { Ending::Finished(report.status) });
        Ok(Exit { ending, cpu: report.cpu, wall, errors: streams.errors.into_line() })
    }

    /// Why the run must end now, if it must.
    fn verdict(&self, meter: &mut RunMeter, keeper: &Keeper, extend: Option<Extend>) -> Option<Ending> {
        if self.stop.is_some_and(Stop::is_raised) || suspension::is_spoilt() {
            return Some(Ending::Stopped);
        }
        let breach = meter.breach()?;
        let (Ending::Timeout, Some(extend)) = (breach, extend) else { return Some(breach) };
        keeper.suspend();
        let used = meter.used();
        let more = extend(used);
        keeper.resume();
        meter.skip();
        let Some(seconds) = more else { return Some(breach) };
        meter.limits.cpu = meter.limits.cpu.map(|limit| limit.max(used.cpu) + seconds);
        meter.limits.wall = meter.limits.wall.map(|limit| limit.max(used.wall) + seconds);
        None
    }
}

/// A run's standard output and standard error.
struct Streams<'a> {
    pipes: [Option<PipeReader>; 2],
    buffer: Vec<u8>,
    output: Sink<'a>,
    errors: Tail,
}

impl<'a> Streams<'a> {
    fn of(keeper: &mut Keeper, output: Sink<'a>) -> Self {
        let pipes =
            [keeper.child.stdout.take().map(OwnedFd::from), keeper.child.stderr.take().map(OwnedFd::from)];
        let pipes = pipes.map(|pipe| pipe.map(PipeReader::from));
        Self { pipes, buffer: vec![0; CHUNK], output, errors: Tail::new(ERROR_TAIL) }
    }

    /// Waits at most `seconds` for output or for one of `others`, takes in a chunk, and tells whether a stream stirred.
    fn read(&mut self, others: [Option<&PipeReader>; 2], seconds: f64) -> io::Result<bool> {
        let [output, error, ..] =
            readable([self.pipes[0].as_ref(), self.pipes[1].as_ref(), others[0], others[1]], seconds)?;
        let sinks: [Sink; 2] = [self.output, &mut |chunk| self.errors.feed(chunk)];
        for ((slot, ready), sink) in self.pipes.iter_mut().zip([output, error]).zip(sinks) {
            let Some(pipe) = slot.as_mut().filter(|_| ready) else { continue };
            match pipe.read(&mut self.buffer)? {
                0 => *slot = None,
                length => sink(&self.buffer[..length]),
            }
        }
        Ok(output || error)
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
    let exit =
        ProcessWatch { limits, ..ProcessWatch::default() }.run(command, &mut |chunk| output.feed(chunk))?;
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
