//! Computing a model's feature steps on one instance.

use std::collections::HashMap;

use solvefolio_sat::Answer;
use solvefolio_scenario::Status;

use super::player::Player;
use super::supply::StepSource;
use crate::features::{COMMAND_STEP, Measurer};
use crate::{Error, Instance, Measured, Stop};

/// The built-in steps together may take this share of the timeout. They need it only on huge instances, where they
/// would otherwise leave no time for a solver.
const BUILTIN_SHARE: f64 = 0.25;

/// The feature steps of one play so far.
pub struct Measuring<'a> {
    player: &'a Player<'a>,
    instance: &'a Instance,
    measurer: Measurer<'a>,
    pub steps: Vec<Measured>,
    /// That of a step which has solved the instance.
    pub answer: Answer,
}

impl<'a> Measuring<'a> {
    pub fn new(player: &'a Player<'a>, instance: &'a Instance) -> Result<Self, Error> {
        let measurer = Measurer::of(player.portfolio, instance)?;
        Ok(Self { player, instance, measurer, steps: Vec::new(), answer: Answer::Unknown })
    }

    /// The values of one of the model's steps, within the seconds that are `left`.
    pub fn measure(&mut self, step: usize, left: Option<f64>, stop: &Stop) -> Result<Vec<f64>, Error> {
        let Player { supply, chooser, session, .. } = self.player;
        match &supply.sources[step] {
            StepSource::Command if self.has(COMMAND_STEP) => {}
            StepSource::Command => {
                let limits = session.clock.limits(left, session.memory);
                self.steps.push(self.measurer.command(self.instance, limits, Some(stop))?);
            }
            StepSource::Builtin(steps) => {
                for &step in steps {
                    if !stop.is_raised() && self.answer == Answer::Unknown {
                        self.measure_builtin(step, left)?;
                    }
                }
            }
        }
        let values = self.steps.iter().flat_map(|step| &step.values);
        let known: HashMap<_, _> = values.filter_map(|(name, value)| Some((&**name, (*value)?))).collect();
        let names =
            chooser.schema.steps[step].provides.iter().map(|&feature| &chooser.schema.features[feature].name);
        Ok(names.map(|name| known.get(name.as_str()).copied().unwrap_or(f64::NAN)).collect())
    }

    fn measure_builtin(&mut self, step: usize, left: Option<f64>) -> Result<(), Error> {
        let Player { supply, session, .. } = self.player;
        if self.has(&supply.builtin.steps[step].name) {
            return Ok(());
        }
        let spent: f64 =
            self.steps.iter().filter(|step| step.step != COMMAND_STEP).map(|step| step.seconds).sum();
        let limit = session
            .timeout
            .zip(left)
            .map(|(timeout, left)| left.min(BUILTIN_SHARE * timeout - spent).max(0.0));
        let (mut measured, answer) = self.measurer.builtin(&supply.builtin, step, limit)?;
        // A feature step writes no proof.
        if answer == Answer::Unsatisfiable && session.needs_proof() {
            measured.status = Status::Ok;
            measured.satisfiable = None;
        } else {
            self.answer = answer;
        }
        self.steps.push(measured);
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        self.steps.iter().any(|measured| measured.step == name)
    }
}
