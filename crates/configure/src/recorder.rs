//! Keeping every run of a target, as data for a model of performance.

use std::sync::{Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use solvefolio_learn::search::{Configuration, Measurement, Supervisor, Target};

/// Beyond so many times an instance's usual time, how bad a configuration is does not matter.
const WORST_RATIO: f64 = 3.0;
/// A run is stopped at so many times an instance's usual time. Its imputed cost is then near the worst that matters.
const CAP_RATIO: f64 = 2.0;
/// Differences below this many seconds are noise.
const RESOLUTION: f64 = 0.002;

/// How a configuration did on an instance.
pub struct Example {
    pub instance: usize,
    pub configuration: Configuration,
    /// Against the instance's usual cost, so that a model need not learn how hard instances are. It is finite.
    pub loss: f64,
}

/// A target that remembers its runs.
pub struct Recorder<'a> {
    target: &'a dyn Target,
    /// By instance.
    runs: Mutex<Vec<Vec<(Configuration, Measurement)>>>,
}

impl<'a> Recorder<'a> {
    pub fn new(target: &'a dyn Target) -> Self {
        Self { target, runs: Mutex::new(vec![Vec::new(); target.instances()]) }
    }

    fn all(&self) -> MutexGuard<'_, Vec<Vec<(Configuration, Measurement)>>> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn runs(&self) -> usize {
        self.all().iter().map(Vec::len).sum()
    }

    pub fn seconds(&self) -> f64 {
        self.all().iter().flatten().map(|(_, run)| run.seconds).sum()
    }

    pub fn configurations(&self) -> usize {
        self.all().iter().flatten().map(|(configuration, _)| configuration).unique().count()
    }

    pub fn has_run(&self, configuration: &Configuration, instance: usize) -> bool {
        self.all()[instance].iter().any(|(other, _)| other == configuration)
    }

    /// The time after which a run on this instance teaches nothing more.
    pub fn cap(&self, instance: usize) -> f64 {
        let usual = usual(&self.all()[instance]).filter(|_| self.is_timed());
        usual.map_or(f64::INFINITY, |usual| CAP_RATIO * (usual + RESOLUTION))
    }

    /// All runs, in an order that does not depend on which thread came first. Those of a configuration that
    /// `supervisor` does not trust count as failures.
    pub fn examples(&self, supervisor: &dyn Supervisor) -> Vec<Example> {
        let mut seen = Vec::new();
        for (instance, runs) in self.all().iter().enumerate() {
            let usual = usual(runs).unwrap_or(0.0);
            let key = |configuration: &Configuration| {
                configuration.values().iter().map(|x| x.map(f64::to_bits)).collect_vec()
            };
            for (configuration, run) in
                runs.iter().sorted_by_cached_key(|(configuration, _)| key(configuration))
            {
                let cost = if supervisor.trusts(configuration) { run.imputed_cost() } else { f64::INFINITY };
                let loss = match self.is_timed() {
                    true => ((cost + RESOLUTION) / (usual + RESOLUTION)).min(WORST_RATIO),
                    false => cost - usual,
                };
                seen.push(Example { instance, configuration: configuration.clone(), loss });
            }
        }
        // A failure without a price counts as twice the largest difference that has one.
        let priced = seen.iter().map(|seen| seen.loss.abs()).filter(|loss| loss.is_normal());
        let most = 2.0 * priced.reduce(f64::max).unwrap_or(1.0);
        seen.iter_mut().for_each(|seen| seen.loss = seen.loss.min(most));
        seen
    }
}

/// The median of the costs that are finite.
fn usual(runs: &[(Configuration, Measurement)]) -> Option<f64> {
    let costs = runs.iter().map(|(_, run)| run.imputed_cost()).filter(|cost| cost.is_finite());
    let costs = costs.sorted_by(f64::total_cmp).collect_vec();
    costs.get(costs.len() / 2).copied()
}

impl Target for Recorder<'_> {
    fn instances(&self) -> usize {
        self.target.instances()
    }

    fn is_timed(&self) -> bool {
        self.target.is_timed()
    }

    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Measurement> {
        let run = self.target.run(configuration, instance, cap)?;
        self.all()[instance].push((configuration.clone(), run));
        Some(run)
    }
}
