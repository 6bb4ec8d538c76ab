//! One schedule for all instances, with no features, in the manner of aspeed and 3S.

use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Decision, Observation, Policy};

use crate::about::runtimes;
use crate::method::Method;
use crate::schedule::Featureless;
use crate::shape::Shape;
use crate::stored::FeaturelessV1;
use crate::training::Training;
use crate::{About, Error};

pub struct StaticSchedule(Featureless);

impl Method for StaticSchedule {
    const ABOUT: About = About {
        name: "schedule",
        summary: "One static schedule for all instances, with no features",
        settings: &["blur"],
        lacks: runtimes,
    };

    type Stored<'a> = StaticScheduleV1<'a>;

    fn fit(training: &Training) -> Result<Self, Error> {
        Ok(Self(Featureless::fit(training.data, training.config.blur, training.config.cores.unwrap_or(1))))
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

#[derive(Serialize, Deserialize)]
pub struct StaticScheduleV1<'a>(FeaturelessV1<'a>);

solvefolio_learn::stored_as!(StaticSchedule => StaticScheduleV1<'a>, 0);
