//! One schedule for all instances, with no features, in the manner of aspeed and 3S.

use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Decision, Observation, Policy};

use crate::registry::{Job, Method, runtimes};
use crate::schedule::Featureless;
use crate::shape::Shape;
use crate::{About, Error};

#[derive(Serialize, Deserialize)]
pub struct StaticSchedule(Featureless);

impl Method for StaticSchedule {
    const ABOUT: About = About {
        name: "schedule",
        summary: "One static schedule for all instances, with no features",
        settings: &["blur"],
        lacks: runtimes,
    };

    fn fit(job: &Job) -> Result<Self, Error> {
        Ok(Self(Featureless::fit(job.data, job.config.blur, job.config.cores.unwrap_or(1))))
    }

    fn fits(&self, shape: Shape) -> bool {
        self.0.fits(shape)
    }

    fn steps(&self) -> Vec<usize> {
        Vec::new()
    }
}

impl Policy for StaticSchedule {
    fn decide(&self, seen: &Observation) -> Decision {
        self.0.decide(seen)
    }
}
