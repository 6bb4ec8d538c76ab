//! Choosing the feature steps that are worth their cost.
//!
//! Differences in PAR between sets of steps mostly drown in noise, since one timeout outweighs them. The out-of-bag
//! error of a small forest does not, so a step is valued at its share of that error times what wrong choices cost,
//! unless the difference itself is clearly larger.

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use solvefolio_learn::Inputs;
use solvefolio_scenario::Dataset;

use crate::{Error, similarity, targets};

/// Steps are judged on at most this many instances.
const MOST_ROWS: usize = 2000;
/// A step that costs less than this share of the gap between single best and virtual best is taken unseen.
const NEGLIGIBLE: f64 = 0.001;

/// An optional step with more features than this, such as the pixels of an image, would swamp all others.
const WIDEST_STEP: usize = 4096;

/// Steps to compute, and the share of the regret that the next level's steps are expected to remove.
pub struct StepChoice {
    pub steps: Vec<usize>,
    pub gain: f64,
}

/// A set of steps, and how well its features tell the algorithms apart out of bag.
#[derive(Clone)]
struct Candidate {
    steps: Vec<usize>,
    /// The squared error on the targets.
    error: f64,
    /// Each instance's loss, beyond the virtual best, when one algorithm is picked.
    regrets: Array1<f64>,
}

impl Candidate {
    fn regret(&self) -> f64 {
        self.regrets.mean().unwrap_or(0.0)
    }

    /// How much lower the mean loss is than with `fewer` steps.
    fn value_over(&self, fewer: &Self) -> f64 {
        // Pooled, since with more steps regret and error may both be zero.
        let rate = (self.regret() + fewer.regret()) / (self.error + fewer.error).max(f64::MIN_POSITIVE);
        let standard_error = (&fewer.regrets - &self.regrets).std(0.0) / (self.regrets.len() as f64).sqrt();
        f64::max(rate * (fewer.error - self.error), fewer.regret() - self.regret() - 2.0 * standard_error)
    }
}

/// What computing `steps` adds to the loss on each instance: their time, and the penalty times the chance that this
/// time is lacking at the cutoff. Few runs end just before the cutoff, so for a small share of the time that chance
/// is a twentieth of the share. It rises to 1 as the steps take all the time.
pub fn price(data: &Dataset, steps: &[usize]) -> Array1<f64> {
    let Some(cutoff) = data.objective.cutoff() else { return Array1::zeros(data.len()) };
    let shares =
        data.instances.costs.select(Axis(1), steps).sum_axis(Axis(1)).mapv(|cost| (cost / cutoff).min(1.0));
    shares.mapv(|share| share * cutoff + (data.objective.unsolved() - cutoff) * share * (0.05 + 0.95 * share))
}

/// The steps to take always and, if there are any, more that pay only where those leave doubt.
pub fn choose(data: &Dataset, targets: ArrayView2<f64>, seed: u64) -> Result<Vec<StepChoice>, Error> {
    let rows =
        crate::schedule::uniform(data.len(), MOST_ROWS).iter().map(|&(row, _)| row as usize).collect_vec();
    let judge = StepAssessor { data: &data.subset(&rows), targets: targets.select(Axis(0), &rows), seed };
    let schema = &data.instances.schema;
    let usable = schema.steps.iter().positions(|step| step.default || step.provides.len() <= WIDEST_STEP);
    let all = schema.with_requirements(&usable.collect_vec());
    let mean_price = |steps: &[usize]| price(judge.data, steps).mean().unwrap_or(0.0);
    let single_best = targets::mean_loss(data).into_iter().fold(f64::INFINITY, f64::min);
    let gap = single_best - data.virtual_best().mean().unwrap_or(0.0);
    let doubtful = all.iter().copied().filter(|&step| mean_price(&[step]) > NEGLIGIBLE * gap);
    let costliest_first =
        doubtful.sorted_by(|&a, &b| mean_price(&[b]).total_cmp(&mean_price(&[a]))).collect_vec();
    if costliest_first.is_empty() {
        return Ok(vec![StepChoice { steps: all, gain: 0.0 }]);
    }

    let prune = |mut current: Candidate, strictness: f64| -> Result<Candidate, Error> {
        for &dropped in &costliest_first {
            let needs = |step: usize| schema.with_requirements(&[step]).contains(&dropped);
            let rest = current.steps.iter().copied().filter(|&step| !needs(step)).collect_vec();
            if rest.len() < current.steps.len() {
                let saved = mean_price(&current.steps) - mean_price(&rest);
                let without = judge.assess(rest)?;
                if current.value_over(&without) < strictness * saved {
                    current = without;
                }
            }
        }
        Ok(current)
    };
    // An expensive step need not pay on average to pay on some instances.
    let expensive = prune(judge.assess(all)?, 0.5)?;
    let cheap = prune(expensive.clone(), 2.0)?;
    let gain = (expensive.value_over(&cheap) / cheap.regret()).max(0.0);
    let second = (gain > 0.0).then_some(StepChoice { steps: expensive.steps, gain: 0.0 });
    Ok([StepChoice { steps: cheap.steps, gain }].into_iter().chain(second).collect())
}

struct StepAssessor<'a> {
    data: &'a Dataset,
    targets: Array2<f64>,
    seed: u64,
}

impl StepAssessor<'_> {
    fn assess(&self, steps: Vec<usize>) -> Result<Candidate, Error> {
        let Self { data, targets, seed } = self;
        let inputs =
            Inputs::of_columns(data.instances.values.view(), &data.instances.schema.provided_by(&steps))?;
        let (forest, out_of_bag) = similarity::quick_forest(&inputs, targets.view(), *seed);
        let (mut error, mut regrets) = (0.0, -data.virtual_best());
        for (row, regret) in regrets.iter_mut().enumerate() {
            let neighbours = forest.neighbours_out_of_bag(&out_of_bag, row);
            error += (targets::weighted_mean(targets, &neighbours) - targets.row(row)).powi(2).sum();
            let pick =
                targets::weighted_mean(&data.loss, &neighbours).iter().position_min_by(|a, b| a.total_cmp(b));
            *regret += data.loss[[row, pick.unwrap_or(0)]];
        }
        Ok(Candidate { steps, error, regrets })
    }
}
