//! The features that a selector looks at: its steps, then filtering and principal components.

use solvefolio_learn::{Encoder, Inputs, Point, Projection, most_informative};
use solvefolio_scenario::{Decision, Observation};

use crate::shape::Shape;
use crate::stored::ViewV1;
use crate::training::Training;
use crate::{Error, targets};

#[derive(Clone)]
pub struct View {
    pub steps: Vec<usize>,
    encoder: Encoder,
    components: Option<(Projection, Encoder)>,
}

impl View {
    /// On the steps that the settings name, or else the scenario's default ones.
    pub fn fit(training: &Training) -> Result<(Self, Inputs), Error> {
        Self::of_steps(training, training.config.steps_in(&training.data.instances.schema)?)
    }

    /// As [`View::fit`], for a model that reads the features' values and not only their ranks.
    pub fn fit_with_values(training: &Training) -> Result<(Self, Inputs), Error> {
        let (view, inputs) = Self::fit(training)?;
        // The inputs of principal components have their own values already.
        if view.components.is_some() {
            return Ok((view, inputs));
        }
        Ok((view, inputs.with_values(training.data.instances.values.view())))
    }

    pub fn of_steps(training: &Training, steps: Vec<usize>) -> Result<(Self, Inputs), Error> {
        let values = training.data.instances.values.view();
        let mut inputs = Inputs::of_columns(values, &training.data.instances.schema.provided_by(&steps))?;
        if let Some(count) = training.config.filter {
            let columns = most_informative(&inputs, targets::contrasts(training.data).view(), count);
            inputs = Inputs::of_columns(values, &columns)?;
        }
        let mut view = Self { steps, encoder: inputs.encoder().clone(), components: None };
        if let Some(count) = training.config.pca {
            let projection = Projection::fit(&inputs, count)?;
            inputs = Inputs::new(projection.project_all(&inputs).view())?;
            view.components = Some((projection, inputs.encoder().clone()));
        }
        Ok((view, inputs))
    }

    /// How wide its points are, if it fits `shape`.
    pub fn width_for(&self, shape: Shape) -> Option<usize> {
        let width =
            self.encoder.width_for(shape.schema.features.len()).filter(|_| shape.has_steps(&self.steps))?;
        self.components
            .as_ref()
            .map_or(Some(width), |(projection, encoder)| encoder.width_for(projection.width_for(width)?))
    }

    pub fn encode(&self, features: &[f64]) -> Point {
        let point = self.encoder.encode(features);
        match &self.components {
            Some((projection, encoder)) => encoder.encode(&projection.project(&point)),
            None => point,
        }
    }

    /// Pays for the steps if that is still to do, and otherwise leaves the decision to `decide`.
    pub fn decide(&self, seen: &Observation, decide: impl FnOnce(Point) -> Decision) -> Decision {
        if seen.has_paid(&self.steps) {
            decide(self.encode(seen.features()))
        } else {
            Decision::Compute(self.steps.clone())
        }
    }
}

solvefolio_learn::stored_as!(View => ViewV1<'a>, steps, encoder, components);
