//! A user's program on instances, as the target of a search.

mod health;
mod journal;
mod trust;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rayon::prelude::*;
use solvefolio_learn::derive_seed;
use solvefolio_learn::search::{Configuration, Measurement, Supervisor, Target};
use solvefolio_run::{Build, Claim, Instance, Outcome, RunSetup, Stop, Watched};
use solvefolio_scenario::Status;

use self::health::Health;
pub use self::journal::SearchJournal;
use self::journal::{AllowanceV1, RunKeyV1};
use self::trust::{DEFAULT, Hearing};
use crate::{Error, Program, Subset, shell_line};

/// The price of an unsolved instance, in cutoffs.
pub const PENALTY: f64 = 10.0;
/// No run is capped below this many seconds, which starting a process can take.
const LEAST_CAP: f64 = 0.01;

/// Runs a program, journals its runs and judges its answers.
///
/// A cost is PAR10 seconds or, if the program prints a quality, that quality with lower better. As the search's
/// [`Supervisor`], it bars every configuration that has given a wrong or disputed answer.
pub struct Workload<'a> {
    program: &'a Program,
    build: Build,
    default: Configuration,
    files: Vec<OpenFile>,
    repeats: usize,
    seed: u64,
    stop: &'a Stop,
    journal: &'a SearchJournal,
    casebook: Mutex<Casebook>,
}

struct OpenFile {
    watched: Watched,
    instance: Instance,
    /// Held while the default runs here to check another's answer, so that it does so only once.
    checking: Mutex<()>,
    /// What relative qualities are divided by: the default's or, if it has none, the first.
    unit: OnceLock<f64>,
}

struct Casebook {
    health: Health,
    hearing: Hearing,
    error: Option<solvefolio_run::Error>,
}

impl<'a> Workload<'a> {
    /// Opens the instances. Each counts `repeats` times, with different seeds: task t is on file t / `repeats`.
    pub fn open(
        program: &'a Program,
        files: &[PathBuf],
        repeats: usize,
        seed: u64,
        stop: &'a Stop,
        journal: &'a SearchJournal,
    ) -> Result<Self, Error> {
        let build = program.setting.build_of(&program.solver)?;
        let hearing = Hearing::new(program.setting.judge()?);
        let opened: Vec<_> = files.par_iter().map(|path| OpenFile::new(path, program)).collect();
        Ok(Self {
            program,
            build,
            default: program.parameters.space.default_configuration(),
            files: opened.into_iter().collect::<Result<_, _>>()?,
            repeats,
            seed,
            stop,
            journal,
            casebook: Mutex::new(Casebook { health: Health::default(), hearing, error: None }),
        })
    }

    fn casebook(&self) -> MutexGuard<'_, Casebook> {
        self.casebook.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if the program could not be run, or broke down in every run.
    pub fn check(&self) -> Result<(), Error> {
        let mut casebook = self.casebook();
        casebook.error.take().map_or(Ok(()), Err)?;
        casebook.health.check()
    }

    /// Whether some run has not broken down.
    pub fn works(&self) -> bool {
        self.casebook().health.works()
    }

    /// Whether there were runs, and none of them succeeded.
    pub fn is_fruitless(&self) -> bool {
        self.casebook().health.is_fruitless()
    }

