//! The default selector with one part left out, to measure what that part is worth.

use solvefolio_scenario::{Dataset, Decision, Observation, Plan, Policy, Step};

use super::Adaptive;
use crate::training::Training;
use crate::{Config, Error, Selector};

/// A part of the default selector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Part {
    /// Without it, the plan's main choice gets all the time.
    #[strum(to_string = "schedules")]
    Schedules,
    /// Without it, the scenario's default steps are used.
    #[strum(to_string = "choosing feature steps")]
    StepChoice,
    /// Without it, every instance pays for all chosen steps.
    #[strum(to_string = "expensive steps only in doubt")]
    Levels,
    /// Without it, features come first.
    #[strum(to_string = "the pre-solver")]
    Presolver,
    /// Without it, an instance is taken to be no harder than those like it.
    #[strum(to_string = "stretched runtimes")]
    Stretch,
    /// Without it, runtimes get the least blur that is allowed.
    #[strum(to_string = "most of the blur")]
    Blur,
}

/// The default selector without one [`Part`], on one core.
pub struct Ablated(pub Part);

impl Selector for Ablated {
    fn fit(&self, data: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        let (schema, is) = (&data.instances.schema, |part| self.0 == part);
        let default_steps = schema.default_steps().into_iter().map(|step| schema.steps[step].name.clone());
        let config = Config {
            steps: is(Part::StepChoice).then(|| default_steps.collect()),
            blur: is(Part::Blur).then_some(0.25),

            ..Config::default()
        };
        let policy =
            Adaptive::fit_without(&Training { data, config: &config, learner: None, seed }, Some(self.0))?;
        Ok(if is(Part::Schedules) { Box::new(MainChoice(policy)) } else { Box::new(policy) })
    }
}

struct MainChoice(Adaptive);

impl Policy for MainChoice {
    fn decide(&self, seen: &Observation) -> Decision {
        match self.0.decide(seen) {
            Decision::Run(schedules) if schedules[0].iter().any(|slot| slot.budget.is_none()) => {
                let plan = Plan { cores: vec![schedules[0].iter().copied().map(Step::Run).collect()] };
                seen.run_best(plan.main_choice(seen.remaining()))
            }
            other => other,
        }
    }
}
