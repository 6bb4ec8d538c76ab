//! The one loop that plays a policy, against recorded data or real processes.

use std::ops::ControlFlow;

use itertools::Itertools;

use crate::{FeatureSchema, Plan, Schedule, Slot, Step};

/// What a policy wants next.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// Pay for these feature steps and for what they require, on each core that has time left.
    Compute(Vec<usize>),
    /// Run these schedules side by side, at most one per core. A core that gets an empty one is decided on next.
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
    /// For each algorithm that may never end, such as local search, the most seconds for one run.
    pub caps: Vec<Option<f64>>,
    /// Whether the play goes on past the cutoff, which then serves only to plan for.
    pub unlimited: bool,
}

impl Resources {
    /// All of `algorithms` many algorithms on `cores` cores.
    pub fn new(algorithms: usize, cutoff: Option<f64>, cores: usize) -> Self {
        Self {
            cutoff,
            cores,
            available: vec![true; algorithms],
            caps: vec![None; algorithms],
            unlimited: false,
        }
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

    /// Seconds spent so far, on the core that is furthest of those with time left.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// Seconds left; none in a quality scenario.
    pub fn remaining(&self) -> Option<f64> {
        self.resources.cutoff.map(|cutoff| (cutoff - self.elapsed).max(0.0))
    }

    /// How many cores have time left.
    pub fn cores(&self) -> usize {
        self.resources.cores
    }

    /// For each algorithm, whether it can be run: it is installed, has not broken down on this instance, and
    /// has not been given all the time that it can have.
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
        restricted.resources.caps = kept.iter().map(|&algorithm| self.resources.caps[algorithm]).collect();
        restricted
    }

    /// Gives all remaining time to the first available algorithms of `ranking`, one per core.
    pub fn run_best(&self, ranking: impl IntoIterator<Item = usize>) -> Decision {
        let available = ranking.into_iter().filter(|&algorithm| self.available()[algorithm]);
        Decision::Run(available.take(self.cores()).map(|algorithm| vec![Slot::rest(algorithm)]).collect())
    }
}

/// Where the steps of a plan are carried out. Each core follows its own steps on its own clock, and the earliest
/// finish counts. `Break` ends the play, as when the instance is solved.
pub trait World {
    /// Has `cores` compute a feature step, and gives its values in the order of its `provides`.
    fn compute(&mut self, step: usize, cores: &[usize]) -> ControlFlow<(), Vec<f64>>;

    /// Puts a run after the earlier steps of `core`, without waiting for it.
    fn book(&mut self, core: usize, slot: Slot);

    /// Waits until one of `cores` has nothing left to do. Gives the algorithms that have crashed, given up or
    /// answered to no avail so far.
    fn wait(&mut self, cores: &[usize]) -> ControlFlow<(), Vec<usize>>;

    /// The seconds from the start at which `core` is free if its runs fail; infinite after one without a budget.
    fn free_at(&self, core: usize) -> f64;
}

/// Ends the play of a policy that never gives away the rest of its time.
const MOST_DECISIONS: usize = 10_000;

/// Plays `policy` in `world` until it ends the play or the time is used up, and returns the steps taken.
///
/// These rules hold in every world. A run is cut to its algorithm's cap while an algorithm without one is
/// available. If the policy has nothing to run since an algorithm is lost, or since its cutoff has passed and the
/// play is unlimited, the other algorithms take turns.
pub fn drive(
    policy: &dyn Policy,
    schema: &FeatureSchema,
    resources: Resources,
    world: &mut dyn World,
) -> Plan {
    let mut play = Driver {
        plan: Plan { cores: vec![Vec::new(); resources.cores] },
        limit: resources.cutoff.filter(|_| !resources.unlimited).unwrap_or(f64::INFINITY),
        free: (0..resources.cores).collect(),
        has_lost: resources.available.contains(&false),
        world,
        seen: Observation {
            features: vec![f64::NAN; schema.features.len()],
            paid: vec![false; schema.steps.len()],
            failed: Vec::new(),
            elapsed: 0.0,
            resources,
        },
    };
    let _ = (0..MOST_DECISIONS).try_for_each(|_| play.advance(policy, schema));
    play.plan
}

struct Driver<'a> {
    world: &'a mut dyn World,
    plan: Plan,
    seen: Observation,
    /// The seconds after which no core runs anything.
    limit: f64,
    /// The cores that the next decision is for.
    free: Vec<usize>,
    /// Whether an algorithm is missing, has broken down or has reached its cap.
    has_lost: bool,
}