    /// What the user should know of wrong answers, of crashes and of the journal.
    pub fn warnings(&self) -> Vec<String> {
        let casebook = self.casebook();
        let others = [casebook.health.warning(), self.journal.warning()];
        casebook.hearing.warnings().into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// How many configurations are not trusted.
    pub fn suspects(&self) -> usize {
        self.casebook().hearing.suspects()
    }

    /// Runs `configuration` on a few instances that have exposed the wrong answers of others.
    pub fn cross_examine(&self, configuration: &Configuration) {
        let traps = self.casebook().hearing.traps().to_vec();
        Subset::new(self, traps).run_each(|_| configuration);
    }

    /// Whether `configuration` is trusted, although it has run on those instances.
    pub fn clears(&self, configuration: &Configuration) -> bool {
        self.casebook().hearing.clears(&self.name(configuration))
    }

    /// What messages and the judge call a configuration.
    fn name(&self, configuration: &Configuration) -> String {
        if *configuration == self.default {
            return DEFAULT.into();
        }
        shell_line(&self.program.arguments(configuration))
    }

    fn measure(
        &self,
        configuration: &Configuration,
        task: usize,
        cap: f64,
    ) -> Result<Option<Measurement>, solvefolio_run::Error> {
        let Program { cutoff, clock, .. } = *self.program;
        let name = self.name(configuration);
        let file = &self.files[task / self.repeats];
        let limit = cap.max(LEAST_CAP).min(cutoff);
        let Some(run) = self.obtain(configuration, task, limit)? else { return Ok(None) };
        let mut seconds = clock.pick(run.cpu, run.wall);
        if self.is_timed() && run.status == Status::Timeout && limit < cutoff {
            return Ok(Some(Measurement { cost: limit, capped: true, seconds }));
        }
        self.casebook().hearing.hear(&name, task, &file.watched.path, run.claim.as_ref())?;

        let is_proven = run.claim.as_ref().is_some_and(Claim::is_proven);
        // Only the incumbent takes on new instances, so nobody but the default would ever contradict it there.
        let needs_default = (run.claim.is_some() && !is_proven) || self.program.setting.domain.is_relative();
        if needs_default && run.status == Status::Ok && name != DEFAULT {
            let _checking = file.checking.lock().unwrap_or_else(PoisonError::into_inner);
            if !self.casebook().hearing.has_attended(DEFAULT, task) {
                let Some(reference) = self.measure(&self.default, task, cutoff)? else { return Ok(None) };
                seconds += reference.seconds;
            }
        }
        let counts = is_proven || self.casebook().hearing.trusts(&name);
        // No speed elsewhere makes up for a wrong answer.
        let cost = if counts { self.cost(&run, file) } else { f64::INFINITY };
        Ok(Some(Measurement { cost, capped: false, seconds }))
    }

    /// The run from the journal, or else a new one; none if it was stopped.
    fn obtain(
        &self,
        configuration: &Configuration,
        task: usize,
        limit: f64,
    ) -> Result<Option<Outcome>, solvefolio_run::Error> {
        let Program { ref setting, ref solver, cutoff, clock, memory, .. } = *self.program;
        let file = &self.files[task / self.repeats];
        let seed = derive_seed(self.seed, task);
        let key = RunKeyV1 {
            file: file.watched.path.file_name().unwrap_or_default().to_string_lossy().into(),
            content: file.watched.content,
            arguments: self.program.arguments(configuration),
            seed,
            setup: setting.setup_of(solver, cutoff, seed)?,
            build: self.build.checksum,
        };
        let allowed = AllowanceV1 { seconds: limit, clock, memory };
        if let Some(run) = self.journal.recall(&key, allowed) {
            self.casebook().health.note(&self.name(configuration), &run);
            return Ok(Some(run));
        }
        let limits = clock.limits(Some(limit), memory);
        // A program that is told the cap might give up there, which would look like a failure.
        let attempt =
            RunSetup { limits, timeout: Some(cutoff), seed, stop: Some(self.stop), ..RunSetup::default() };
        let run =
            setting.run_undisturbed(&solver.with_args(key.arguments.clone()), &file.instance, &attempt)?;
        if self.stop.is_raised() {
            return Ok(None);
        }
        file.watched.check()?;
        self.build.check()?;
        self.casebook().health.note(&self.name(configuration), &run);
        self.journal.record(key, allowed, &run, self.works());
        Ok(Some(run))
    }

    fn cost(&self, run: &Outcome, file: &OpenFile) -> f64 {
        let Program { cutoff, clock, .. } = *self.program;
        let seconds = clock.pick(run.cpu, run.wall);
        let domain = &self.program.setting.domain;
        match (domain.maximizes(), run.status, run.quality) {
            (Some(maximize), Status::Ok, Some(quality)) => {
                let is_unit = domain.is_relative() && quality.is_normal();
                let unit = file.unit.get_or_init(|| if is_unit { quality.abs() } else { 1.0 });
                (if maximize { -quality } else { quality }) / unit
            }
            (Some(_), ..) => f64::INFINITY,
            (None, Status::Ok, _) if seconds <= cutoff => seconds,
            (None, ..) => PENALTY * cutoff,
        }
    }
}

impl OpenFile {
    fn new(path: &Path, program: &Program) -> Result<Self, solvefolio_run::Error> {
        let watched = Watched::new(path)?;
        let instance = Instance::open(path, &program.setting.domain)?;
        Ok(Self { watched, instance, checking: Mutex::default(), unit: OnceLock::new() })
    }
}

impl Target for Workload<'_> {
    fn instances(&self) -> usize {
        self.files.len() * self.repeats
    }

    fn is_timed(&self) -> bool {
        self.program.is_timed()
    }

    fn run(&self, configuration: &Configuration, task: usize, cap: f64) -> Option<Measurement> {
        let casebook = self.casebook();
        if self.stop.is_raised() || casebook.error.is_some() || casebook.health.is_hopeless() {
            return None;
        }
        drop(casebook);
        self.measure(configuration, task, cap).unwrap_or_else(|error| {
            self.casebook().error.get_or_insert(error);
            None
        })
    }
}

impl Supervisor for Workload<'_> {
    fn now(&self) -> Duration {
        self.journal.now()
    }

    fn trusts(&self, configuration: &Configuration) -> bool {
        self.casebook().hearing.trusts(&self.name(configuration))
    }
}
