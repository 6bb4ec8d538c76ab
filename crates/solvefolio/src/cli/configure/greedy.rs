//! `configure knapsack` and `configure mwis`: the exponent of a greedy algorithm, with guarantees.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rayon::prelude::*;
use serde::Serialize;
use solvefolio_configure::guarantees::{
    Complexity, Dispersion, Family, Forecaster, Interval, Learner, NetLearner, Packing, PrivateChoice,
    Regret, SampleBound, StepFunction,
};
use solvefolio_run::{Domain, Success, find_instances};

use crate::cli::Global;
use crate::cli::output::{self, figure};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of one instance each, or folders of them
    #[arg(required = true)]
    instances: Vec<PathBuf>,
    /// The exponents to choose from
    #[arg(long, num_args = 2, value_names = ["LOW", "HIGH"], default_values_t = [0.0, 1.0])]
    #[arg(allow_negative_numbers = true, action = clap::ArgAction::Set)]
    range: Vec<f64>,
    /// Count each value as a share of its instance's upper bound, so that all instances weigh the same
    #[arg(long)]
    relative: bool,
    /// The most that any solution can be worth; more is clipped [default: the sample's largest upper bound]
    #[arg(long, value_name = "VALUE", conflicts_with = "relative")]
    max_value: Option<f64>,
    /// The chance with which the bounds hold
    #[arg(long, default_value_t = 0.95)]
    confidence: f64,
    /// Say how many instances bring the error down to this share of the largest value
    #[arg(long, value_name = "SHARE", default_value_t = 0.05)]
    error: f64,
    /// Also choose online, one instance after another, and report the regret
    #[arg(long, value_name = "LEARNER", num_args = 0..=1, default_missing_value = "forecaster")]
    online: Option<Online>,
    /// The points of the learner `net`
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    net_points: u32,
    /// Choose with this differential privacy, and reveal nothing else; implies --relative, unless --max-value is given
    #[arg(long, value_name = "EPSILON", conflicts_with = "online")]
    private: Option<f64>,
    /// Draw the private choice from --seed and not from the system: repeatable, but not private
    #[arg(long, requires = "private")]
    seeded: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Online {
    /// Exponential weights over the whole interval
    Forecaster,
    /// Exponential weights on evenly spaced points
    Net,
}

#[derive(Serialize)]
struct Best {
    instances: usize,
    rho: f64,
    /// The widest stretch of exponents that are best.
    interval: [f64; 2],
    value: f64,
    values_at_ends: [f64; 2],
    pieces: usize,
    bound: Bound,
    dispersion: Vec<Dispersion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regret: Option<Regret>,
}

#[derive(Serialize)]
struct Bound {
    confidence: f64,
    max_value: f64,
    max_breakpoints: u64,
    pseudo_dimension: u32,
    deviation: f64,
    error: f64,
    target_error: f64,
    instances_needed: u64,
}

/// An instance's costs, and what the bounds need to know of it.
struct Swept {
    costs: StepFunction,
    upper_bound: f64,
    most_breakpoints: u64,
}

impl Arguments {
    pub fn run<F: Family<Instance: Packing>>(
        &self,
        family: fn(Interval) -> Result<F, solvefolio_configure::Error>,
        global: &Global,
    ) -> Result<()> {
        ensure!(self.max_value.is_none_or(|most| most > 0.0), "--max-value must be positive");
        let family = family(Interval::new(self.range[0], self.range[1])?)?;
        let files = find_instances(&self.instances, &Domain::Generic(Success::default()))?;
        // A bound taken from the sample would leak.
        let relative = self.relative || self.private.is_some() && self.max_value.is_none();
        let bar = output::progress("following breakpoints", files.len());
        let sweep = |path: &PathBuf| -> Result<Swept> {
            let instance = F::Instance::read(path)?;
            let upper_bound = instance.upper_bound();
            let unit = if relative { upper_bound.max(f64::MIN_POSITIVE) } else { 1.0 };
            let costs =
                family.costs(&instance).map(|cost| (cost / unit).max(-self.max_value.unwrap_or(f64::MAX)));
            bar.inc(1);
            Ok(Swept { costs, upper_bound, most_breakpoints: instance.most_breakpoints() })
        };
        let swept: Vec<_> = files.par_iter().map(|file| sweep(&file.path)).collect();
        let swept: Vec<_> = swept.into_iter().collect::<Result<_>>()?;
        drop(bar);

        let largest = swept.iter().map(|swept| swept.upper_bound).fold(f64::MIN_POSITIVE, f64::max);
        let max_value = if relative { 1.0 } else { self.max_value.unwrap_or(largest) };
        let max_breakpoints = swept.iter().map(|swept| swept.most_breakpoints).max().unwrap_or(0);
        let costs: Vec<_> = swept.into_iter().map(|swept| swept.costs).collect();
        if let Some(epsilon) = self.private {
            return self.choose_privately(&costs, max_value, epsilon, global);
        }
        let best = output::busy("minimising", || self.best(&costs, max_value, max_breakpoints, global.seed))?;
        if global.json { output::print_json(&best) } else { Ok(output::print(best.describe())?) }
    }

