//! Which training instances are like a new one, as judged by a forest that has learned what separates the algorithms.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rayon::prelude::*;
use solvefolio_learn::{ForestSettings, Inputs, NeighbourForest, OutOfBag, Point, Sampling, Splits};
use solvefolio_scenario::{Dataset, Objective, Observations};

use crate::schedule::{Weighted, thin, uniform};
use crate::stored::SimilarityV1;
use crate::training::Training;

/// Trees times instances. Small data needs the most trees, and can afford them.
const WORK: usize = 450_000;

/// A tree learns from this share of the instances, but from at most so many. Each instance is still in some trees,
/// and the size of a model stops growing with its forest.
const SAMPLED_SHARE: f64 = 0.8;
const SAMPLED_ROWS: f64 = 20_000.0;

/// Runtimes below this share of the cutoff count as alike.
const INSTANT: f64 = 1e-3;
/// How much of an instance's mean over the algorithms is taken from its targets. The rest tells its hardness.
const CENTRING: f64 = 0.8;
/// The weight that goes to all training instances alike is spread over at most this many instances.
const PRIOR_ROWS: usize = 512;

/// Where runs are estimates, the similar instances may all lack the one run that would show an algorithm's worth. So
/// all instances together get this weight, times the share of estimates, and from some share on a leaf has two.
const ESTIMATE_SHRINKAGE: f64 = 0.12;
const MANY_ESTIMATES: f64 = 0.25;

pub struct Similarity {
    forest: NeighbourForest,
    rows: usize,
    shrinkage: f32,
}

impl Similarity {
    /// Learns [`targets`].
    pub fn fit<'a>(
        training: &Training,
        inputs: &'a Inputs,
        targets: ArrayView2<f64>,
    ) -> (Self, OutOfBag<'a>) {
        let estimated = training.data.estimated;
        // Random thresholds give the smooth weights that schedules need. A plain pick is closer to regression,
        // and gains from a forest that is closer to the usual one.
        let (splits, share, min_leaf) = match training.data.objective {
            Objective::Runtime { .. } => (Splits::Random, 0.7, 1 + usize::from(estimated >= MANY_ESTIMATES)),
            Objective::Quality { .. } => (Splits::Mixed, 1.0 / 3.0, 2),
        };
        let defaults = ForestSettings {
            trees: if inputs.width() == 0 { 10 } else { (WORK / inputs.len()).clamp(100, 400) },
            feature_share: feature_share(inputs, share),
            min_leaf,
            splits,
            sampling: Sampling::Share(SAMPLED_SHARE.min(SAMPLED_ROWS / inputs.len() as f64)),
            ..Default::default()
        };
        let settings = training.config.model_settings().forest(defaults);
        let (forest, out_of_bag) = NeighbourForest::fit(inputs, targets, &settings, training.seed);
        let shrinkage = training.config.shrinkage.unwrap_or(ESTIMATE_SHRINKAGE * estimated) as f32;
        (Self { forest, rows: inputs.len(), shrinkage }, out_of_bag)
    }

    /// Whether it knows exactly so many training instances.
    pub fn fits(&self, rows: usize) -> bool {
        rows > 0 && [self.rows, self.forest.rows()] == [rows; 2] && (0.0..=1.0).contains(&self.shrinkage)
    }

    /// The training instances that share leaves with `point`.
    pub fn neighbours(&self, point: &Point) -> Weighted {
        self.forest.neighbours(point)
    }

    /// How many training instances it knows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The training instances that stand for `point`.
    pub fn weights(&self, point: &Point) -> Weighted {
        self.shrunk(self.neighbours(point))
    }

    /// The same for a training instance, as if it were new.
    pub fn weights_out_of_bag(&self, out_of_bag: &OutOfBag, row: usize) -> Weighted {
        let mut rows = self.shrunk(self.forest.neighbours_out_of_bag(out_of_bag, row));
        rows.retain(|&(other, _)| other as usize != row || self.rows == 1);
        rows
    }

    fn shrunk(&self, mut rows: Weighted) -> Weighted {
        let shrinkage = if rows.is_empty() { 1.0 } else { self.shrinkage };
        if shrinkage == 0.0 {
            return rows;
        }
        rows.iter_mut().for_each(|(_, weight)| *weight *= 1.0 - shrinkage);
        rows.extend(
            uniform(self.rows, PRIOR_ROWS).into_iter().map(|(row, weight)| (row, weight * shrinkage)),
        );
        rows
    }
}

