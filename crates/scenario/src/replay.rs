//! Playing a policy on recorded features.

use std::ops::ControlFlow;

use crate::{Instances, Plan, Policy, Resources, Slot, World, drive};

impl Instances {
    /// The whole plan of `policy` for the instance in `row`.
    pub fn plan(&self, row: usize, policy: &dyn Policy, resources: Resources) -> Plan {
        let clocks = vec![0.0; resources.cores];
        let mut replay = Replay { instances: self, row, clocks, charged: resources.cutoff.is_some() };
        drive(policy, &self.schema, resources, &mut replay)
    }
}

/// The world of recorded features. It holds no runs, so every run fails and nothing of them can leak.
struct Replay<'a> {
    instances: &'a Instances,
    row: usize,
    /// Per core.
    clocks: Vec<f64>,
    charged: bool,
}

impl World for Replay<'_> {
    fn compute(&mut self, step: usize, cores: &[usize]) -> ControlFlow<(), Vec<f64>> {
        let Instances { schema, values, costs, .. } = self.instances;
        if self.charged {
            for &core in cores {
                self.clocks[core] += costs[[self.row, step]];
            }
        }
        ControlFlow::Continue(schema.steps[step].provides.iter().map(|&f| values[[self.row, f]]).collect())
    }

    fn book(&mut self, core: usize, slot: Slot) {
        self.clocks[core] += slot.budget.unwrap_or(f64::INFINITY);
    }

    fn wait(&mut self, _: &[usize]) -> ControlFlow<(), Vec<usize>> {
        ControlFlow::Continue(Vec::new())
    }

    fn free_at(&self, core: usize) -> f64 {
        self.clocks[core]
    }
}

#[cfg(test)]
mod tests {
    use crate::*;

    /// Makes each decision after so many runs have failed.
    struct Script(Vec<Decision>);

    impl Policy for Script {
        fn decide(&self, seen: &Observation) -> Decision {
            self.0.get(seen.failed().len()).cloned().unwrap_or(Decision::Stop)
        }
    }

    fn runs(decisions: &[&[&[Slot]]], resources: Resources) -> Vec<Vec<Slot>> {
        let run = |cores: &&[&[Slot]]| Decision::Run(cores.iter().map(|&schedule| schedule.into()).collect());
        let instances = Instances::new(&["i".into()], &FeatureTable::default());
        let plan = instances.plan(0, &Script(decisions.iter().map(run).collect()), resources);
        plan.cores.iter().map(|steps| steps.iter().filter_map(Step::slot).collect()).collect()
    }

    #[test]
    fn a_core_is_left_idle_unless_the_policy_asks_to_decide_on_it() {
        let [a, b] = [0, 1].map(Slot::rest);
        let resources = Resources::new(2, Some(10.0), 2);
        assert_eq!(runs(&[&[&[a]], &[&[b]]], resources.clone()), [vec![a], vec![]]);
        assert_eq!(runs(&[&[&[a], &[]], &[&[a, b]]], resources), [[a], [b]]);
    }

    #[test]
    fn the_cap_and_the_fallback_are_in_the_plan() {
        let local_search: &[&[&[Slot]]] = &[&[&[Slot::rest(0)]]];
        let capped = Resources { caps: vec![Some(2.0), Some(2.0), None], ..Resources::new(3, Some(10.0), 1) };
        assert_eq!(runs(local_search, capped.clone()), [[Slot::timed(0, 2.0), Slot::rest(2)]]);
        let alone = Resources { available: vec![true, true, false], ..capped.clone() };
        assert_eq!(runs(local_search, alone), [[Slot::rest(0)]]);
        assert_eq!(runs(local_search, Resources { cutoff: Some(2.0), ..capped }), [[Slot::rest(0)]]);
    }

    #[test]
    fn a_policy_that_stops_is_followed_by_others_only_past_the_cutoff_of_an_unlimited_play() {
        let unlimited = Resources { unlimited: true, ..Resources::new(2, Some(10.0), 1) };
        let [short, whole] = [1.0, 10.0].map(|seconds| Slot::timed(1, seconds));
        assert_eq!(runs(&[&[&[short]]], unlimited.clone()), [[short]]);
        assert_eq!(runs(&[&[&[whole]]], unlimited), [[whole, Slot::rest(1)]]);
    }
}
