//! A configuration for each instance: a model of performance from features and parameters, and a search of it.

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::Rng;
use rayon::prelude::*;
use solvefolio_learn::search::{Budget, Configuration, Search, SearchProgress, Space, Target, minimise};
use solvefolio_learn::{
    Encoder, Inputs, Learner, ModelKind, ModelSettings, Predictor, Task, TaskKind, derive_seed, rng,
};

use crate::recorder::{Example, Recorder};
use crate::{Error, portfolio};

/// The share of the time that goes to racing on clusters, before the model guides the runs.
const RACING: f64 = 2.0 / 3.0;
/// There is at most one cluster for so many instances.
const CLUSTER_SIZE: usize = 10;
const MOST_CLUSTERS: usize = 8;
/// So many of the best configurations seen are kept as starts for the search of the model.
const STARTS: usize = 100;
/// During the races, a model is fitted to be kept whenever the runs have grown by this factor.
const GROWTH: f64 = 1.5;

/// Predicts how well a configuration does on an instance, against what is usual there.
#[derive(Clone, Debug)]
pub struct PerInstance {
    pub(crate) encoder: Encoder,
    pub(crate) predictor: Predictor,
    /// The best configurations that were run, the best first.
    pub(crate) starts: Vec<Configuration>,
    /// Whether it chooses only among the `starts`.
    pub(crate) restricted: bool,
}

impl PerInstance {
    /// Learns from runs on instances that each have a row of `features`.
    ///
    /// Races on clusters of instances first find where good configurations lie. A search of a model is drawn to its
    /// errors, so rounds follow in which its choice for each instance is run and learned from. They take a third of
    /// the time or, where trials are limited, half as many runs as the races. `keep` is given the models along the way.
    pub fn learn(
        search: &Search,
        target: &dyn Target,
        features: ArrayView2<f64>,
        kind: ModelKind,
        report: &(dyn Fn(SearchProgress) + Sync),
        keep: &(dyn Fn(&Self) + Sync),
    ) -> Result<Self, Error> {
        let Search { space, budget, seed, supervisor, .. } = *search;
        let start = supervisor.now();
        let recorder = Recorder::new(target);
        let racing = Budget { time: RACING * budget.time, run_time: RACING * budget.run_time, ..budget };
        let clusters = (target.instances() / CLUSTER_SIZE).clamp(1, MOST_CLUSTERS);
        let fitted_on = AtomicUsize::new(0);
        let relay = |_: &[Configuration], own: SearchProgress| {
            report(SearchProgress { used: RACING * own.used, ..own });
            if recorder.runs() as f64 > GROWTH * fitted_on.load(Ordering::Relaxed) as f64 {
                fitted_on.store(recorder.runs(), Ordering::Relaxed);
                Self::fit(space, &recorder.examples(supervisor), features, kind, seed).iter().for_each(keep);
            }
        };
        portfolio::by_clusters(&Search { budget: racing, ..*search }, &recorder, features, clusters, &relay)?;

        let most_runs =
            if budget.trials == usize::MAX { f64::INFINITY } else { recorder.runs() as f64 / RACING };
        let used = || budget.used(0, supervisor.now().saturating_sub(start), recorder.seconds());
        loop {
            let before = recorder.runs();
            let seed = derive_seed(seed, before);
            let model = Self::fit(space, &recorder.examples(supervisor), features, kind, seed)?;
            keep(&model);
            let share = used().max(before as f64 / most_runs);
            report(SearchProgress {
                trials: recorder.configurations(),
                incumbent: &model.starts[0],
                used: share,
            });
            if share >= 1.0 {
                return Ok(model);
            }
            (0..target.instances()).into_par_iter().with_max_len(1).for_each(|instance| {
                if used() < 1.0 {
                    model.try_out(space, features.row(instance), &recorder, instance, seed);
                }
            });
            if recorder.runs() == before {
                return Ok(model);
            }
        }
    }

