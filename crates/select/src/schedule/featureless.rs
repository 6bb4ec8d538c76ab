//! The schedule that is best on all training instances together.

use itertools::Itertools;
use solvefolio_scenario::{Dataset, Decision, Observation, Schedule};

use super::{Belief, Runtimes, STATIC_BLUR};
use crate::shape::Shape;
use crate::stored::FeaturelessV1;

/// One schedule serves all instances, so it can afford a wider search.
pub const STARTS: usize = 8;

pub struct Featureless {
    /// For the cutoff and cores of training, with every algorithm available.
    schedules: Vec<Schedule>,
    cores: usize,
    /// Kept to plan anew under other conditions.
    runtimes: Runtimes,
}

impl Featureless {
    pub fn fit(data: &Dataset, blur: Option<f64>, cores: usize) -> Self {
        let runtimes = Runtimes::of(data, blur.unwrap_or(STATIC_BLUR));
        let mut belief = Belief::new(&runtimes, &runtimes.prior(), runtimes.cutoff);
        belief.starts = STARTS;
        Self {
            schedules: belief.best_schedules(&(0..runtimes.algorithms).collect_vec(), cores),
            cores,
            runtimes,
        }
    }

    pub fn fits(&self, shape: Shape) -> bool {
        self.runtimes.fits(shape, 1) && self.schedules.iter().all(|schedule| shape.is_schedule(schedule))
    }

    pub fn decide(&self, seen: &Observation) -> Decision {
        let as_trained = seen.remaining() == Some(self.runtimes.cutoff) && seen.cores() == self.cores;
        if as_trained && seen.failed().is_empty() && !seen.available().contains(&false) {
            return Decision::Run(self.schedules.clone());
        }
        Decision::Run(Belief::seen(&self.runtimes, &self.runtimes.prior(), seen).schedules_for(seen))
    }
}

solvefolio_learn::stored_as!(Featureless => FeaturelessV1<'a>, schedules, cores, runtimes);
