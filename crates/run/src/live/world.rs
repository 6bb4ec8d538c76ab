//! The world of real extractors and processes. Each of them has a thread that only waits for it, and one loop
//! takes their news and starts what comes next.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};

use itertools::Itertools;
use solvefolio_sat::Answer;
use solvefolio_scenario::{Slot, Status, World, drive};

use super::measuring::Measuring;
use super::player::Player;
use super::record::{Record, Tried};
use crate::cleanup::Scratch;
use crate::features::COMMAND_STEP;
use crate::{Domain, Error, Instance, Outcome, Ruling, RunSetup, Stop, Used};

/// Suspended runs together may hold this share of the memory that the running ones may.
const SUSPENDED_SHARE: f64 = 0.1;

impl Player<'_> {
    /// Follows the policy until the instance is solved, the time is up, every solver has broken down, or `stop` is
    /// raised. It raises `stop` itself in the end.
    pub fn play(&self, instance: &Instance, stop: &Stop) -> Result<Record, Error> {
        let record = Record {
            features: vec![f64::NAN; self.chooser.schema.features.len()],
            proofs: self.session.needs_proof().then(Scratch::new).transpose()?,
            ..Record::default()
        };
        let measuring = Some(Box::new(Measuring::new(self, instance)?));
        let (sender, news) = mpsc::channel();
        thread::scope(|scope| {
            let mut live = Live {
                player: self,
                instance,
                stop,
                scope,
                sender,
                news,
                measuring,
                lanes: (0..self.session.cores).map(|_| Lane::default()).collect(),
                suspended: Vec::new(),
                ended: Vec::new(),
                timeout: self.session.timeout,
                is_settled: false,
                record,
                error: None,
            };
            drive(self.chooser.policy, self.chooser.schema, self.resources(), &mut live);
            live.finish()
        })
    }
}

struct Live<'scope, 'a> {
    player: &'a Player<'a>,
    instance: &'a Instance,
    stop: &'a Stop,
    scope: &'scope Scope<'scope, 'a>,
    sender: Sender<thread::Result<News<'a>>>,
    news: Receiver<thread::Result<News<'a>>>,
    /// None while a thread computes a step.
    measuring: Option<Box<Measuring<'a>>>,
    /// One per core.
    lanes: Vec<Lane>,
    suspended: Vec<Process>,
    /// The algorithms whose process has ended by itself.
    ended: Vec<usize>,
    /// The session's, or the end of the search for a second opinion.
    timeout: Option<f64>,
    /// Whether an answer counts, so that nothing more is started.
    is_settled: bool,
    record: Record,
    error: Option<Error>,
}

/// What one core has to do.
#[derive(Default)]
struct Lane {
    running: Option<Process>,
    /// When the running slot's budget ends.
    until: f64,
    queue: VecDeque<Slot>,
    /// The CPU seconds of its child processes so far.
    cpu: f64,
}

/// A solver that is running or suspended. Dropping a suspended one ends it.
struct Process {
    /// The indices in the record of its first run, by which its news comes, and of its latest.
    first: usize,
    latest: usize,
    /// When it was last suspended.
    used: Used,
    /// Resumes it for so many seconds.
    more: Sender<f64>,
}

enum News<'a> {
    Suspended(usize, Used),
    Ended(usize, Box<Outcome>),
    Measured(Box<Measuring<'a>>, usize, Result<Vec<f64>, Error>),
}

