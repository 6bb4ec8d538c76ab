//! Replaying a scenario as a stream, learning only from the outcome of what was run.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Dataset, Objective, Scenario, Scores};
pub use solvefolio_select::online::Exploration;
use solvefolio_select::online::{Online, OnlineSettings, Stream, replay};

use super::settings::read_model;
use super::source::Source;
use super::{JobError, Monitor, plans};

/// The options of [`online`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct OnlineOptions {
    /// The scenario.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub source: Source,
    /// How to trade trying algorithms against using what is known
    #[cfg_attr(feature = "cli", arg(long, default_value_t, value_parser = policies()))]
    pub policy: Exploration,
    /// Do without features
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_features: bool,
    /// Forget faster: an outcome counts half after this many instances
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub half_life: Option<f64>,
    /// Start from this default model's training instances, but for those that are in the stream
    #[cfg_attr(feature = "cli", arg(long, value_name = "MODEL"))]
    pub model: Option<PathBuf>,
    /// Take the instances in the order of the runs file, not in a seeded one
    #[cfg_attr(feature = "cli", arg(long))]
    pub in_order: bool,
    /// Write the plans in stream order to this file: CSV, or JSON schedules if it ends in .json
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub plans: Option<PathBuf>,
    /// Plot the regret into this SVG file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub plot: Option<PathBuf>,
    /// The seed of all randomness.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

#[cfg(feature = "cli")]
fn policies() -> impl clap::builder::TypedValueParser<Value = Exploration> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(<Exploration as strum::VariantNames>::VARIANTS).try_map(|name| name.parse())
}

impl Default for OnlineOptions {
    fn default() -> Self {
        Self {
            source: Source::default(),
            policy: Exploration::default(),
            no_features: false,
            half_life: None,
            model: None,
            in_order: false,
            plans: None,
            plot: None,
            seed: 1,
        }
    }
}

/// The result of [`online`]. The single best is that of hindsight, over the whole stream.
#[derive(Serialize)]
pub struct OnlineResult {
    /// The scenario's name.
    pub scenario: String,
    /// How the learner explored.
    pub policy: Exploration,
    /// The name of the single best.
    pub single_best: String,
    /// Over the whole stream.
    #[serde(flatten)]
    pub scores: Scores,
    /// The total loss beyond that of the single best, on the instances on which both are known.
    pub regret: f64,
    /// Over the later half of the stream.
    pub second_half: Scores,
    /// What the scores mean.
    #[serde(skip)]
    pub objective: Objective,
    /// Each instance's plan and loss.
    #[serde(skip)]
    pub stream: Stream,
}

/// Lets an online learner plan each instance in turn, and tells it after each what its own runs did.
pub fn online(options: &OnlineOptions, monitor: &dyn Monitor) -> Result<OnlineResult, JobError> {
    online_on(&options.source.scenario(options.seed, monitor)?, options, monitor)
}

/// As [`online`], for a scenario in memory.
pub fn online_on(
    scenario: &Scenario,
    options: &OnlineOptions,
    monitor: &dyn Monitor,
) -> Result<OnlineResult, JobError> {
    let mut inputs = options.source.inputs().and(&options.model);
    let plans_file = inputs.optional_output(options.plans.as_ref())?;
    let plot_file = inputs.optional_output(options.plot.as_ref())?;
    let mut data = options.source.dataset_of(scenario, monitor)?;
    let mut learner = learner(options, &mut data, monitor)?;
    let order = match options.in_order {
        true => data.instances.rows_of(&scenario.instances),
        false => Stream::shuffled(&data, options.seed),
    };
    monitor.stage("instances", Some(data.len()));
    let stream = replay(&data, &mut learner, order, &|| monitor.advance(1))?;

    let regret = stream.regret(&stream.losses.selector);
    if let Some(file) = &plans_file {
        let in_order = stream.order.iter().map(|&row| (row, &stream.plans[row]));
        plans::write(file, &data.instances, &data.algorithms, in_order)?;
    }
    if let Some(file) = &plot_file {
        let least = stream.regret(&stream.losses.virtual_best);
        file.write_all(solvefolio_report::regret_plot(&options.policy.to_string(), &regret, &least))?;
    }
    Ok(OnlineResult {
        scenario: data.name.clone(),
        policy: options.policy,
        single_best: data.algorithms[stream.single_best].clone(),
        scores: stream.losses.scores(&data),
        regret: regret.last().copied().unwrap_or(0.0),
        second_half: stream.losses.scores_on(&data, stream.second_half()),
        objective: data.objective,
        stream,
    })
}

/// Also brings `data` into the columns of the model, if there is one.
fn learner(options: &OnlineOptions, data: &mut Dataset, monitor: &dyn Monitor) -> Result<Online, JobError> {
    let settings = OnlineSettings {
        exploration: options.policy,
        featureless: options.no_features,
        half_life: options.half_life,
    };
    let Some(path) = &options.model else {
        let schema = data.instances.schema.clone();
        return Ok(Online::new(data.algorithms.clone(), schema, data.objective, settings, options.seed)?);
    };
    let model = read_model(path, monitor)?;
    if model.algorithms != data.algorithms {
        return Err(JobError::Options(format!("{} was trained on other algorithms", path.display())));
    }
    monitor.stage("starting", None);
    data.instances = model.conform(&data.instances)?;
    let learner = Online::from_model_without(&model, data.instances.recogniser(), settings, options.seed)?;
    if learner.instances_inherited() == 0 {
        monitor.note(
            "warning: all of the model's instances are in the stream, so the learner starts from nothing",
        );
    }
    Ok(learner)
}
