//! The exponent of a greedy algorithm, with guarantees.

use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand::rngs::StdRng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use solvefolio_configure::guarantees::{
    Complexity, Dispersion, Family, Forecaster, IndependentSetGreedy, Interval, KnapsackGreedy, NetLearner,
    OnlineLearner, Packing, PrivateChoice, Regret, SampleBound, StepFunction,
};
use solvefolio_run::{Domain, Portfolio, Success};

use super::program::{list, require};
use crate::jobs::source::one_or_many;
use crate::jobs::{JobError, Monitor};

const MOST_NET_POINTS: usize = 1_000_000;

/// The options of [`knapsack`] and [`mwis`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct GreedyOptions {
    /// Files of one instance each, or folders of them
    #[serde(deserialize_with = "one_or_many")]
    #[cfg_attr(feature = "cli", arg(required = true))]
    pub instances: Vec<PathBuf>,
    /// The exponents to choose from
    #[cfg_attr(feature = "cli", arg(long, num_args = 2, value_names = ["LOW", "HIGH"]))]
    #[cfg_attr(feature = "cli", arg(default_values_t = Self::default().range))]
    #[cfg_attr(feature = "cli", arg(allow_negative_numbers = true, action = clap::ArgAction::Set))]
    pub range: Vec<f64>,
    /// Count each value as a share of its instance's upper bound, so that all instances weigh the same
    #[cfg_attr(feature = "cli", arg(long))]
    pub relative: bool,
    /// The most that any solution can be worth; more is clipped [default: the sample's largest upper bound]
    #[cfg_attr(feature = "cli", arg(long, value_name = "VALUE"))]
    pub max_value: Option<f64>,
    /// The chance with which the bounds hold
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().confidence))]
    pub confidence: f64,
    /// Say how many instances bring the error down to this share of the largest value
    #[cfg_attr(feature = "cli", arg(long, value_name = "SHARE", default_value_t = Self::default().error))]
    pub error: f64,
    /// Also choose online, one instance after another, and report the regret
    #[cfg_attr(feature = "cli", arg(long, value_name = "LEARNER", num_args = 0..=1))]
    #[cfg_attr(feature = "cli", arg(default_missing_value = "forecaster"))]
    pub online: Option<OnlineMethod>,
    /// The points of the learner `net`
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = Self::default().net_points))]
    pub net_points: usize,
    /// Choose with this differential privacy, and reveal nothing else; implies --relative, unless --max-value is given
    #[cfg_attr(feature = "cli", arg(long, value_name = "EPSILON"))]
    pub private: Option<f64>,
    /// Draw the private choice from --seed and not from the system: repeatable, but not private
    #[cfg_attr(feature = "cli", arg(long))]
    pub seeded: bool,
    /// The seed of all randomness
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for GreedyOptions {
    fn default() -> Self {
        Self {
            instances: Vec::new(),
            range: vec![0.0, 1.0],
            relative: false,
            max_value: None,
            confidence: 0.95,
            error: 0.05,
            online: None,
            net_points: 1000,
            private: None,
            seeded: false,
            seed: 1,
        }
    }
}

/// How an exponent is drawn before each instance.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum OnlineMethod {
    /// Exponential weights over the whole interval
    Forecaster,
    /// Exponential weights on evenly spaced points
    Net,
}

/// The result of [`knapsack`] and [`mwis`].
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum GreedyResult {
    /// The best exponent.
    Best(Box<BestExponent>),
    /// One that was drawn with differential privacy.
    Private(PrivateExponent),
}

/// The exponent with the highest mean value.
#[derive(Clone, Debug, Serialize)]
pub struct BestExponent {
    /// The size of the sample.
    pub instances: usize,
    /// The exponent.
    pub rho: f64,
    /// The widest stretch of exponents that are best.
    pub interval: [f64; 2],
    /// The mean value there.
    pub value: f64,
    /// The mean values at the two ends of the range.
    pub values_at_ends: [f64; 2],
    /// How many stretches of constant mean value the range has.
    pub pieces: usize,
    /// How far the result carries to new instances.
    pub bound: ExponentBound,
    /// How the breakpoints crowd together, at three radii.
    pub dispersion: Vec<Dispersion>,
    /// What choosing online loses, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regret: Option<Regret>,
}