impl<'a> Live<'_, 'a> {
    fn now(&self, core: usize) -> f64 {
        self.player.session.elapsed(self.lanes[core].cpu)
    }

    fn left(&self, core: usize) -> Option<f64> {
        self.timeout.map(|timeout| (timeout - self.now(core)).max(0.0))
    }

    fn is_over(&self) -> bool {
        self.is_settled || self.stop.is_raised()
    }

    fn spawn(&self, work: impl FnOnce() -> News<'a> + Send + 'a) {
        let sender = self.sender.clone();
        self.scope.spawn(move || sender.send(panic::catch_unwind(AssertUnwindSafe(work))).ok());
    }

    /// Begins the next slot of `core` that can still be run, unless the core is busy.
    fn advance(&mut self, core: usize) {
        while self.lanes[core].running.is_none()
            && let Some(slot) = self.lanes[core].queue.pop_front()
        {
            let left = self.left(core);
            let budget = slot.budget.into_iter().chain(left).reduce(f64::min);
            if self.is_over() || budget == Some(0.0) || self.ended.contains(&slot.algorithm) {
                continue;
            }
            let waiting =
                self.suspended.iter().position(|run| self.record.runs[run.first].algorithm == slot.algorithm);
            let resumes = waiting.map(|place| self.suspended[place].latest);
            let process = match waiting.map(|place| self.suspended.swap_remove(place)) {
                Some(process) => {
                    let _ = process.more.send(budget.unwrap_or(f64::MAX));
                    Process { latest: self.record.runs.len(), ..process }
                }
                None => self.start(slot.algorithm, budget, left),
            };
            let outcome = Outcome::default();
            self.record.runs.push(Tried { algorithm: slot.algorithm, core, budget, resumes, outcome });
            self.lanes[core].until = self.now(core) + slot.budget.unwrap_or(f64::INFINITY);
            self.lanes[core].running = Some(process);
        }
    }

    /// Starts a solver. If time is `left` after its `budget`, it is suspended then.
    fn start(&self, algorithm: usize, budget: Option<f64>, left: Option<f64>) -> Process {
        let Self { player, instance, stop, .. } = *self;
        let first = self.record.runs.len();
        let proof = self.record.proof_of(first);
        let sender = self.sender.clone();
        let (more, granted) = mpsc::channel();
        self.spawn(move || {
            let granted = Mutex::new(granted);
            let suspend = |used| {
                sender.send(Ok(News::Suspended(first, used))).ok()?;
                granted.lock().ok()?.recv().ok()
            };
            let attempt = RunSetup {
                limits: player.session.clock.limits(budget, player.session.memory),
                timeout: left.or(budget.and(Some(f64::MAX))),
                seed: player.session.seed,
                proof: proof.as_deref(),
                stop: Some(stop),
                extend: (budget != left).then_some(&suspend),
                keep_output: player.portfolio.domain != Domain::Sat,
            };
            News::Ended(first, Box::new(player.run(algorithm, instance, attempt)))
        });
        Process { first, latest: first, used: Used { cpu: 0.0, wall: 0.0, memory: 0 }, more }
    }

    /// Waits for one piece of news, and acts on it.
    fn listen(&mut self) {
        let news = self.news.recv().expect("we hold a sender");
        match news.unwrap_or_else(|panic| panic::resume_unwind(panic)) {
            News::Suspended(first, used) => {
                let remark = "out of time".into();
                let outcome = Outcome {
                    status: Status::Timeout,
                    cpu: used.cpu,
                    wall: used.wall,
                    remark,
                    ..Outcome::default()
                };
                if let Some(process) = self.close_run(first, outcome) {
                    self.keep(Process { used, ..process });
                }
            }
            News::Ended(first, outcome) => {
                if self.close_run(first, *outcome).is_some() {
                    self.ended.push(self.record.runs[first].algorithm);
                    self.settle(self.record.runs[first].core);
                }
            }
            News::Measured(measuring, step, values) => {
                self.record.steps.clone_from(&measuring.steps);
                self.record.answer = measuring.answer.clone();
                self.measuring = Some(measuring);
                let features = &self.player.chooser.schema.steps[step].provides;
                for (&feature, value) in features.iter().zip(self.unless_failed(values).unwrap_or_default()) {
                    self.record.features[feature] = value;
                }
                if self.record.answer != Answer::Unknown {
                    self.stop.raise();
                }
            }
        }
        for core in 0..self.lanes.len() {
            self.advance(core);
        }
    }

    /// Records the `outcome` of a process, and frees its core. None if it had been given up already.
    fn close_run(&mut self, first: usize, outcome: Outcome) -> Option<Process> {
        let process =
            self.lanes.iter_mut().find_map(|lane| lane.running.take_if(|process| process.first == first))?;
        let run = &mut self.record.runs[process.latest];
        // A run that sleeps uses up its budget, though no CPU time.
        let least = run.budget.filter(|_| outcome.status == Status::Timeout).unwrap_or(0.0);
        self.lanes[run.core].cpu += least.max(outcome.cpu - process.used.cpu);
        run.outcome = outcome;
        Some(process)
    }

    /// Keeps a suspended process for later, if memory allows.
    fn keep(&mut self, process: Process) {
        let session = &self.player.session;
        let held: u64 = self.suspended.iter().chain([&process]).map(|process| process.used.memory).sum();
        if session
            .memory
            .is_none_or(|each| held as f64 <= SUSPENDED_SHARE * each as f64 * session.cores as f64)
        {
            self.suspended.push(process);
        }
    }

    /// Ends the play if an answer counts and needs no second opinion.
    fn settle(&mut self, core: usize) {
        let Player { chooser, judge, .. } = self.player;
        let rulings = self.record.rulings(judge, self.instance.path(), chooser.algorithms);
        let Some((rulings, _)) = self.unless_failed(rulings) else { return };
        let counting = rulings.iter().filter(|(_, ruling)| *ruling == Ruling::Counts);
        let needs_second = |Tried { algorithm, outcome, .. }: &Tried| {
            chooser.on_probation.contains(algorithm)
                && outcome.claim.as_ref().is_some_and(|claim| !claim.is_proven())
        };
        match counting.collect_vec()[..] {
            [] => {}
            [&(only, _)] if needs_second(&self.record.runs[only]) => {
                self.timeout = self.timeout.or(chooser.cutoff.map(|cutoff| self.now(core) + cutoff));
            }
            // By quality, the other cores may still do better.
            _ if chooser.cutoff.is_none() => self.is_settled = true,
            _ => self.stop.raise(),
        }
    }

    /// An error ends the play.
    fn unless_failed<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        let failed = |error| {
            self.error.get_or_insert(error);
            self.stop.raise();
        };
        result.map_err(failed).ok()
    }

    fn proceed<T>(&self, value: T) -> ControlFlow<(), T> {
        let has_time = (0..self.lanes.len()).any(|core| self.left(core) != Some(0.0));
        if has_time && !self.is_over() { ControlFlow::Continue(value) } else { ControlFlow::Break(()) }
    }

    fn finish(mut self) -> Result<Record, Error> {
        while self.lanes.iter().any(|lane| lane.running.is_some()) {
            self.listen();
        }
        self.error.take().map_or(Ok(()), Err)?;
        let Player { chooser, judge, portfolio, .. } = self.player;
        let mut record = std::mem::take(&mut self.record);
        let (rulings, distrust) = record.rulings(judge, self.instance.path(), chooser.algorithms)?;
        record.conclude(&rulings, portfolio.domain.maximizes() == Some(true));
        record.distrust = distrust;
        record.seconds = match record.winner {
            Some(winner) => self.now(record.runs[winner].core),
            None => (0..self.lanes.len()).map(|core| self.now(core)).fold(0.0, f64::max),
        };
        Ok(record)
    }
}

