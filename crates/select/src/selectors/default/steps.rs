//! Choosing the feature steps that are worth their cost.
//!
//! Differences in PAR between sets of steps mostly drown in noise, since one timeout outweighs them. The out-of-bag
//! error of a small forest does not, so a step is valued at its share of that error times what wrong choices cost,
//! unless the difference itself is clearly larger.

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use solvefolio_learn::{ForestSettings, Inputs, NeighbourForest, Sampling, Splits};
use solvefolio_scenario::Dataset;

use crate::{Error, targets};

/// Steps are judged on at most this many instances.
const MOST_ROWS: usize = 2000;
/// A step that costs less than this share of the gap between single best and virtual best is taken unseen.
const NEGLIGIBLE: f64 = 0.001;

/// An optional step with more features than this, such as the pixels of an image, would swamp all others.
const WIDEST_STEP: usize = 4096;

/// A set of steps, and how well its features tell the algorithms apart.
#[derive(Clone)]
pub struct Candidate {
    pub steps: Vec<usize>,
    /// The out-of-bag squared error.
    pub error: f64,
}

/// What computing `steps` adds to the loss on each instance. Time costs more than itself, since it is then
/// lacking at the cutoff.
pub fn price(data: &Dataset, steps: &[usize]) -> Array1<f64> {
    let Some(cutoff) = data.objective.cutoff() else { return Array1::zeros(data.len()) };
    let shares =
        data.instances.costs.select(Axis(1), steps).sum_axis(Axis(1)).mapv(|cost| (cost / cutoff).min(1.0));
    shares.mapv(|share| share * cutoff + (data.objective.unsolved() - cutoff) * share * (0.05 + 0.95 * share))
}

/// The steps to take always and, if there are any, more that pay only where those leave doubt.
pub fn choose(data: &Dataset, targets: ArrayView2<f64>, seed: u64) -> Result<Vec<Candidate>, Error> {
    let rows =
        crate::schedule::uniform(data.len(), MOST_ROWS).iter().map(|&(row, _)| row as usize).collect_vec();
    let judge = Judge { data: &data.subset(&rows), targets: targets.select(Axis(0), &rows), seed };
    let schema = &data.instances.schema;
    let usable = schema.steps.iter().positions(|step| step.default || step.provides.len() <= WIDEST_STEP);
    let all = schema.with_requirements(&usable.collect_vec());
    let mean_price = |steps: &[usize]| price(judge.data, steps).mean().unwrap_or(0.0);
    let single_best = targets::mean_loss(data).into_iter().fold(f64::INFINITY, f64::min);
    let gap = single_best - data.virtual_best().mean().unwrap_or(0.0);
    let doubtful = all.iter().copied().filter(|&step| mean_price(&[step]) > NEGLIGIBLE * gap);
    let dearest_first =
        doubtful.sorted_by(|&a, &b| mean_price(&[b]).total_cmp(&mean_price(&[a]))).collect_vec();
    if dearest_first.is_empty() {
        return Ok(vec![Candidate { steps: all, error: 1.0 }]);
    }

    let (mut current, mut regrets) = judge.assess(all)?;
    let (least_error, least_regret) = (current.error, regrets.mean().unwrap_or(0.0));
    let mut levels: Vec<Candidate> = Vec::new();
    // A dear step need not pay on average to pay on some instances, so the first pass is lenient and the second strict.
    for strictness in [0.5, 2.0] {
        for &dropped in &dearest_first {
            let rest = current
                .steps
                .iter()
                .copied()
                .filter(|&step| !schema.with_requirements(&[step]).contains(&dropped));
            let rest = rest.collect_vec();
            if rest.len() == current.steps.len() {
                continue;
            }
            let saved = mean_price(&current.steps) - mean_price(&rest);
            let (without, regrets_without) = judge.assess(rest)?;
            // With all steps regret and error may both be zero, and without this one both are noisy.
            let regret = least_regret + regrets_without.mean().unwrap_or(0.0);
            let by_error = (without.error - current.error) * regret
                / (least_error + without.error).max(f64::MIN_POSITIVE);
            if by_error.max(beyond_noise(&regrets_without - &regrets)) < strictness * saved {
                (current, regrets) = (without, regrets_without);
            }
        }
        if levels.first().is_none_or(|dearer| dearer.steps != current.steps) {
            levels.insert(0, current.clone());
        }
    }
    Ok(levels)
}

/// The mean of `differences` less two standard errors.
fn beyond_noise(differences: Array1<f64>) -> f64 {
    differences.mean().unwrap_or(0.0) - 2.0 * differences.std(0.0) / (differences.len() as f64).sqrt()
}

struct Judge<'a> {
    data: &'a Dataset,
    targets: Array2<f64>,
    seed: u64,
}

impl Judge<'_> {
    /// Also gives each instance's loss, beyond the virtual best, of picking one algorithm with these steps.
    fn assess(&self, steps: Vec<usize>) -> Result<(Candidate, Array1<f64>), Error> {
        let Self { data, targets, seed } = self;
        let inputs =
            Inputs::of_columns(data.instances.values.view(), &data.instances.schema.provided_by(&steps))?;
        let (splits, sampling) = (Splits::Random, Sampling::Share(0.5));
        let settings = ForestSettings {
            trees: 48,
            feature_share: 0.5,
            min_leaf: 2,
            splits,
            sampling,
            ..Default::default()
        };
        let (forest, out_of_bag) = NeighbourForest::fit(&inputs, targets.view(), &settings, *seed);
        let (mut error, mut regrets) = (0.0, -data.virtual_best());
        for (row, regret) in regrets.iter_mut().enumerate() {
            let neighbours = forest.neighbours_out_of_bag(&out_of_bag, row);
            error += (targets::weighted_mean(targets, &neighbours) - targets.row(row)).powi(2).sum();
            let pick =
                targets::weighted_mean(&data.loss, &neighbours).iter().position_min_by(|a, b| a.total_cmp(b));
            *regret += data.loss[[row, pick.unwrap_or(0)]];
        }
        Ok((Candidate { steps, error }, regrets))
    }
}
