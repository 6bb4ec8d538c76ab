//! A user's program on instances, as the target of a search.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use solvefolio_learn::derive_seed;
use solvefolio_learn::search::{Configuration, Run, Target};
use solvefolio_run::{Attempt, Clock, Instance, Limits, Outcome, Portfolio, Solver, Stop};
use solvefolio_scenario::Status;

use crate::{Error, SpaceFile};

/// The price of an unsolved instance, in cutoffs.
pub(crate) const PENALTY: f64 = 10.0;
/// No run is capped below this many seconds, which starting a process can take.
const LEAST_CAP: f64 = 0.01;
/// If the first so many runs all break down, the command is taken to be wrong.
const PATIENCE: usize = 5;

/// A program with parameters, and the terms on which it runs.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its parameters.
    pub parameters: SpaceFile,
    /// How it is called, but for those parameters.
    pub solver: Solver,
    /// How its results are read, where it runs and where features come from. The solvers play no part.
    pub setting: Portfolio,
    /// The seconds that a run may take.
    pub cutoff: f64,
    /// Which seconds count.
    pub clock: Clock,
    /// The bytes that a run may use.
    pub memory: Option<u64>,
}

impl Program {
    /// The arguments that spell `configuration`.
    pub fn arguments(&self, configuration: &Configuration) -> Vec<String> {
        self.parameters.flags.arguments(&self.parameters.space, configuration)
    }

    /// A portfolio with a solver for each of these names and configurations.
    pub fn portfolio(&self, members: &[(String, Configuration)]) -> Portfolio {
        let solvers = members
            .iter()
            .map(|(name, member)| (name.clone(), self.solver.with_args(self.arguments(member))));
        Portfolio { solvers: solvers.collect(), ..self.setting.clone() }
    }
}

/// Runs a program. A cost is PAR10 seconds or, if the program prints a quality, that quality with lower better.
pub struct Workload<'a> {
    program: &'a Program,
    instances: Vec<Instance>,
    repeats: usize,
    seed: u64,
    stop: &'a Stop,
    abandoned: AtomicBool,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    runs: usize,
    breakdowns: usize,
    first_breakdown: Option<String>,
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
    ) -> Result<Self, Error> {
        program.setting.locate(&program.solver)?;
        let opened: Vec<_> =
            files.par_iter().map(|file| Instance::open(file, &program.setting.domain)).collect();
        let instances = opened.into_iter().collect::<Result<_, _>>()?;
        Ok(Self {
            program,
            instances,
            repeats,
            seed,
            stop,
            abandoned: AtomicBool::new(false),
            log: Mutex::default(),
        })
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if the program could not be started or broke down in every run. Otherwise it gives a warning, if some
    /// runs crashed or answered wrongly.
    pub fn check(&self) -> Result<Option<String>, Error> {
        let mut log = self.log();
        log.error.take().map_or(Ok(()), Err)?;
        let Log { runs, breakdowns, first_breakdown: Some(first), .. } = &*log else { return Ok(None) };
        Error::unless(breakdowns < runs, || {
            format!("the program failed in every run; check its flags. The first: {first}")
        })?;
        Ok(Some(format!(
            "{breakdowns} of {runs} runs crashed, gave up or answered wrongly. The first: {first}"
        )))
    }

    fn note(&self, outcome: &Outcome, arguments: &[String]) {
        let mut log = self.log();
        log.runs += 1;
        if matches!(outcome.status, Status::Crash | Status::Other) {
            log.breakdowns += 1;
            log.first_breakdown
                .get_or_insert_with(|| format!("with '{}': {}", arguments.join(" "), outcome.remark));
        }
        if log.runs >= PATIENCE && log.breakdowns == log.runs {
            self.abandoned.store(true, Ordering::Relaxed);
        }
    }
}

impl Target for Workload<'_> {
    fn instances(&self) -> usize {
        self.instances.len() * self.repeats
    }

    fn is_timed(&self) -> bool {
        self.program.setting.domain.maximizes().is_none()
    }

    fn run(&self, configuration: &Configuration, task: usize, cap: f64) -> Option<Run> {
        if self.stop.is_raised() || self.abandoned.load(Ordering::Relaxed) {
            return None;
        }
        let &Program { ref solver, ref setting, cutoff, clock, memory, .. } = self.program;
        let limit = cap.max(LEAST_CAP).min(cutoff);
        let limits = Limits { memory, ..clock.pick(Limits::cpu(limit), Limits::wall(limit)) };
        let attempt = Attempt {
            limits,
            seed: derive_seed(self.seed, task),
            stop: Some(self.stop),
            ..Attempt::default()
        };
        let arguments = self.program.arguments(configuration);
        let outcome =
            setting.run(&solver.with_args(arguments.clone()), &self.instances[task / self.repeats], &attempt);
        let outcome = outcome
            .map_err(|error| self.log().error = Some(error))
            .ok()
            .filter(|_| !self.stop.is_raised())?;
        self.note(&outcome, &arguments);

        let seconds = clock.pick(outcome.cpu, outcome.wall);
        let capped = self.is_timed() && outcome.status == Status::Timeout && limit < cutoff;
        let cost = match (setting.domain.maximizes(), outcome.status, outcome.quality) {
            (Some(maximize), Status::Ok, Some(quality)) => quality * if maximize { -1.0 } else { 1.0 },
            (None, Status::Ok, _) if seconds <= cutoff => seconds,
            _ if capped => limit,
            // No speed elsewhere makes up for a wrong answer.
            (None, ..) if !outcome.wrong => PENALTY * cutoff,
            _ => f64::INFINITY,
        };
        Some(Run { cost, capped, seconds })
    }
}
