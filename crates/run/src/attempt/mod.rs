//! One run of one solver on one instance, with its result checked.

mod checker;
mod listener;
mod outcome;

use std::fs::File;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;

use solvefolio_scenario::Status;

use crate::cleanup::{Scratch, ensure_room};
use crate::domain::definition::Content;
use crate::portfolio::Invocation;
use crate::portfolio::template::{INSTANCE, PROOF, RESULT, SEED, SETTINGS, TIMEOUT};
use crate::process::{Ending, Exit, Extend, ProcessWatch, Tail};
use crate::{Error, Instance, Limits, Portfolio, Solver, Stop};
use listener::{Channel, Listener};
pub use outcome::{OUTPUT_LIMIT, Outcome};

/// Seconds that an anytime solver has after SIGTERM, to print its best solution.
const GRACE: f64 = 1.0;
/// Solvers take seeds from 1 to this.
const LARGEST_SEED: u64 = 2_000_000_000;
/// `{timeout}` for a run without a limit: a year.
const NO_TIMEOUT: f64 = 31_536_000.0;
/// How many bytes of a failed run's output are kept.
const OUTPUT_END: usize = 1000;

/// The terms of one run.
#[derive(Clone, Copy, Default)]
pub struct RunSetup<'a> {
    /// What it may use.
    pub limits: Limits,
    /// Its `{timeout}`, if that is not its limit.
    pub timeout: Option<f64>,
    /// Its `{seed}`.
    pub seed: u64,
    /// The absolute path of the DRAT proof to write.
    pub proof: Option<&'a Path>,
    /// Ends it early.
    pub stop: Option<&'a Stop>,
    /// May give it more time.
    pub extend: Option<Extend<'a>>,
    /// Whether to fill [`Outcome::output`].
    pub keep_output: bool,
}

impl RunSetup<'_> {
    fn solver_seed(&self) -> u64 {
        self.seed.wrapping_sub(1) % LARGEST_SEED + 1
    }
}

impl Portfolio {
    /// Runs `solver`, which need not be one of the portfolio's, and waits until all its processes are gone.
    /// Its answer is held against its witness, the instance and the user's checker; the rest is for the
    /// [`Judge`](crate::Judge).
    ///
    /// Whatever the solver does is an outcome. It is an error only if it or the checker cannot be started.
    pub fn run(&self, solver: &Solver, instance: &Instance, attempt: &RunSetup) -> Result<Outcome, Error> {
        let checker = self.check.template();
        let call = Invocation {
            proof: attempt.proof.is_some(),
            seeding: attempt.solver_seed() != 1,
            switch: instance.content().is_some_and(Content::needs_switch),
        };
        let watched = RunSetup { keep_output: attempt.keep_output || checker.is_some(), ..*attempt };
        let mut outcome = self.run_once(solver, call, instance, &watched)?;
        if call.seeding && outcome.status == Status::Crash && solver.refuses_seed(&outcome.remark) {
            outcome = self.run_once(solver, Invocation { seeding: false, ..call }, instance, &watched)?;
        }
        // The judge must hear of every run that it could rule on, even of one that names no answer.
        if outcome.status == Status::Ok && (checker.is_some() || self.reads_answers()) {
            outcome.claim.get_or_insert_default();
        }
        if let Some(checker) = checker.filter(|_| outcome.status == Status::Ok) {
            outcome = self.submit(&checker, instance, attempt, outcome)?;
        }
        if !attempt.keep_output {
            outcome.output = Vec::new();
        }
        if !matches!(outcome.status, Status::Crash | Status::Other) {
            outcome.output_end = String::new();
        }
        Ok(outcome)
    }

