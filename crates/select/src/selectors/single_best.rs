//! The baseline: always the algorithm that was best in training.

use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Decision, Observation, Policy};

use crate::registry::{Job, Method, nothing};
use crate::shape::Shape;
use crate::{About, Error, best_subset};

#[derive(Serialize, Deserialize)]
pub struct SingleBest {
    /// Each complements those before it, so the first k are the static set for k cores.
    ranking: Vec<usize>,
}

impl Method for SingleBest {
    const ABOUT: About = About {
        name: "single-best",
        summary: "The algorithm that is best on average; on several cores, the best static set",
        settings: &[],
        lacks: nothing,
    };

    fn fit(job: &Job) -> Result<Self, Error> {
        Ok(Self { ranking: best_subset(job.data, usize::MAX) })
    }

    fn fits(&self, shape: Shape) -> bool {
        shape.is_ranking(&self.ranking)
    }

    fn steps(&self) -> Vec<usize> {
        Vec::new()
    }
}

impl Policy for SingleBest {
    fn decide(&self, seen: &Observation) -> Decision {
        seen.run_best(self.ranking.iter().copied())
    }
}
