//! A forest that predicts how a configuration would rank among those tried.

use std::f64::consts::{PI, SQRT_2};

use itertools::Itertools;
use ndarray::Array2;
use rand::Rng;

use super::{Configuration, History, Space, minimise};
use crate::{Forest, ForestSettings, Inputs, Splits};

/// Proposals are sought near so many of the best trials, among other places.
const LEADERS: usize = 5;
/// Trees disagree mostly because runs are noisy, and only in part for lack of trials nearby.
const TRUST_IN_SPREAD: f64 = 0.4;
/// Importance is averaged over at most so many trials.
const PROBES: usize = 100;

pub struct Surrogate<'a> {
    space: &'a Space,
    inputs: Inputs,
    forest: Forest,
    /// The trials' configurations, the best first.
    ranked: Vec<Configuration>,
}

impl<'a> Surrogate<'a> {
    /// Learns ranks, from 0 to 1, since crashes and capped runs say little of how bad a configuration is.
    pub fn fit(space: &'a Space, history: &History, seed: u64) -> Option<Self> {
        let sorted = history.handicaps().into_iter().sorted_by(|a, b| a.1.total_cmp(&b.1));
        let (handicaps, ranked): (Vec<_>, Vec<_>) =
            sorted.map(|(trial, handicap)| (handicap, history.trials[trial].configuration.clone())).unzip();
        let rank = |row: usize| handicaps.partition_point(|&other| other < handicaps[row]);
        let ranks =
            Array2::from_shape_fn((ranked.len(), 1), |(row, _)| rank(row) as f64 / ranked.len() as f64);
        let rows = ranked.iter().map(|configuration| space.encode(configuration)).collect_vec();
        let values = Array2::from_shape_vec((rows.len(), rows.first()?.len()), rows.concat()).ok()?;
        let inputs = Inputs::new(values.view()).ok()?;
        let settings = ForestSettings {
            trees: 32,
            min_leaf: 2,
            feature_share: 0.8,
            splits: Splits::Mixed,
            ..Default::default()
        };
        let forest =
            Forest::fit(&inputs, ranks.view(), None, &settings, crate::derive_seed(seed, ranked.len()));
        Some(Self { space, inputs, forest, ranked })
    }

    /// The mean and standard deviation over the trees.
    fn predict(&self, configuration: &Configuration) -> (f64, f64) {
        let point = self.inputs.encoder().encode(&self.space.encode(configuration));
        let trees = ndarray::Array1::from(self.forest.predict_by_tree(&point));
        (trees.mean().unwrap_or(0.0), trees.std(0.0))
    }

    /// Of the configurations that are new, one with a high expected improvement on the best so far.
    pub fn most_promising(
        &self,
        is_new: &dyn Fn(&Configuration) -> bool,
        rng: &mut impl Rng,
    ) -> Configuration {
        let leaders = &self.ranked[..self.ranked.len().min(LEADERS)];
        let best = leaders.iter().map(|leader| self.predict(leader).0).fold(f64::INFINITY, f64::min);
        let improvement = |configuration: &Configuration| {
            let (mean, spread) = self.predict(configuration);
            let spread = TRUST_IN_SPREAD * spread;
            let z = (best - mean) / spread.max(1e-9);
            (best - mean) * libm::erfc(-z / SQRT_2) / 2.0
                + spread * libm::exp(-z * z / 2.0) / (2.0 * PI).sqrt()
        };
        let cost = |candidate: &Configuration| if is_new(candidate) { -improvement(candidate) } else { 1.0 };
        let starts = leaders.iter().flat_map(|leader| self.space.neighbours(leader, rng)).collect_vec();
        minimise(self.space, &starts, cost, rng)
    }
}

impl History {
    /// Each parameter's share in the differences between trials, as a model of them sees it: by how much its
    /// prediction moves when that parameter alone is drawn anew. All shares are 0 if the trials do not differ.
    pub fn importance(&self, space: &Space, seed: u64) -> Vec<f64> {
        let mut effects = vec![0.0; space.parameters().len()];
        let Some(surrogate) = Surrogate::fit(space, self, seed) else { return effects };
        let mut rng = crate::rng(seed, 1);
        for configuration in surrogate.ranked.iter().step_by(surrogate.ranked.len().div_ceil(PROBES)) {
            let before = surrogate.predict(configuration).0;
            for index in configuration.values().iter().positions(Option::is_some).flat_map(|index| [index; 4])
            {
                let changed =
                    space.with(configuration, index, space.parameters()[index].domain.sample(&mut rng));
                effects[index] +=
                    changed.map_or(0.0, |changed| (surrogate.predict(&changed).0 - before).powi(2));
            }
        }
        let total = effects.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        effects.iter().map(|effect| effect / total).collect()
    }
}