    fn run_once(
        &self,
        solver: &Solver,
        call: Invocation,
        instance: &Instance,
        attempt: &RunSetup,
    ) -> Result<Outcome, Error> {
        let template = solver.template_for(call)?;
        let scratch =
            (template.mentions(RESULT) || template.mentions(SETTINGS)).then(Scratch::new).transpose()?;
        let [result, settings] = ["result", "settings"]
            .map(|name| scratch.as_ref().map(|scratch| scratch.join(name)).unwrap_or_default());
        if let Some((_, text)) = solver.settings() {
            std::fs::write(&settings, text).map_err(Error::io(&settings))?;
        }
        let file = instance.file(solver.form())?;
        let seed = attempt.solver_seed().to_string();
        let timeout = attempt.timeout.or(attempt.limits.seconds()).unwrap_or(NO_TIMEOUT);
        let timeout = timeout.clamp(1.0, NO_TIMEOUT).ceil().to_string();
        let values = [
            (INSTANCE, file.as_os_str()),
            (SEED, seed.as_ref()),
            (TIMEOUT, timeout.as_ref()),
            (RESULT, result.as_os_str()),
            (SETTINGS, settings.as_os_str()),
            (PROOF, attempt.proof.map(Path::as_os_str).unwrap_or_default()),
        ];
        let command = template.command(self.folder.as_deref(), &values)?;

        let rule = self.rule_for(solver);
        let mut listener = Listener::new(&rule, instance.content());
        let mut output = Tail::new(if attempt.keep_output { OUTPUT_LIMIT } else { 0 });
        let mut end = Tail::new(OUTPUT_END);
        let mut take = |chunk: &[u8], channel| {
            listener.feed(chunk, channel);
            output.feed(chunk);
            if channel == Channel::Output {
                end.feed(chunk);
            }
        };
        let grace = self.domain.maximizes().map(|_| GRACE);
        let watch = ProcessWatch { limits: attempt.limits, grace, stop: attempt.stop };
        let exit = watch.run_extending(command, attempt.extend, &mut |chunk| take(chunk, Channel::Output))?;
        take(&[], Channel::Output);
        if let Ok(mut file) = File::open(&result) {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = file.read(&mut buffer) {
                take(&buffer[..length], Channel::ResultFile);
            }
            take(&[], Channel::ResultFile);
        }
        let outcome = listener.conclude(&exit);
        if scratch.is_some() && outcome.status != Status::Ok {
            ensure_room()?;
        }
        Ok(Outcome { output: output.into_bytes(), output_end: end.into_text(), ..outcome })
    }

    /// Reads and checks a run that was made elsewhere, from its standard `output`, its `result` file and its
    /// exit code. The outcome has no times.
    pub fn read_run(&self, instance: &Instance, output: &[u8], result: &[u8], code: u8) -> Outcome {
        let rule = self.rule_for(&Solver::default());
        let mut listener = Listener::new(&rule, instance.content());
        for (text, channel) in [(output, Channel::Output), (result, Channel::ResultFile)] {
            listener.feed(text, channel);
            listener.feed(&[], channel);
        }
        let ending = Ending::Finished(ExitStatus::from_raw(i32::from(code) << 8));
        listener.conclude(&Exit { ending, cpu: 0.0, wall: 0.0, errors: String::new() })
    }
}

/// What comes of a run's output on an instance with this `text`.
#[cfg(test)]
pub(crate) fn checked(domain: crate::Domain, text: &str, output: &str, result: &str, code: u8) -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let instance = Instance::open(file.path(), &domain).unwrap();
    Portfolio { domain, ..Portfolio::default() }.read_run(
        &instance,
        output.as_bytes(),
        result.as_bytes(),
        code,
    )
}

/// The claim of a run that exits with 0, or why it has none that counts.
#[cfg(test)]
pub(crate) fn summed_up(domain: crate::Domain, text: &str, output: &str, result: &str) -> String {
    match checked(domain, text, output, result, 0) {
        Outcome { status: Status::Ok, claim, .. } => claim.unwrap().to_string(),
        Outcome { wrong: true, remark, .. } => format!("wrong: {remark}"),
        Outcome { remark, .. } => remark,
    }
}
