//! Some of a target's instances.

use rayon::prelude::*;
use solvefolio_learn::search::{Configuration, Measurement, Target};

/// A target with some of the instances of another.
pub struct Subset<'a> {
    target: &'a dyn Target,
    instances: Vec<usize>,
}

impl<'a> Subset<'a> {
    /// These `instances` of `target`, numbered anew from 0.
    pub fn new(target: &'a dyn Target, instances: impl IntoIterator<Item = usize>) -> Self {
        Self { target, instances: instances.into_iter().collect() }
    }

    /// The cost on each instance of the configuration that is chosen for it; none if the target ends the runs.
    pub fn run_each<'c>(&self, choose: impl Fn(usize) -> &'c Configuration + Sync) -> Option<Vec<f64>> {
        let cost = |instance| Some(self.run(choose(instance), instance, f64::INFINITY)?.cost);
        (0..self.instances()).into_par_iter().with_max_len(1).map(cost).collect()
    }
}

impl Target for Subset<'_> {
    fn instances(&self) -> usize {
        self.instances.len()
    }

    fn is_timed(&self) -> bool {
        self.target.is_timed()
    }

    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Measurement> {
        self.target.run(configuration, self.instances[instance], cap)
    }
}
