//! One run of one solver on one instance, with its result checked.

mod competition;
mod generic;
mod judge;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use solvefolio_sat::Answer;
use solvefolio_scenario::Status;

use crate::cleanup::Scratch;
use crate::portfolio::template::{INSTANCE, PROOF, RESULT, SEED, TIMEOUT};
use crate::process::{Exit, Tail, Watch};
use crate::{Error, Instance, Limits, Portfolio, Solver, Stop};
use judge::{Channel, Judge};

/// How many bytes of a solver's output are kept, if any are.
pub const OUTPUT_LIMIT: usize = 64 << 20;
/// Seconds that an anytime solver has after SIGTERM, to print its best solution.
const GRACE: f64 = 1.0;
/// Solvers take seeds from 1 to this.
const LARGEST_SEED: u64 = 2_000_000_000;
/// `{timeout}` for a run without a limit: a year.
const NO_TIMEOUT: f64 = 31_536_000.0;

/// The terms of one run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attempt<'a> {
    /// What it may use.
    pub limits: Limits,
    /// Its `{seed}`.
    pub seed: u64,
    /// The absolute path of the DRAT proof to write.
    pub proof: Option<&'a Path>,
    /// Ends it early.
    pub stop: Option<&'a Stop>,
    /// Whether to fill [`Outcome::output`].
    pub keep_output: bool,
}

/// What came of a run.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// `Ok`, `Timeout`, `Memout`, `Crash`, `Other` if it gave up or was wrong, or `Unknown` if it was stopped.
    pub status: Status,
    /// Whether it gave an answer that is false.
    pub wrong: bool,
    /// CPU seconds of all its processes.
    pub cpu: f64,
    /// Wall-clock seconds.
    pub wall: f64,
    /// The value that it printed, where the portfolio asks for one.
    pub quality: Option<f64>,
    /// Its answer to a SAT instance.
    pub answer: Answer,
    /// Why it failed; empty if it did not.
    pub remark: String,
    /// Its exit code, if it ended by itself.
    pub exit_code: Option<i32>,
    /// The last [`OUTPUT_LIMIT`] bytes of its standard output and result file, if they were asked for.
    pub output: Vec<u8>,
}

impl Outcome {
    fn succeeded(exit: &Exit) -> Self {
        Self {
            status: Status::Ok,
            wrong: false,
            cpu: exit.cpu,
            wall: exit.wall,
            quality: None,
            answer: Answer::Unknown,
            remark: String::new(),
            exit_code: exit.code(),
            output: Vec::new(),
        }
    }

    fn failed(exit: &Exit) -> Self {
        let (status, remark) = exit.failure();
        Self { status, remark, ..Self::succeeded(exit) }
    }

    /// The outcome of a solver that could not be started.
    pub(crate) fn unstarted(error: &Error) -> Self {
        let exit =
            Exit { ending: crate::process::Ending::Stopped, cpu: 0.0, wall: 0.0, errors: String::new() };
        Self { status: Status::Crash, remark: error.to_string(), ..Self::succeeded(&exit) }
    }
}

impl Portfolio {
    /// Runs `solver`, which need not be one of the portfolio's, and waits until all its processes are gone.
    ///
    /// Whatever the solver does is an outcome. It is an error only if it cannot be started.
    pub fn run(&self, solver: &Solver, instance: &Instance, attempt: &Attempt) -> Result<Outcome, Error> {
        let mut judge = Judge::new(&self.domain, instance.formula().map(|formula| &**formula))?;
        let template = solver.template(attempt.proof.is_some())?;
        let scratch = template.mentions(RESULT).then(Scratch::new).transpose()?;
        let result = scratch.as_ref().map(|scratch| scratch.join("result")).unwrap_or_default();
        let file = instance.readable_file()?;
        let seed = (attempt.seed.wrapping_sub(1) % LARGEST_SEED + 1).to_string();
        let timeout =
            attempt.limits.seconds().unwrap_or(NO_TIMEOUT).clamp(1.0, NO_TIMEOUT).ceil().to_string();
        let values = [
            (INSTANCE, file.as_os_str()),
            (SEED, seed.as_ref()),
            (TIMEOUT, timeout.as_ref()),
            (RESULT, result.as_os_str()),
            (PROOF, attempt.proof.map(Path::as_os_str).unwrap_or_default()),
        ];
        let command = template.command(self.folder.as_deref(), &values)?;

        let mut output = Tail::new(OUTPUT_LIMIT);
        let mut take = |chunk: &[u8], channel| {
            judge.feed(chunk, channel);
            if attempt.keep_output {
                output.feed(chunk);
            }
        };
        let grace = self.domain.maximizes().map(|_| GRACE);
        let exit = Watch { limits: attempt.limits, grace, stop: attempt.stop }
            .run(command, &mut |chunk| take(chunk, Channel::Output))?;
        take(&[], Channel::Output);
        if let Ok(mut file) = File::open(&result) {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = file.read(&mut buffer) {
                take(&buffer[..length], Channel::ResultFile);
            }
            take(&[], Channel::ResultFile);
        }
        Ok(Outcome { output: output.into_bytes(), ..judge.verdict(&exit) })
    }
}
