//! The baseline: always the algorithm that was best in training.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Decision, Observation, Policy};

use crate::about::nothing;
use crate::method::Method;
use crate::shape::Shape;
use crate::training::Training;
use crate::{About, Error, best_subset};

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

    type Stored<'a> = SingleBestV1<'a>;

    fn fit(training: &Training) -> Result<Self, Error> {
        Ok(Self { ranking: best_subset(training.data, usize::MAX) })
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

#[derive(Serialize, Deserialize)]
pub struct SingleBestV1<'a> {
    ranking: Cow<'a, [usize]>,
}

solvefolio_learn::stored_as!(SingleBest => SingleBestV1<'a>, ranking);
