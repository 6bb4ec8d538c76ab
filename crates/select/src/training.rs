//! All that a built-in selector gets to learn from.

use solvefolio_learn::{Inputs, Learner, ModelSettings, Predictor, Task, derive_seed};
use solvefolio_scenario::Dataset;

use crate::Error;
use crate::config::Config;

pub(crate) struct Training<'a> {
    pub data: &'a Dataset,
    /// In range, and with no setting that the selector does not list.
    pub config: &'a Config,
    /// An outside model that replaces the one in `config`.
    pub learner: Option<&'a dyn Learner>,
    pub seed: u64,
}

impl Training<'_> {
    /// Fits the selector's `index`th model: the outside one if there is one, or else one with `settings`.
    pub fn fit_model(
        &self,
        settings: &ModelSettings,
        inputs: &Inputs,
        task: Task,
        index: usize,
    ) -> Result<Predictor, Error> {
        let learner: &dyn Learner = self.learner.unwrap_or(settings);
        Ok(learner.fit(inputs, task, derive_seed(self.seed, index))?)
    }
}