impl Driver<'_> {
    fn advance(&mut self, policy: &dyn Policy, schema: &FeatureSchema) -> ControlFlow<()> {
        self.seen.elapsed = self.free.iter().map(|&core| self.world.free_at(core)).fold(0.0, f64::max);
        self.seen.resources.cores = self.free.len();
        let is_overtime = self.seen.resources.unlimited && self.seen.remaining() == Some(0.0);
        let can_decide = !is_overtime && self.seen.available().contains(&true);
        let mut schedules = match can_decide.then(|| policy.decide(&self.seen)) {
            Some(Decision::Compute(steps)) => return self.compute(&steps, schema),
            Some(Decision::Run(schedules)) => self.possible(schedules),
            Some(Decision::Stop) | None => Vec::new(),
        };
        if schedules.iter().all(Vec::is_empty) && (self.has_lost || is_overtime) {
            schedules = self.fallback();
        }
        self.run(schedules)
    }

    fn compute(&mut self, steps: &[usize], schema: &FeatureSchema) -> ControlFlow<()> {
        for step in schema.with_requirements(steps) {
            if std::mem::replace(&mut self.seen.paid[step], true) {
                continue;
            }
            for &core in &self.free {
                self.plan.cores[core].push(Step::Features(step));
            }
            for (&feature, value) in
                schema.steps[step].provides.iter().zip(self.world.compute(step, &self.free)?)
            {
                self.seen.features[feature] = value;
            }
        }
        ControlFlow::Continue(())
    }

    /// What can be run of `schedules`, the empty ones last.
    fn possible(&self, mut schedules: Vec<Schedule>) -> Vec<Schedule> {
        for schedule in &mut schedules {
            // A budget that is no length of time would stop the clock, and the play would go on and on.
            schedule.retain(|slot| {
                self.seen.available()[slot.algorithm] && slot.budget.is_none_or(|seconds| seconds >= 0.0)
            });
        }
        schedules.sort_by_key(Vec::is_empty);
        schedules.truncate(self.free.len());
        schedules
    }

    /// All time for the next algorithms: those without a cap before the others, and the policy's favourite first.
    fn fallback(&self) -> Vec<Schedule> {
        let Resources { cutoff, available, caps, .. } = &self.seen.resources;
        let favourite = self.plan.main_choice(*cutoff);
        let candidates = available.iter().positions(|&available| available);
        let ranked =
            candidates.sorted_by_key(|&algorithm| (caps[algorithm].is_some(), Some(algorithm) != favourite));
        ranked.take(self.free.len()).map(|algorithm| vec![Slot::rest(algorithm)]).collect()
    }

    fn run(&mut self, schedules: Vec<Schedule>) -> ControlFlow<()> {
        let mut addressed = std::mem::take(&mut self.free);
        let is_idle = schedules.iter().all(Vec::is_empty);
        addressed.truncate(if is_idle { 0 } else { schedules.len() });
        for (&core, schedule) in addressed.iter().zip(schedules) {
            for slot in schedule {
                self.book(core, slot);
            }
        }
        // Once the policy has had its last word, only the end of a run before its time calls for another.
        let is_whole = addressed.iter().all(|&core| !self.has_time(core));
        let cores = 0..self.plan.cores.len();
        let awaited = cores.clone().filter(|&core| self.has_time(core) != is_whole).collect_vec();
        if awaited.is_empty() {
            return ControlFlow::Break(());
        }
        for algorithm in self.world.wait(&awaited)? {
            self.seen.resources.available[algorithm] = false;
            self.has_lost = true;
        }
        if !awaited.iter().any(|&core| self.has_time(core)) {
            return ControlFlow::Break(());
        }
        self.free.extend(cores.filter(|&core| self.world.free_at(core) < self.limit));
        ControlFlow::Continue(())
    }

    fn book(&mut self, core: usize, mut slot: Slot) {
        let left = self.limit - self.world.free_at(core);
        let Resources { available, caps, .. } = &mut self.seen.resources;
        if let Some(cap) = caps[slot.algorithm]
            && slot.budget.unwrap_or(left).min(left) > cap
            && available.iter().zip(caps).any(|(&available, cap)| available && cap.is_none())
        {
            slot.budget = Some(cap);
            available[slot.algorithm] = false;
            self.has_lost = true;
        }
        available[slot.algorithm] &= slot.budget.is_some();
        self.plan.cores[core].push(Step::Run(slot));
        self.seen.failed.push(slot);
        self.world.book(core, slot);
    }

    fn has_time(&self, core: usize) -> bool {
        self.world.free_at(core) < self.limit
    }
}
