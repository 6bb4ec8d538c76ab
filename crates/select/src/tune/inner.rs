//! The folds on which the tuner races selectors.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use itertools::Itertools;
use ndarray::Array1;
use rayon::prelude::*;
use solvefolio_learn::derive_seed;
use solvefolio_learn::search::{Configuration, Measurement, Target};
use solvefolio_scenario::{Dataset, Folds, Split};

use super::design::Design;
use crate::{Error, Selector, completed};

const FOLDS: usize = 5;

/// A search's target whose instances are folds.
pub struct InnerFolds<'a> {
    data: &'a Dataset,
    /// What plans are scored on. Were unknown and capped runs taken as timeouts, the search would favour
    /// whichever algorithms have most runs.
    likely: Cow<'a, Dataset>,
    design: &'a Design,
    splits: Vec<Split>,
    seed: u64,
    state: Mutex<Fits>,
}

#[derive(Default)]
struct Fits {
    /// Each configuration's loss on each instance; NaN in the folds that it has not run on.
    losses: HashMap<Configuration, Array1<f64>>,
    /// Why the search was ended.
    ending: Option<Error>,
}

/// Folds that split no family: the scenario's own, merged, or else ones that are drawn by its groups.
fn folds(data: &Dataset, seed: u64) -> Result<Folds, Error> {
    Ok(match data.given_folds.first().filter(|labels| !labels.iter().all_equal()) {
        Some(labels) => Folds::seeded(labels, FOLDS, seed)?,
        None => Folds::drawn(data, FOLDS, seed)?,
    })
}

/// The standard error of the mean of `values`. The members of a group vary together, so each group is one draw.
fn standard_error(values: &Array1<f64>, groups: &[String]) -> f64 {
    let deviations = values - values.mean().unwrap_or(0.0);
    let mut by_group = BTreeMap::new();
    for (group, deviation) in groups.iter().zip(&deviations) {
        *by_group.entry(group).or_insert(0.0) += deviation;
    }
    let draws = if groups.is_empty() { deviations } else { by_group.into_values().collect() };
    let count = draws.len() as f64;
    (draws.dot(&draws) * count / (count - 1.0)).sqrt() / values.len() as f64
}

impl<'a> InnerFolds<'a> {
    pub fn new(data: &'a Dataset, design: &'a Design, seed: u64) -> Result<Self, Error> {
        let splits = folds(data, seed)?.splits();
        Ok(Self { data, likely: completed(data, seed)?, design, splits, seed, state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, Fits> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The losses on a fold's test instances. All configurations share the fold's seed, which makes them comparable.
    fn losses(&self, configuration: &Configuration, fold: usize) -> Result<Vec<f64>, Error> {
        let data = self.data;
        let Split { train, test } = &self.splits[fold];
        let config = self.design.config(configuration)?;
        let policy = config.fit(&data.subset(train), derive_seed(self.seed, fold))?;
        let plan = |row: usize| data.instances.plan(row, &*policy, data.resources(config.cores()));
        Ok(test.par_iter().map(|&row| self.likely.play(row, &plan(row))).collect())
    }

    /// How much lower the mean loss of `configuration` is than the start's, as such and in standard errors.
    pub fn lead(&self, configuration: &Configuration) -> (f64, f64) {
        let losses = &self.state().losses;
        let pair = losses.get(&self.design.space.default_configuration()).zip(losses.get(configuration));
        let Some(gains) = pair.map(|(start, own)| start - own) else { return (0.0, 0.0) };
        let mean = gains.mean().unwrap_or(0.0);
        let error = standard_error(&gains, &self.data.groups);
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

    fn run(&self, configuration: &Configuration, fold: usize, _cap: f64) -> Option<Measurement> {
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
        Some(Measurement { cost, capped: false, seconds: start.elapsed().as_secs_f64() })
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::scenario;
    use super::*;

    #[test]
    fn inner_folds_split_no_family_and_no_given_fold() {
        let family = |row: usize| row as u32 / 10;
        let mut grouped = scenario(true);
        grouped.groups = (0..90).map(|row| family(row).to_string()).collect();
        let mut folded = scenario(true);
        folded.given_folds = vec![(0..90).map(family).collect()];
        for data in [grouped, folded] {
            // As inside an outer fold, which lacks the first family.
            let inner = folds(&data.subset(&(10..90).collect_vec()), 1).unwrap();
            assert_eq!(inner.splits().len(), FOLDS);
            assert!(inner.labels().chunks(10).all(|family| family.iter().all_equal()));
        }
    }

    #[test]
    fn an_unknown_run_is_scored_by_its_estimate_and_not_as_a_timeout() {
        let complete = scenario(false);
        let mut loss = complete.loss.clone();
        loss.iter_mut().step_by(2).for_each(|loss| *loss = f64::NAN);
        let data = complete.with_losses(&loss);
        let design = Design::new(&data, &crate::Config::named("single-best")).unwrap();
        let folds = InnerFolds::new(&data, &design, 1).unwrap();
        let losses = folds.losses(&design.space.default_configuration(), 0).unwrap();
        // Every run takes under 10 s, and a timeout costs 1000.
        assert!(losses.iter().sum::<f64>() < 100.0 * losses.len() as f64, "{losses:?}");
    }

    #[test]
    fn copies_within_a_family_add_no_evidence() {
        let once = standard_error(&ndarray::array![1.0, 2.0, 6.0], &[]);
        let groups = ["a", "a", "b", "b", "c", "c"].map(String::from);
        let twice = standard_error(&ndarray::array![1.0, 1.0, 2.0, 2.0, 6.0, 6.0], &groups);
        assert!((once - (7.0f64 / 3.0).sqrt()).abs() < 1e-12 && (twice - once).abs() < 1e-12);
    }
}
