//! Selectors that rank the algorithms from the features, and run the best.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Inputs, Learner, ModelSettings, Point, Predictor, Task};
use solvefolio_scenario::{Decision, Observation, Policy};

use crate::registry::{Job, Method};
use crate::shape::Shape;
use crate::view::View;
use crate::{About, Error, targets};

/// The part of such a selector that is its own.
pub trait Scorer: Send + Sync + Serialize + DeserializeOwned + 'static {
    const ABOUT: About;

    fn fit(job: &Job, inputs: &Inputs) -> Result<Self, Error>;

    /// Whether it can score points of this `width` for `shape`. Asked of a stored one.
    fn fits(&self, shape: Shape, width: usize) -> bool;

    /// One score per algorithm; lower is better.
    fn scores(&self, point: &Point) -> Vec<f64>;
}

#[derive(Serialize, Deserialize)]
pub struct Pick<S> {
    view: View,
    scorer: S,
    /// The algorithms by their training loss, which settles ties.
    overall: Vec<usize>,
}

impl<S: Scorer> Method for Pick<S> {
    const ABOUT: About = S::ABOUT;

    fn fit(job: &Job) -> Result<Self, Error> {
        let (view, inputs) = View::fit(job)?;
        Ok(Self {
            view,
            scorer: S::fit(job, &inputs)?,
            overall: targets::ascending(&targets::mean_loss(job.data)),
        })
    }

    fn fits(&self, shape: Shape) -> bool {
        shape.is_ranking(&self.overall)
            && self.view.width_for(shape).is_some_and(|width| self.scorer.fits(shape, width))
    }

    fn steps(&self) -> Vec<usize> {
        self.view.steps.clone()
    }
}

impl<S: Scorer> Policy for Pick<S> {
    fn decide(&self, seen: &Observation) -> Decision {
        self.view.decide(seen, |point| {
            let (scores, mut ranking) = (self.scorer.scores(&point), self.overall.clone());
            ranking.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            seen.run_best(ranking)
        })
    }
}

impl Job<'_> {
    /// Fits the job's `index`th model: the outside one if there is one, or else one with `settings`.
    pub fn fit_model(
        &self,
        settings: &ModelSettings,
        inputs: &Inputs,
        task: Task,
        index: usize,
    ) -> Result<Predictor, Error> {
        let learner: &dyn Learner = self.learner.unwrap_or(settings);
        Ok(learner.fit(inputs, task, solvefolio_learn::derive_seed(self.seed, index))?)
    }
}