    /// Runs the model's choice for an instance or, if that has been run there, something new near it.
    fn try_out(
        &self,
        space: &Space,
        features: ArrayView1<f64>,
        recorder: &Recorder,
        instance: usize,
        seed: u64,
    ) {
        let mut rng = rng(seed, instance);
        let choice = self.choose(space, features, rng.r#gen());
        let mut near = (0..10).map(|steps| space.walk(&choice, steps, &mut rng));
        if let Some(new) = near.find(|candidate| !recorder.has_run(candidate, instance)) {
            recorder.run(&new, instance, recorder.cap(instance));
        }
    }

    fn fit(
        space: &Space,
        seen: &[Example],
        features: ArrayView2<f64>,
        kind: ModelKind,
        seed: u64,
    ) -> Result<Self, Error> {
        let rows = seen
            .iter()
            .map(|seen| row(space, features.row(seen.instance), &seen.configuration))
            .collect_vec();
        Error::unless(!rows.is_empty(), || "no run was finished, so there is nothing to learn from".into())?;
        let inputs =
            Inputs::new(Array2::from_shape_fn((rows.len(), rows[0].len()), |(i, j)| rows[i][j]).view())?;
        let losses = Array2::from_shape_fn((seen.len(), 1), |(row, _)| seen[row].loss);
        let task = Task { kind: TaskKind::Regression, targets: losses.view(), weights: None };
        // Leaves of several runs keep a single lucky one from deciding.
        let min_leaf = Some(3);
        let trees = (kind == ModelKind::Forest).then_some(40);
        let learner = ModelSettings { kind, trees, min_leaf, feature_share: Some(0.7), ..Default::default() };
        let best =
            seen.iter().sorted_by(|a, b| a.loss.total_cmp(&b.loss)).map(|seen| seen.configuration.clone());
        let starts = best.unique().take(STARTS).collect();
        Ok(Self {
            predictor: learner.fit(&inputs, task, seed)?,
            encoder: inputs.encoder().clone(),
            starts,
            restricted: false,
        })
    }

    /// The best configurations that were run, the best first.
    pub fn leaders(&self) -> &[Configuration] {
        &self.starts
    }

    /// The model that chooses only among those of its [`leaders`](Self::leaders) that are `allowed`, or else the default.
    ///
    /// Where some configurations answer wrongly, one that has never run may do so too.
    pub fn restricted_to(mut self, allowed: impl Fn(&Configuration) -> bool) -> Self {
        self.starts.retain(allowed);
        Self { restricted: true, ..self }
    }

    /// Whether it chooses from `space` by so many `features`. A stored one might not.
    pub(crate) fn fits(&self, space: &Space, features: usize) -> bool {
        let width = self.encoder.width_for(space.encode(&space.default_configuration()).len() + features);
        width.is_some_and(|width| self.predictor.fits(width, 1))
    }

    /// The predicted cost against the instance's usual one: a ratio of times, or a difference in quality.
    pub fn predict(&self, space: &Space, features: ArrayView1<f64>, configuration: &Configuration) -> f64 {
        self.predictor.predict(&self.encoder.encode(&row(space, features, configuration)))[0]
    }

    /// The allowed configuration with the best prediction for an instance with these features.
    pub fn choose(&self, space: &Space, features: ArrayView1<f64>, seed: u64) -> Configuration {
        let cost = |candidate: &Configuration| self.predict(space, features, candidate);
        if !self.restricted {
            return minimise(space, &self.starts, cost, &mut rng(seed, 0));
        }
        let best = self.starts.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
        best.cloned().unwrap_or_else(|| space.default_configuration())
    }
}

fn row(space: &Space, features: ArrayView1<f64>, configuration: &Configuration) -> Vec<f64> {
    space.encode(configuration).into_iter().chain(features.iter().copied()).collect()
}

#[cfg(test)]
mod tests {
    use solvefolio_learn::search::descend;

    use super::*;
    use crate::testing::TwoFamilies;

    #[test]
    fn each_family_gets_its_configuration_and_descent_agrees_with_enumeration() {
        let space = TwoFamilies::space();
        let target = TwoFamilies;
        let all = space.enumerate(2000).unwrap();
        let mean = |configuration| {
            (TwoFamilies::slowdown(configuration, 0) + TwoFamilies::slowdown(configuration, 1)) / 2.0
        };
        let best_single = all.iter().map(mean).fold(f64::MAX, f64::min);
        let search = Search::new(&space, Budget { trials: 100, ..Budget::UNLIMITED }, 1);
        for kind in [ModelKind::Forest, ModelKind::Svm] {
            let model =
                PerInstance::learn(&search, &target, target.features().view(), kind, &|_| (), &|_| ())
                    .unwrap();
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
