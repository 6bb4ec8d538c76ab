//! Playing a policy on recorded features.

use std::ops::ControlFlow;

use crate::{Failure, Instances, Plan, Policy, Resources, Schedule, World, drive};

impl Instances {
    /// The whole plan of `policy` for the instance in `row`.
    pub fn plan(&self, row: usize, policy: &dyn Policy, resources: Resources) -> Plan {
        let mut replay = Replay { instances: self, row, clock: 0.0, charged: resources.cutoff.is_some() };
        drive(policy, &self.schema, resources, &mut replay)
    }
}

/// The world of recorded features. It holds no runs, so every run fails and nothing of them can leak.
struct Replay<'a> {
    instances: &'a Instances,
    row: usize,
    clock: f64,
    charged: bool,
}

impl World for Replay<'_> {
    fn compute(&mut self, step: usize) -> ControlFlow<(), Vec<f64>> {
        let Instances { schema, values, costs, .. } = self.instances;
        if self.charged {
            self.clock += costs[[self.row, step]];
        }
        ControlFlow::Continue(schema.steps[step].provides.iter().map(|&f| values[[self.row, f]]).collect())
    }

    fn run(&mut self, schedules: &[Schedule]) -> ControlFlow<(), Failure> {
        let length =
            |schedule: &Schedule| schedule.iter().map(|slot| slot.budget.unwrap_or(f64::INFINITY)).sum();
        self.clock += schedules.iter().map(length).fold(0.0, f64::max);
        ControlFlow::Continue(Failure::default())
    }

    fn elapsed(&self) -> f64 {
        self.clock
    }
}
