//! The folds on which the tuner races selectors.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use ndarray::Array1;
use rayon::prelude::*;
use solvefolio_learn::derive_seed;
use solvefolio_learn::search::{Configuration, Run, Target};
use solvefolio_scenario::{Dataset, Folds, Split};

use super::design::Design;
use crate::{Error, Selector};

const FOLDS: usize = 5;

/// A search's target whose instances are folds.
pub struct InnerFolds<'a> {
    data: &'a Dataset,
    design: &'a Design,
    splits: Vec<Split>,
    seed: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Each configuration's loss on each instance; NaN in the folds that it has not run on.
    losses: HashMap<Configuration, Array1<f64>>,
    /// Why the search was ended.
    ending: Option<Error>,
}

impl<'a> InnerFolds<'a> {
    pub fn new(data: &'a Dataset, design: &'a Design, seed: u64) -> Result<Self, Error> {
        let splits = Folds::seeded(&data.instances.names, FOLDS, seed)?.splits();
        Ok(Self { data, design, splits, seed, state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The losses on a fold's test instances. All configurations share the fold's seed, which makes them comparable.
    fn losses(&self, configuration: &Configuration, fold: usize) -> Result<Vec<f64>, Error> {
        let (data, Split { train, test }) = (self.data, &self.splits[fold]);
        let config = self.design.config(configuration)?;
        let policy = config.fit(&data.subset(train), derive_seed(self.seed, fold))?;
        let plan = |row: usize| data.instances.plan(row, &*policy, data.resources(config.cores()));
        Ok(test.par_iter().map(|&row| data.play(row, &plan(row))).collect())
    }

    /// How much lower the mean loss of `configuration` is than the start's, as such and in standard errors.
    pub fn lead(&self, configuration: &Configuration) -> (f64, f64) {
        let losses = &self.state().losses;
        let pair = losses.get(&self.design.space.default_configuration()).zip(losses.get(configuration));
        let Some(gains) = pair.map(|(start, own)| start - own) else { return (0.0, 0.0) };
        let (mean, error) = (gains.mean().unwrap_or(0.0), gains.std(1.0) / (gains.len() as f64).sqrt());
        if mean > 0.0 { (mean, mean / error.max(f64::EPSILON * mean)) } else { (0.0, 0.0) }
    }

    pub fn interrupt(&self) {
        self.state().ending.get_or_insert(Error::Interrupted);
    }

    /// Whether the search was interrupted, or else the error that ended it.
    pub fn finish(&self) -> Result<bool, Error> {
        match self.state().ending.take() {
            None => Ok(false),
            Some(Error::Interrupted) => Ok(true),
            Some(error) => Err(error),
        }
    }
}

impl Target for InnerFolds<'_> {
    fn instances(&self) -> usize {
        self.splits.len()
    }

    fn is_timed(&self) -> bool {
        false
    }

    fn run(&self, configuration: &Configuration, fold: usize, _cap: f64) -> Option<Run> {
        if self.state().ending.is_some() {
            return None;
        }
        let start = Instant::now();
        let cost = match self.losses(configuration, fold) {
            Ok(losses) => {
                let mut state = self.state();
                let unknown = || Array1::from_elem(self.data.len(), f64::NAN);
                let known = state.losses.entry(configuration.clone()).or_insert_with(unknown);
                self.splits[fold].test.iter().zip(&losses).for_each(|(&row, &loss)| known[row] = loss);
                losses.iter().sum()
            }
            Err(error) if *configuration == self.design.space.default_configuration() => {
                self.state().ending = Some(error);
                return None;
            }
            // A combination that cannot be fitted on this data just loses.
            Err(_) => f64::INFINITY,
        };
        Some(Run { cost, capped: false, seconds: start.elapsed().as_secs_f64() })
    }
}
