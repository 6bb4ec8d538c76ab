//! A configuration for each instance: a model of performance from features and parameters, and a search of it.

use std::time::Instant;

use itertools::Itertools;
use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use solvefolio_learn::search::{Configuration, Progress, Search, Space, Target, minimise};
use solvefolio_learn::{Encoder, Inputs, Learner, Predictor, Task, TaskKind, derive_seed, rng};

use crate::{Error, run_each};

/// Runs are stopped at this many times the default's time. Beyond it, how bad a configuration is does not matter.
const WORST_RATIO: f64 = 2.0;
/// Differences below this many seconds are noise.
const RESOLUTION: f64 = 0.002;
/// The share of the budget that goes to random configurations, before the model guides the runs.
const EXPLORATION: f64 = 0.3;
/// So many of the best configurations seen are kept as starts for the search of the model.
const STARTS: usize = 100;

/// Predicts how much better than the default a configuration is on an instance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PerInstance {
    encoder: Encoder,
    predictor: Predictor,
    starts: Vec<Configuration>,
}

struct Observation {
    instance: usize,
    configuration: Configuration,
    /// Against the default on that instance, so that the model need not learn how hard instances are.
    loss: f64,
}

impl PerInstance {
    /// Learns in rounds of one run on each instance, which has a row of `features`. Runs are random at first, and
    /// then go where the model expects the best. A round counts as one of the budget's trials.
    pub fn learn(
        search: &Search,
        target: &dyn Target,
        features: ArrayView2<f64>,
        learner: &dyn Learner,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<Self, Error> {
        let (&Search { space, budget, seed, .. }, start) = (search, Instant::now());
        let default = space.default_configuration();
        let baseline = run_each(target, |_| &default);
        let baseline = baseline
            .ok_or_else(|| Error::Invalid("stopped before the default had run on each instance".into()))?;
        let observe = |instance| Observation { instance, configuration: default.clone(), loss: 0.0 };
        let mut seen = (0..baseline.len()).map(observe).collect_vec();
        let mut seconds = 0.0;
        for round in 1.. {
            let used = budget.used(round, start.elapsed(), seconds);
            report(Progress { trials: round, incumbent: &default, used });
            if used >= 1.0 {
                break;
            }
            let seed = derive_seed(seed, round);
            let guide =
                (used > EXPLORATION).then(|| Self::fit(space, &seen, features, learner, seed)).transpose()?;
            let tried = seen.iter().map(|seen| (seen.instance, &seen.configuration)).into_group_map();
            let attempt = |(instance, &default): (usize, &f64)| {
                let mut rng = rng(seed, instance);
                let favourite =
                    guide.as_ref().map(|guide| guide.choose(space, features.row(instance), rng.r#gen()));
                let near = favourite.map(|favourite| space.walk(&favourite, rng.gen_range(0..3), &mut rng));
                let mut candidates = near.into_iter().chain((0..100).map(|_| space.sample(&mut rng)));
                let configuration = candidates.find(|candidate| !tried[&instance].contains(&candidate))?;
                let cap =
                    if target.is_timed() { WORST_RATIO * (default + RESOLUTION) } else { f64::INFINITY };
                let in_time = start.elapsed().as_secs_f64() < budget.time;
                let run = in_time.then(|| target.run(&configuration, instance, cap))??;
                let loss = match target.is_timed() {
                    _ if run.cost == default => 0.0,
                    true => ((run.cost.min(cap) + RESOLUTION) / (default + RESOLUTION)).ln(),
                    false => run.cost - default,
                };
                Some((Observation { instance, configuration, loss }, run.seconds))
            };
            let new: Vec<_> = baseline.par_iter().enumerate().with_max_len(1).filter_map(attempt).collect();
            if new.is_empty() {
                break;
            }
            seconds += new.iter().map(|(_, seconds)| seconds).sum::<f64>();
            seen.extend(new.into_iter().map(|(observation, _)| observation));
        }
        Self::fit(space, &seen, features, learner, seed)
    }

    fn fit(
        space: &Space,
        seen: &[Observation],
        features: ArrayView2<f64>,
        learner: &dyn Learner,
        seed: u64,
    ) -> Result<Self, Error> {
        let rows = seen
            .iter()
            .map(|seen| row(space, features.row(seen.instance), &seen.configuration))
            .collect_vec();
        Error::unless(!rows.is_empty(), || "at least one instance is needed".into())?;
        let inputs =
            Inputs::new(Array2::from_shape_fn((rows.len(), rows[0].len()), |(i, j)| rows[i][j]).view())?;
        // A failure without a price counts as twice the largest difference that has one.
        let priced = seen.iter().map(|seen| seen.loss.abs()).filter(|loss| loss.is_finite());
        let most = 2.0 * priced.filter(|&loss| loss > 0.0).reduce(f64::max).unwrap_or(1.0);
        let losses = Array2::from_shape_fn((seen.len(), 1), |(row, _)| seen[row].loss.clamp(-most, most));
        let task = Task { kind: TaskKind::Regression, targets: losses.view(), weights: None };
        let best =
            seen.iter().sorted_by(|a, b| a.loss.total_cmp(&b.loss)).map(|seen| seen.configuration.clone());
        let starts = best.unique().take(STARTS).collect();
        Ok(Self { predictor: learner.fit(&inputs, task, seed)?, encoder: inputs.encoder().clone(), starts })
    }

    /// The predicted loss against the default: the logarithm of a ratio of times, or a difference in quality.
    pub fn predict(&self, space: &Space, features: ArrayView1<f64>, configuration: &Configuration) -> f64 {
        self.predictor.predict(&self.encoder.encode(&row(space, features, configuration)))[0]
    }

    /// The allowed configuration with the best prediction for an instance with these features.
    pub fn choose(&self, space: &Space, features: ArrayView1<f64>, seed: u64) -> Configuration {
        minimise(space, &self.starts, |candidate| self.predict(space, features, candidate), &mut rng(seed, 0))
    }
}

fn row(space: &Space, features: ArrayView1<f64>, configuration: &Configuration) -> Vec<f64> {
    space.encode(configuration).into_iter().chain(features.iter().copied()).collect()
}

#[cfg(test)]
mod tests {
    use solvefolio_learn::search::{Budget, descend};
    use solvefolio_learn::{ModelKind, ModelSettings};

    use super::*;
    use crate::testing::TwoFamilies;

    #[test]
    fn each_family_gets_its_configuration_and_descent_agrees_with_enumeration() {
        let (space, target) = (TwoFamilies::space(), TwoFamilies);
        let all = space.enumerate(2000).unwrap();
        let mean = |configuration| {
            (TwoFamilies::slowdown(configuration, 0) + TwoFamilies::slowdown(configuration, 1)) / 2.0
        };
        let best_single = all.iter().map(mean).fold(f64::MAX, f64::min);
        let search = Search::new(&space, Budget { trials: 8, ..Budget::UNLIMITED }, 1);
        for kind in [ModelKind::Forest, ModelKind::Svm] {
            let learner = ModelSettings { kind, ..Default::default() };
            let model =
                PerInstance::learn(&search, &target, target.features().view(), &learner, &|_| ()).unwrap();
            for instance in 0..10 {
                let features = ndarray::Array1::from_elem(6, (instance % 2) as f64 + 0.04 * instance as f64);
                let predict =
                    |configuration: &Configuration| model.predict(&space, features.view(), configuration);
                let lowest = all.iter().map(predict).fold(f64::MAX, f64::min);
                let chosen = model.choose(&space, features.view(), 1);
                assert_eq!(predict(&chosen), lowest);
                assert_eq!(
                    predict(&descend(&space, &model.starts, predict, &mut rng(1, instance))),
                    lowest,
                    "{kind}"
                );
                assert!(TwoFamilies::slowdown(&chosen, instance) < 0.7 * best_single, "{kind}: {chosen:?}");
            }
        }
    }
}