/// Bounds for instances that are drawn independently from one distribution.
#[derive(Clone, Debug, Serialize)]
pub struct ExponentBound {
    /// The chance with which they hold.
    pub confidence: f64,
    /// The largest value of a solution that they allow for.
    pub max_value: f64,
    /// The most breakpoints on one instance that they allow for.
    pub max_breakpoints: u64,
    /// An upper bound on the pseudo-dimension.
    pub pseudo_dimension: u32,
    /// No exponent's mean on the sample is further than this from its true mean.
    pub deviation: f64,
    /// The chosen exponent is truly no more than this worse than the best.
    pub error: f64,
    /// The error that was asked for.
    pub target_error: f64,
    /// The instances that it takes.
    pub instances_needed: u64,
}

/// An exponent, and nothing else that depends on the instances.
#[derive(Clone, Debug, Serialize)]
pub struct PrivateExponent {
    /// The size of the sample.
    pub instances: usize,
    /// The exponent.
    pub rho: f64,
    /// The privacy that was spent.
    pub epsilon: f64,
    /// Whether it was drawn from the seed, and so is not private.
    pub seeded: bool,
    /// The largest value of a solution.
    pub max_value: f64,
    /// What privacy may have cost.
    pub utility: Utility,
}

/// A bound on what a private choice loses.
#[derive(Clone, Debug, Serialize)]
pub struct Utility {
    /// The chance with which it holds.
    pub confidence: f64,
    /// It compares with the best value that holds on a whole stretch of this width.
    pub width: f64,
    /// The most by which the mean value falls short of that.
    pub loss: f64,
}

/// Finds the best ρ for packing a knapsack in descending order of value / size^ρ.
pub fn knapsack(options: &GreedyOptions, monitor: &dyn Monitor) -> Result<GreedyResult, JobError> {
    options.choose(&KnapsackGreedy::new(options.exponents()?)?, monitor)
}

/// Finds the best ρ for building an independent set in descending order of weight / (degree + 1)^ρ.
pub fn mwis(options: &GreedyOptions, monitor: &dyn Monitor) -> Result<GreedyResult, JobError> {
    options.choose(&IndependentSetGreedy::new(options.exponents()?)?, monitor)
}

/// An instance's costs, and what the bounds need to know of it.
struct Swept {
    costs: StepFunction,
    upper_bound: f64,
    most_breakpoints: u64,
}

impl GreedyOptions {
    fn exponents(&self) -> Result<Interval, JobError> {
        require(self.range.len() == 2, "--range takes two numbers")?;
        Ok(Interval::new(self.range[0], self.range[1])?)
    }

    fn check(&self) -> Result<(), JobError> {
        require(self.max_value.is_none_or(|most| most > 0.0), "--max-value must be positive")?;
        require(self.max_value.is_none() || !self.relative, "give either --max-value or --relative")?;
        require(self.private.is_none() || self.online.is_none(), "give either --private or --online")?;
        require(self.private.is_some() || !self.seeded, "--seeded needs --private")?;
        let points = format!("--net-points goes from 2 to {MOST_NET_POINTS}");
        require((2..=MOST_NET_POINTS).contains(&self.net_points), &points)
    }

    /// A private choice cannot take its bound on values from the sample, since that would leak.
    fn is_relative(&self) -> bool {
        self.relative || self.private.is_some() && self.max_value.is_none()
    }