/// A small forest that is quick to fit, for judging training instances out of bag.
pub fn quick_forest<'a>(
    inputs: &'a Inputs,
    targets: ArrayView2<f64>,
    seed: u64,
) -> (NeighbourForest, OutOfBag<'a>) {
    let settings = ForestSettings {
        trees: 48,
        feature_share: feature_share(inputs, 0.5),
        min_leaf: 2,
        splits: Splits::Random,
        sampling: Sampling::Share(0.5),
        ..Default::default()
    };
    NeighbourForest::fit(inputs, targets, &settings, seed)
}

/// A quick forest on [`targets`], and for each row a few others like it. `weights` say how much each row counts.
pub fn among_rows(
    inputs: &Inputs,
    targets: &Array2<f64>,
    weights: &[f32],
    seed: u64,
) -> (NeighbourForest, Vec<Weighted>) {
    const FEW: usize = 32;
    let (forest, out_of_bag) = quick_forest(inputs, targets.view(), seed);
    let similar = |row| thin(reweighted(forest.neighbours_out_of_bag(&out_of_bag, row), weights), FEW);
    let similar = (0..inputs.len()).into_par_iter().map(similar).collect();
    (forest, similar)
}

/// `rows` with each weight multiplied by its row's factor, to a sum of 1.
pub fn reweighted(mut rows: Weighted, factors: &[f32]) -> Weighted {
    rows.iter_mut().for_each(|(row, weight)| *weight *= factors[*row as usize]);
    let total: f32 = rows.iter().map(|(_, weight)| weight).sum();
    rows.iter_mut().for_each(|(_, weight)| *weight /= total);
    rows
}

/// `share`, within bounds on the count: trying 16 features costs no more than one, and over 128 find nothing better.
pub fn feature_share(inputs: &Inputs, share: f64) -> f64 {
    let width = inputs.width().max(1) as f64;
    share.clamp(16.0 / width, 128.0 / width).min(1.0)
}

/// What similar instances should agree in: how each algorithm does against the others, and a little in hardness.
pub fn targets(data: &Dataset) -> Array2<f64> {
    if data.objective.cutoff().is_some() {
        return runtime_targets(data.runs(), data.objective);
    }
    // A measure has no natural unit, so regret is taken relative to that of the single best.
    let regret = &data.loss - &data.virtual_best().insert_axis(Axis(1));
    let unit = regret.sum_axis(Axis(0)).fold(f64::MAX, |least, &total| least.min(total)) / data.len() as f64;
    let closeness = regret.mapv(|regret| if regret > 0.0 { unit / (regret + unit) } else { 1.0 });
    centred(closeness.clone(), 1.0) * wins(closeness)
}

/// The [`targets`] of complete `runs` with a runtime `objective`: the timeouts, then the logarithms of the times.
pub fn runtime_targets(runs: &Observations, objective: Objective) -> Array2<f64> {
    let cutoff = objective.cutoff().unwrap_or(1.0);
    let log = |seconds: f64| 1.5 * libm::log(seconds / cutoff + INSTANT) / -libm::log(INSTANT);
    let at_cutoff = log(cutoff);
    let slack = 10.0 * INSTANT * cutoff;
    let mut closeness = runs.means(|run| run.solution().unwrap_or(objective.unsolved())) + slack;
    for mut losses in closeness.rows_mut() {
        let best = losses.fold(f64::INFINITY, |best, &loss| best.min(loss));
        losses.mapv_inplace(|loss| best / loss);
    }
    let relevance = wins(closeness).sqrt();
    let (rows, algorithms) = runs.dim();
    let mut targets = Array2::zeros((rows, 2 * algorithms));
    let timeouts = runs.means(|run| f64::from(run.solution().is_none()));
    targets.slice_mut(s![.., ..algorithms]).assign(&(centred(timeouts, CENTRING) * &relevance));
    let logs = runs.means(|run| run.solution().map_or(at_cutoff, log));
    targets.slice_mut(s![.., algorithms..]).assign(&(centred(logs, CENTRING) * &relevance));
    targets
}

fn centred(values: Array2<f64>, share: f64) -> Array2<f64> {
    let taken = values.sum_axis(Axis(1)) * (share / values.ncols() as f64);
    values - taken.insert_axis(Axis(1))
}

/// About how many instances each algorithm wins, from its `closeness` to the best, which is 1 for the best.
/// Weighting targets by this keeps splits from being spent on algorithms that would never be chosen.
fn wins(closeness: Array2<f64>) -> Array1<f64> {
    let squares = closeness.mapv_into(|closeness| closeness * closeness);
    let totals = squares.sum_axis(Axis(1)).insert_axis(Axis(1));
    (squares / totals).sum_axis(Axis(0))
}

solvefolio_learn::stored_as!(Similarity => SimilarityV1<'a>, forest, rows, shrinkage);
