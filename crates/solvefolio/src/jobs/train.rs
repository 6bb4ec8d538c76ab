//! Fitting a selector on all instances.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use solvefolio_scenario::Dataset;
use solvefolio_select::{Model, best_subset};

use super::settings::{SelectorOptions, warn_of_cost};
use super::source::Source;
use super::{JobError, Monitor, plans};

/// The options of [`train`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct TrainOptions {
    /// The scenario.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub source: Source,
    /// The model file to write
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "MODEL", required = true))]
    pub output: Option<PathBuf>,
    /// The selector.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub selector: SelectorOptions,
    /// The seed of all randomness.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self { source: Source::default(), output: None, selector: SelectorOptions::default(), seed: 1 }
    }
}

/// The result of [`train`].
#[derive(Serialize)]
pub struct TrainResult {
    /// The file that was written, if one was named.
    #[serde(rename = "model")]
    pub file: Option<String>,
    /// The selector's name.
    pub selector: String,
    /// How many instances it learned from.
    pub instances: usize,
    /// The algorithms of the scenario.
    pub algorithms: Vec<String>,
    /// Those that `keep` chose, the most useful first; empty without it.
    pub kept: Vec<String>,
    /// The feature steps that its plans may ask for.
    pub steps: Vec<String>,
    /// If there is none, its one plan in words, for each core.
    pub plan: Vec<String>,
    /// The trained selector.
    #[serde(skip)]
    pub model: Model,
}

/// Fits a selector on all instances, and writes the model if a file is named.
pub fn train(options: &TrainOptions, monitor: &dyn Monitor) -> Result<TrainResult, JobError> {
    // A wrong setting is refused before anything is read.
    options.selector.config()?;
    train_on(&options.source.dataset(options.seed, monitor)?, options, monitor)
}

/// As [`train`], for data in memory.
pub fn train_on(
    data: &Dataset,
    options: &TrainOptions,
    monitor: &dyn Monitor,
) -> Result<TrainResult, JobError> {
    let config = options.selector.config()?;
    let file =
        options.source.inputs().and(&options.selector.config).optional_output(options.output.as_ref())?;
    warn_of_cost(Some(&config), data, monitor);
    monitor.stage("training", None);
    let model = Model::train(data, &config, options.seed)?;
    if let Some(file) = &file {
        monitor.stage("writing", None);
        file.write_all(model.to_bytes()?)?;
    }

    let kept = config.keep.map(|size| best_subset(data, size)).unwrap_or_default();
    let steps = model.steps();
    let mut plan = Vec::new();
    if steps.is_empty() {
        let only = data.instances.plan(0, &model, model.resources());
        plan.extend(
            only.busy_cores().map(|(_, steps)| plans::describe(steps, &model.schema, &model.algorithms)),
        );
    }
    Ok(TrainResult {
        file: file.map(|file| file.path().display().to_string()),
        selector: config.selector,
        instances: data.len(),
        algorithms: model.algorithms.clone(),
        kept: kept.into_iter().map(|algorithm| data.algorithms[algorithm].clone()).collect(),
        steps: steps.into_iter().map(|step| model.schema.steps[step].name.clone()).collect(),
        plan,
        model,
    })
}