    fn choose(
        &self,
        family: &impl Family<Instance: Packing>,
        monitor: &dyn Monitor,
    ) -> Result<GreedyResult, JobError> {
        self.check()?;
        let any_files = Portfolio { domain: Domain::Generic(Success::default()), ..Portfolio::default() };
        let files = list(&any_files, &self.instances)?;
        monitor.stage("following breakpoints", Some(files.len()));
        let swept = files.par_iter().map(|file| {
            monitor.advance(1).continue_value().ok_or(JobError::Interrupted)?;
            self.sweep(family, file)
        });
        // In two steps, so that the error is that of the first broken file.
        let swept: Vec<_> = swept.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;

        monitor.stage("choosing", None);
        let largest = swept.iter().map(|swept| swept.upper_bound).fold(f64::MIN_POSITIVE, f64::max);
        let max_value = if self.is_relative() { 1.0 } else { self.max_value.unwrap_or(largest) };
        let max_breakpoints = swept.iter().map(|swept| swept.most_breakpoints).max().unwrap_or(0);
        let costs: Vec<_> = swept.into_iter().map(|swept| swept.costs).collect();
        Ok(match self.private {
            Some(epsilon) => GreedyResult::Private(self.draw(&costs, max_value, epsilon)?),
            None => GreedyResult::Best(self.best(&costs, max_value, max_breakpoints)?.into()),
        })
    }

    fn sweep<F: Family<Instance: Packing>>(&self, family: &F, file: &Path) -> Result<Swept, JobError> {
        let instance = F::Instance::read(file)?;
        let upper_bound = instance.upper_bound();
        let unit = if self.is_relative() { upper_bound.max(f64::MIN_POSITIVE) } else { 1.0 };
        let costs =
            family.costs(&instance).map(|cost| (cost / unit).max(-self.max_value.unwrap_or(f64::MAX)));
        Ok(Swept { costs, upper_bound, most_breakpoints: instance.most_breakpoints() })
    }

    fn best(
        &self,
        costs: &[StepFunction],
        max_value: f64,
        max_breakpoints: u64,
    ) -> Result<BestExponent, JobError> {
        let mean = StepFunction::mean(costs)?;
        let minimum = mean.minimum();
        let exponents = mean.interval();
        let complexity = Complexity::Breakpoints(max_breakpoints);
        let bound = SampleBound::new(complexity, max_value, self.confidence)?;
        let radii = [10.0, 100.0, 1000.0].map(|parts| exponents.width() / parts);
        Ok(BestExponent {
            instances: costs.len(),
            rho: minimum.parameter,
            interval: [minimum.from, minimum.to],
            value: 0.0 - minimum.cost,
            values_at_ends: [exponents.low(), exponents.high()].map(|end| 0.0 - mean.at(end)),
            pieces: mean.pieces().count(),
            bound: ExponentBound {
                confidence: self.confidence,
                max_value,
                max_breakpoints,
                pseudo_dimension: complexity.pseudo_dimension(),
                deviation: bound.deviation(costs.len() as u64),
                error: bound.error(costs.len() as u64),
                target_error: self.error * max_value,
                instances_needed: bound.instances_needed(self.error * max_value)?,
            },
            dispersion: radii.map(|radius| Dispersion::measure(costs, minimum.parameter, radius)).into(),
            regret: self.online.map(|method| self.regret(method, costs, max_value)).transpose()?,
        })
    }

    fn regret(
        &self,
        method: OnlineMethod,
        costs: &[StepFunction],
        max_value: f64,
    ) -> Result<Regret, JobError> {
        let exponents = self.exponents()?;
        let learner: &mut dyn OnlineLearner = match method {
            OnlineMethod::Forecaster => &mut Forecaster::new(exponents, max_value, costs.len())?,
            OnlineMethod::Net => &mut NetLearner::new(exponents, self.net_points, max_value, costs.len())?,
        };
        Ok(Regret::of(learner, costs, &mut StdRng::seed_from_u64(self.seed))?)
    }

    fn draw(
        &self,
        costs: &[StepFunction],
        max_value: f64,
        epsilon: f64,
    ) -> Result<PrivateExponent, JobError> {
        let Self { confidence, seeded, seed, .. } = *self;
        let choice = PrivateChoice::new(costs, Interval::new(-max_value, 0.0)?, epsilon)?;
        let width = self.exponents()?.width() / 100.0;
        let utility =
            Utility { confidence, width, loss: choice.utility_bound(width, confidence)?.min(max_value) };
        let rho = if seeded { choice.draw_with(&mut StdRng::seed_from_u64(seed)) } else { choice.draw() };
        Ok(PrivateExponent { instances: costs.len(), rho, epsilon, seeded, max_value, utility })
    }
}