impl Drop for Live<'_, '_> {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

impl World for Live<'_, '_> {
    /// One of the cores is idle, and computes the step for all.
    fn compute(&mut self, step: usize, cores: &[usize]) -> ControlFlow<(), Vec<f64>> {
        let mut measuring = self.measuring.take().expect("one step at a time");
        let left = cores.iter().filter_map(|&core| self.left(core)).reduce(f64::max);
        let stop = self.stop;
        let known = measuring.steps.len();
        self.spawn(move || {
            let values = measuring.measure(step, left, stop);
            News::Measured(measuring, step, values)
        });
        while self.measuring.is_none() {
            self.listen();
        }
        for command in self.record.steps[known..].iter().filter(|measured| measured.step == COMMAND_STEP) {
            for &core in cores {
                self.lanes[core].cpu += command.seconds;
            }
        }
        let features = &self.player.chooser.schema.steps[step].provides;
        self.proceed(features.iter().map(|&feature| self.record.features[feature]).collect())
    }

    fn book(&mut self, core: usize, slot: Slot) {
        self.lanes[core].queue.push_back(slot);
    }

    fn wait(&mut self, cores: &[usize]) -> ControlFlow<(), Vec<usize>> {
        for core in 0..self.lanes.len() {
            self.advance(core);
        }
        // A core whose time is up has nothing to ask for, while another may yet break down.
        let is_busy = |lane: &Lane| lane.running.is_some();
        while cores.iter().any(|&core| is_busy(&self.lanes[core]))
            && cores.iter().all(|&core| is_busy(&self.lanes[core]) || self.left(core) == Some(0.0))
        {
            self.listen();
        }
        self.proceed(self.ended.clone())
    }

    fn free_at(&self, core: usize) -> f64 {
        let Lane { running, until, queue, .. } = &self.lanes[core];
        let start = if running.is_some() { *until } else { self.now(core) };
        queue.iter().fold(start, |clock, slot| clock + slot.budget.unwrap_or(f64::INFINITY))
    }
}
