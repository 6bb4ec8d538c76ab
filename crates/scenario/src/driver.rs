//! The one loop that plays a policy, against recorded data or real processes.

use std::ops::ControlFlow;

use crate::{FeatureSchema, Plan, Schedule, Slot, Step};

/// What a policy wants next.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// Pay for these feature steps and for what they require. All cores wait.
    Compute(Vec<usize>),
    /// Run these schedules side by side, at most one per core.
    Run(Vec<Schedule>),
    /// Nothing is left to try.
    Stop,
}

/// Gives the next step on an instance from what has been seen of it so far.
pub trait Policy: Send + Sync {
    /// Called again after each decision that did not solve the instance, while time is left.
    fn decide(&self, seen: &Observation) -> Decision;
}

/// What may be spent on one instance.
#[derive(Clone, Debug, PartialEq)]
pub struct Resources {
    /// The time limit; none in a quality scenario, which takes one run per core.
    pub cutoff: Option<f64>,
    /// How many runs may go on at once.
    pub cores: usize,
    /// For each algorithm, whether it can be run.
    pub available: Vec<bool>,
}

impl Resources {
    /// All of `algorithms` many algorithms on `cores` cores.
    pub fn new(algorithms: usize, cutoff: Option<f64>, cores: usize) -> Self {
        Self { cutoff, cores, available: vec![true; algorithms] }
    }
}

/// All that a policy knows of an instance. Only [`drive`] makes one, so it holds no unpaid feature.
#[derive(Clone, Debug)]
pub struct Observation {
    features: Vec<f64>,
    paid: Vec<bool>,
    failed: Vec<Slot>,
    elapsed: f64,
    resources: Resources,
}

impl Observation {
    /// One value per feature of the schema; NaN where it is missing or not paid for.
    pub fn features(&self) -> &[f64] {
        &self.features
    }

    /// Whether all of these feature steps have been computed.
    pub fn has_paid(&self, steps: &[usize]) -> bool {
        steps.iter().all(|&step| self.paid[step])
    }

    /// The runs that were tried and did not solve the instance.
    pub fn failed(&self) -> &[Slot] {
        &self.failed
    }

    /// Seconds spent so far.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// Seconds left; none in a quality scenario.
    pub fn remaining(&self) -> Option<f64> {
        self.resources.cutoff.map(|cutoff| (cutoff - self.elapsed).max(0.0))
    }

    /// How many runs may go on at once.
    pub fn cores(&self) -> usize {
        self.resources.cores
    }

    /// For each algorithm, whether it can be run: it is installed, and has not broken down on this instance.
    pub fn available(&self) -> &[bool] {
        &self.resources.available
    }

    /// The same, for a policy that knows only the algorithms `kept` and numbers them by their place there.
    pub fn restricted(&self, kept: &[usize]) -> Self {
        let renumber =
            |slot: &Slot| Some(Slot { algorithm: kept.iter().position(|&a| a == slot.algorithm)?, ..*slot });
        let mut restricted = self.clone();
        restricted.failed = self.failed.iter().filter_map(renumber).collect();
        restricted.resources.available = kept.iter().map(|&algorithm| self.available()[algorithm]).collect();
        restricted
    }

    /// Gives all remaining time to the first available algorithms of `ranking`, one per core.
    pub fn run_best(&self, ranking: impl IntoIterator<Item = usize>) -> Decision {
        let available = ranking.into_iter().filter(|&algorithm| self.available()[algorithm]);
        Decision::Run(available.take(self.cores()).map(|algorithm| vec![Slot::rest(algorithm)]).collect())
    }
}

/// What came of runs that did not solve the instance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failure {
    /// Algorithms that crashed, gave up or answered wrongly. They are not offered again.
    pub broken: Vec<usize>,
}

/// Where the steps of a plan are carried out. `Break` ends the play, as when the instance is solved.
pub trait World {
    /// Computes a feature step, and gives its values in the order of its `provides`.
    fn compute(&mut self, step: usize) -> ControlFlow<(), Vec<f64>>;

    /// Runs schedules side by side, one per core, until one run succeeds or all have ended.
    fn run(&mut self, schedules: &[Schedule]) -> ControlFlow<(), Failure>;

    /// Seconds since the play began.
    fn elapsed(&self) -> f64;
}

/// Ends the play of a policy that never gives away the rest of its time.
const MOST_DECISIONS: usize = 10_000;

/// Plays `policy` in `world` until it ends the play or the time is used up, and returns the steps taken.
pub fn drive(
    policy: &dyn Policy,
    schema: &FeatureSchema,
    resources: Resources,
    world: &mut dyn World,
) -> Plan {
    let mut play = Play {
        plan: Plan { cores: vec![Vec::new(); resources.cores] },
        seen: Observation {
            features: vec![f64::NAN; schema.features.len()],
            paid: vec![false; schema.steps.len()],
            failed: Vec::new(),
            elapsed: 0.0,
            resources,
        },
    };
    let _ = (0..MOST_DECISIONS).try_for_each(|_| {
        play.seen.elapsed = world.elapsed();
        match policy.decide(&play.seen) {
            Decision::Compute(steps) => play.compute(&steps, schema, world),
            Decision::Run(schedules) => play.run(schedules, world),
            Decision::Stop => ControlFlow::Break(()),
        }
    });
    play.plan
}

struct Play {
    plan: Plan,
    seen: Observation,
}

impl Play {
    fn compute(&mut self, steps: &[usize], schema: &FeatureSchema, world: &mut dyn World) -> ControlFlow<()> {
        for step in schema.with_requirements(steps) {
            if std::mem::replace(&mut self.seen.paid[step], true) {
                continue;
            }
            self.plan.cores.iter_mut().for_each(|core| core.push(Step::Features(step)));
            for (&feature, value) in schema.steps[step].provides.iter().zip(world.compute(step)?) {
                self.seen.features[feature] = value;
            }
        }
        ControlFlow::Continue(())
    }

    fn run(&mut self, mut schedules: Vec<Schedule>, world: &mut dyn World) -> ControlFlow<()> {
        let resources = &mut self.seen.resources;
        // A budget that is no length of time would stop the clock, and the play would go on and on.
        let is_possible = |slot: &Slot| {
            resources.available[slot.algorithm] && slot.budget.is_none_or(|seconds| seconds >= 0.0)
        };
        schedules.iter_mut().for_each(|schedule| schedule.retain(is_possible));
        schedules.retain(|schedule| !schedule.is_empty());
        schedules.truncate(resources.cores);
        if schedules.is_empty() {
            return ControlFlow::Break(());
        }
        for (core, schedule) in self.plan.cores.iter_mut().zip(&schedules) {
            core.extend(schedule.iter().copied().map(Step::Run));
        }
        let failure = world.run(&schedules)?;
        failure.broken.iter().for_each(|&algorithm| resources.available[algorithm] = false);
        self.seen.failed.extend(schedules.into_iter().flatten());
        if world.elapsed() >= resources.cutoff.unwrap_or(f64::INFINITY) {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}