    fn best(&self, costs: &[StepFunction], max_value: f64, max_breakpoints: u64, seed: u64) -> Result<Best> {
        let mean = StepFunction::mean(costs)?;
        let (minimum, exponents, instances) = (mean.minimum(), mean.interval(), costs.len());
        let complexity = Complexity::Breakpoints(max_breakpoints);
        let bound = SampleBound::new(complexity, max_value, self.confidence)?;
        let regret = |online| {
            let learner: &mut dyn Learner = match online {
                Online::Forecaster => &mut Forecaster::new(exponents, max_value, instances)?,
                Online::Net => {
                    &mut NetLearner::new(exponents, self.net_points as usize, max_value, instances)?
                }
            };
            Regret::of(learner, costs, &mut StdRng::seed_from_u64(seed))
        };
        let dispersion =
            |parts: f64| Dispersion::measure(costs, minimum.parameter, exponents.width() / parts);
        Ok(Best {
            instances,
            rho: minimum.parameter,
            interval: [minimum.from, minimum.to],
            value: 0.0 - minimum.cost,
            values_at_ends: [exponents.low(), exponents.high()].map(|end| 0.0 - mean.at(end)),
            pieces: mean.pieces().count(),
            bound: Bound {
                confidence: self.confidence,
                max_value,
                max_breakpoints,
                pseudo_dimension: complexity.pseudo_dimension(),
                deviation: bound.deviation(instances as u64),
                error: bound.error(instances as u64),
                target_error: self.error * max_value,
                instances_needed: bound.instances_needed(self.error * max_value)?,
            },
            dispersion: [10.0, 100.0, 1000.0].map(dispersion).into(),
            regret: self.online.map(regret).transpose()?,
        })
    }

    fn choose_privately(
        &self,
        costs: &[StepFunction],
        max_value: f64,
        epsilon: f64,
        global: &Global,
    ) -> Result<()> {
        let choice =
            output::busy("weighing", || PrivateChoice::new(costs, Interval::new(-max_value, 0.0)?, epsilon))?;
        let width = (self.range[1] - self.range[0]) / 100.0;
        let loss = choice.utility_bound(width, self.confidence)?.min(max_value);
        let rho = if self.seeded {
            choice.draw_with(&mut StdRng::seed_from_u64(global.seed))
        } else {
            choice.draw()
        };
        let (instances, confidence) = (costs.len(), self.confidence);
        if global.json {
            let utility = serde_json::json!({ "confidence": confidence, "width": width, "loss": loss });
            return output::print_json(&serde_json::json!({
                "instances": instances, "rho": rho, "epsilon": epsilon, "seeded": self.seeded,
                "max_value": max_value, "utility": utility,
            }));
        }
        let source =
            if self.seeded { "the seed, so that it is not private" } else { "the system's randomness" };
        Ok(output::print(format_args!(
            "rho {rho}, chosen on {instances} instances with epsilon {epsilon} and {source}.\n\
             With confidence {confidence}, its mean value, on a scale of 0 to {max_value}, is at most {} below the \
             best that holds on a whole stretch of width {width}.",
            figure(loss)
        ))?)
    }
}

impl Best {
    fn describe(&self) -> String {
        let (Self { rho, interval: [from, to], pieces, bound, .. }, [low, high]) =
            (self, self.values_at_ends);
        let row = |name: &str, text: String| vec![name.into(), text];
        let mut rows = vec![
            row("instances", self.instances.to_string()),
            row("best rho", format!("{rho}, as good from {from:.6} to {to:.6}; one of {pieces} pieces")),
            row(
                "mean value",
                format!("{}; {} and {} at the range's ends", figure(self.value), figure(low), figure(high)),
            ),
            row("error", format!("at most {} below the best rho's expected value", figure(bound.error))),
            row(
                "",
                format!("with confidence {}, for values up to {}", bound.confidence, figure(bound.max_value)),
            ),
            row("", format!("and a pseudo-dimension of at most {}", bound.pseudo_dimension)),
            row(
                "needed",
                format!(
                    "{} instances for an error of {}",
                    bound.instances_needed,
                    figure(bound.target_error)
                ),
            ),
        ];
        rows.extend(self.dispersion.iter().map(|Dispersion { radius, at_best, anywhere }| {
            row(
                "dispersion",
                format!("within {radius}: {at_best} instances jump at the best rho, {anywhere} at worst"),
            )
        }));
        rows.extend(self.regret.iter().map(|regret| {
            let [drawn, expected, bound] = [regret.drawn, regret.expected, regret.bound].map(figure);
            row(
                "online regret",
                format!("{drawn} in all; {expected} in expectation, which is bounded by {bound}"),
            )
        }));
        output::table(2, rows)
    }
}
