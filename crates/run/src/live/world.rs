//! The world of real extractors and processes.

use std::collections::HashMap;
use std::fs::File;
use std::ops::ControlFlow;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use solvefolio_sat::Answer;
use solvefolio_scenario::{Failure, Schedule, Status, World, files};

use super::lane::Core;
use super::supply::Source;
use super::{Player, Record};
use crate::cleanup::Scratch;
use crate::features::{COMMAND_STEP, Measurer};
use crate::{Clock, Error, Instance, Stop};

/// Local search that has outlasted the training cutoff gets at most one part in this many of a longer timeout.
const PATIENCE: f64 = 10.0;

pub struct Live<'a> {
    player: &'a Player<'a>,
    instance: &'a Instance,
    measurer: Measurer<'a>,
    available: Vec<bool>,
    record: Record,
    /// Seconds of child processes that were waited for, one after another.
    waited: f64,
    /// Whether a feature step has solved the instance.
    presolved: bool,
    error: Option<Error>,
}

impl<'a> Live<'a> {
    pub fn new(player: &'a Player<'a>, instance: &'a Instance) -> Result<Self, Error> {
        let record = Record { features: vec![f64::NAN; player.schema.features.len()], ..Record::default() };
        let measurer = Measurer::of(player.portfolio, instance)?;
        Ok(Self {
            player,
            instance,
            measurer,
            available: player.available(),
            record,
            waited: 0.0,
            presolved: false,
            error: None,
        })
    }

    pub fn available(&self) -> Vec<bool> {
        self.available.clone()
    }

    pub fn is_over(&self) -> bool {
        self.presolved || self.record.winner.is_some() || self.error.is_some() || self.left() == Some(0.0)
    }

    pub fn finish(self) -> Result<Record, Error> {
        let seconds = self.elapsed();
        self.error.map_or(Ok(Record { seconds, ..self.record }), Err)
    }

    fn left(&self) -> Option<f64> {
        self.player.session.timeout.map(|timeout| (timeout - self.elapsed()).max(0.0))
    }

    /// Goes on with `value`, unless the play is over or `value` is an error.
    fn proceed<T>(&mut self, value: Result<T, Error>) -> ControlFlow<(), T> {
        match value.map_err(|error| self.error = Some(error)) {
            Ok(value) if !self.is_over() => ControlFlow::Continue(value),
            _ => ControlFlow::Break(()),
        }
    }

    fn measure(&mut self, step: usize) -> Result<Vec<f64>, Error> {
        let Player { supply, schema, session, .. } = self.player;
        let has = |record: &Record, name: &str| record.steps.iter().any(|measured| measured.step == name);
        match &supply.sources[step] {
            Source::Command if has(&self.record, COMMAND_STEP) => {}
            Source::Command => {
                let measured = self
                    .measurer
                    .command(self.instance, session.clock.limits(self.left(), session.memory))?;
                self.waited += measured.seconds;
                self.record.steps.push(measured);
            }
            Source::Builtin(steps) => {
                for &step in steps {
                    if self.is_over() || has(&self.record, &supply.builtin.steps[step].name) {
                        continue;
                    }
                    let (measured, answer) = self.measurer.builtin(&supply.builtin, step, self.left())?;
                    // A probe writes no proof.
                    if measured.satisfiable.is_some_and(|satisfiable| satisfiable || session.proof.is_none())
                    {
                        (self.presolved, self.record.answer) = (true, answer);
                    }
                    self.record.steps.push(measured);
                }
            }
        }
        let known: HashMap<_, _> = self
            .record
            .steps
            .iter()
            .flat_map(|step| &step.values)
            .map(|(name, value)| (name, *value))
            .collect();
        let provides = &schema.steps[step].provides;
        for &feature in provides {
            self.record.features[feature] =
                known.get(&schema.features[feature].name).copied().flatten().unwrap_or(f64::NAN);
        }
        Ok(provides.iter().map(|&feature| self.record.features[feature]).collect())
    }

    fn race(&mut self, schedules: &[Schedule]) -> Result<Failure, Error> {
        let Player { portfolio, session, .. } = self.player;
        // Done before any run, so that no run's budget pays for it.
        self.instance.readable_file()?;
        let stop = Stop::new().map_err(|cause| Error::Start { program: "solvers".into(), cause })?;
        let scratch = session.proof.map(|_| Scratch::new()).transpose()?;
        let proof_of = |core: usize| scratch.as_ref().map(|scratch| scratch.join(format!("{core}.drat")));
        let (player, instance, began) = (self.player, self.instance, self.elapsed());
        let patience = self.patience();
        let cores = crate::side_by_side(schedules.iter().enumerate(), |(core, schedule)| {
            Core { player, instance, stop: &stop, proof: proof_of(core), began, patience }.follow(schedule)
        });

        let mut failure = Failure::default();
        let (mut longest, mut best) = (0.0, None);
        for (core, lane) in cores.into_iter().enumerate() {
            if let Some(outcome) =
                lane.runs.last().map(|run| &run.outcome).filter(|outcome| outcome.status == Status::Ok)
            {
                let sign = if portfolio.domain.maximizes() == Some(true) { -1.0 } else { 1.0 };
                let loss = outcome.quality.map_or(lane.seconds, |quality| sign * quality);
                if best.is_none_or(|(least, _)| loss < least) {
                    best = Some((loss, core));
                    self.record.winner = Some(self.record.runs.len() + lane.runs.len() - 1);
                    self.record.answer = outcome.answer.clone();
                }
            }
            longest = lane.seconds.max(longest);
            failure.broken.extend(lane.broken);
            self.record.runs.extend(lane.runs);
        }
        self.waited += longest;
        failure.broken.iter().for_each(|&algorithm| self.available[algorithm] = false);
        if let (Answer::Unsatisfiable, Some(target), Some(source)) =
            (&self.record.answer, session.proof, best.and_then(|(_, core)| proof_of(core)))
        {
            let mut source = File::open(&source).map_err(Error::io(&source))?;
            files::write_atomically(target, |out| std::io::copy(&mut source, out).map(drop))?;
        }
        Ok(failure)
    }

    /// The most seconds for a run of an incomplete solver. No policy has seen what one does past the training
    /// cutoff, and on an unsatisfiable formula it would use up any time.
    fn patience(&self) -> Option<f64> {
        let Player { solvers, session, .. } = self.player;
        let mut usable = solvers
            .iter()
            .zip(&self.available)
            .filter_map(|(solver, &available)| solver.as_ref().filter(|_| available));
        let trained = session.trained_cutoff.filter(|_| usable.any(|solver| solver.is_complete()))?;
        Some(session.timeout.map_or(trained, |timeout| trained.max(timeout / PATIENCE)))
    }
}

impl World for Live<'_> {
    fn compute(&mut self, step: usize) -> ControlFlow<(), Vec<f64>> {
        let values = self.measure(step);
        self.proceed(values)
    }

    fn run(&mut self, schedules: &[Schedule]) -> ControlFlow<(), Failure> {
        let failure = self.race(schedules);
        self.proceed(failure)
    }

    fn elapsed(&self) -> f64 {
        match self.player.session.clock {
            Clock::Wall => self.player.session.start.elapsed().as_secs_f64(),
            Clock::Cpu => {
                let own =
                    getrusage(UsageWho::RUSAGE_SELF).map(|usage| usage.user_time() + usage.system_time());
                self.waited + own.map_or(0.0, |time| time.num_microseconds() as f64 / 1e6)
            }
        }
    }
}
