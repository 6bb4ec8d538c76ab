//! A model's plans for new instances.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};
use solvefolio_scenario::{Instances, Plan, Resources, Scenario, table};
use solvefolio_select::{Explanation, Model};

use super::settings::{in_file, read_model};
use super::source::Source;
use super::{JobError, Monitor, plans};

/// As many as a selector can be trained for.
const MOST_CORES: usize = 1024;

/// The options of [`predict`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct PredictOptions {
    /// A file written by `train`
    pub model: PathBuf,
    /// A table with one row per instance, or a scenario folder, which needs no runs
    pub features: PathBuf,
    /// Also write the plans to this file: CSV, or JSON schedules if it ends in .json
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub plans: Option<PathBuf>,
    /// Add the chance of success, runtime ranges and the most similar training instances
    #[cfg_attr(feature = "cli", arg(long))]
    pub explain: bool,
    /// Plan for this many cores [default: as in training]
    #[cfg_attr(feature = "cli", arg(long, value_name = "K"))]
    pub cores: Option<usize>,
    /// Plan for this time limit [default: the cutoff of training]
    #[cfg_attr(feature = "cli", arg(long, value_name = "S"))]
    pub timeout: Option<f64>,
}

/// The result of [`predict`]. It is serialised as the list of its [predictions](Self::predictions).
#[derive(Clone, Debug)]
pub struct PredictResult {
    /// In the model's columns, and in the order of their names.
    pub instances: Instances,
    /// The algorithms that the plans index.
    pub algorithms: Vec<String>,
    /// The time limit that they are for.
    pub cutoff: Option<f64>,
    /// One for each of `instances`.
    pub plans: Vec<Plan>,
    /// One for each of `instances`, if they were asked for.
    pub explanations: Vec<Explanation>,
    /// The rows of `instances` in the order in which they were given.
    pub rows: Vec<usize>,
}

/// What to do on one instance.
#[derive(Clone, Debug, Serialize)]
pub struct Prediction<'a> {
    /// Its name.
    pub instance: &'a str,
    /// The main choice.
    pub algorithm: Option<&'a str>,
    /// The steps, core by core.
    pub plan: Vec<PlannedStep<'a>>,
    /// If it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<&'a Explanation>,
}

/// A step, as a row of a plans file has it.
#[derive(Clone, Debug, Serialize)]
pub struct PlannedStep<'a> {
    /// Counted from 0.
    pub core: usize,
    /// `features` or `run`.
    pub action: &'a str,
    /// Of the feature step or algorithm.
    pub name: &'a str,
    /// Seconds; none for all the time that is left.
    pub budget: Option<f64>,
}

impl PredictResult {
    /// The prediction for the instance in `row`.
    pub fn prediction(&self, row: usize) -> Prediction<'_> {
        let mut plan = Vec::new();
        for (core, steps) in self.plans[row].cores.iter().enumerate() {
            for step in steps {
                let (action, name, budget) = step.columns(&self.instances.schema, &self.algorithms);
                plan.push(PlannedStep { core, action, name, budget });
            }
        }
        Prediction {
            instance: &self.instances.names[row],
            algorithm: self.plans[row].main_choice(self.cutoff).map(|main| self.algorithms[main].as_str()),
            plan,
            explanation: self.explanations.get(row),
        }
    }

    /// All predictions, in the order in which the instances were given.
    pub fn predictions(&self) -> impl Iterator<Item = Prediction<'_>> {
        self.rows.iter().map(|&row| self.prediction(row))
    }
}

impl Serialize for PredictResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.predictions())
    }
}

/// Plans, and explains if asked, for each instance of a table or folder.
pub fn predict(options: &PredictOptions, monitor: &dyn Monitor) -> Result<PredictResult, JobError> {
    let model = read_model(&options.model, monitor)?;
    predict_on(&model, read_features(&options.features, monitor)?, options, monitor)
}

/// As [`predict`], for a model and a scenario in memory. The paths of `options` only name them in messages.
pub fn predict_on(
    model: &Model,
    scenario: Scenario,
    options: &PredictOptions,
    monitor: &dyn Monitor,
) -> Result<PredictResult, JobError> {
    let mut inputs = Source::named(&options.features).inputs().and([&options.model, &options.features]);
    let file = inputs.optional_output(options.plans.as_ref())?;
    let resources = resources(model, options)?;

    monitor.stage("planning", None);
    let Scenario { instances: names, features, .. } = scenario;
    let given = Instances::new(&names, &features);
    drop(features);
    check_extractor(model, &given, &options.features, monitor)?;
    let instances = model.conform(&given).map_err(|error| in_file(&options.features, error))?;
    drop(given);
    let plans = model.plan(&instances, &resources)?;
    let mut explanations = Vec::new();
    if options.explain {
        monitor.stage("explaining", None);
        explanations = model.explain(&instances, &plans)?;
    }
    let rows = instances.rows_of(&names);
    if let Some(file) = &file {
        plans::write(file, &instances, &model.algorithms, rows.iter().map(|&row| (row, &plans[row])))?;
    }
    let algorithms = model.algorithms.clone();
    Ok(PredictResult { instances, algorithms, cutoff: resources.cutoff, plans, explanations, rows })
}

fn resources(model: &Model, options: &PredictOptions) -> Result<Resources, JobError> {
    let mut resources = model.resources();
    resources.cores = options.cores.unwrap_or(resources.cores);
    if !(1..=MOST_CORES).contains(&resources.cores) {
        return Err(JobError::Options(format!("--cores must be from 1 to {MOST_CORES}")));
    }
    match (options.timeout, &mut resources.cutoff) {
        (None, _) => {}
        (Some(_), None) => return Err(JobError::Options("--timeout needs a model of runtimes".into())),
        (Some(seconds), Some(cutoff)) if seconds.is_normal() && seconds > 0.0 => *cutoff = seconds,
        _ => return Err(JobError::Options("--timeout must be a positive number of seconds".into())),
    }
    Ok(resources)
}

fn read_features(path: &Path, monitor: &dyn Monitor) -> Result<Scenario, JobError> {
    #[cfg(feature = "live")]
    if !path.is_dir() && solvefolio_run::Domain::of_file(path).is_some() {
        return Err(JobError::Options(format!(
            "{0} is an instance, such as a formula: `solvefolio features {0} -o FILE.csv` makes the table that `predict` takes, and `solve` runs the plan",
            path.display()
        )));
    }
    if path.exists() && !path.is_dir() || path.extension().is_some_and(|extension| extension == "csv") {
        monitor.stage("reading", None);
        return Ok(table::read_features(path)?);
    }
    Source::named(path).scenario(1, monitor)
}

/// Extractors give different values under the same names. Two that are both named are compared when the features
/// are matched; here are the cases in which only one side names its own.
fn check_extractor(
    model: &Model,
    given: &Instances,
    path: &Path,
    monitor: &dyn Monitor,
) -> Result<(), JobError> {
    match (&given.schema.extractor, &model.schema.extractor) {
        _ if model.steps().is_empty() => {}
        // Tables named no extractor when version 1 was written, so such a model may well come from this one.
        (Some(extractor), None) if model.version == 1 => monitor.note(&format!(
            "warning: the model names no extractor; its features are taken to come from '{extractor}', as these do"
        )),
        (Some(extractor), None) => {
            return Err(in_file(
                path,
                format!(
                    "these features come from '{extractor}', but those that the model was trained on name no extractor; \
                     train on features from '{extractor}', or delete the column 'extractor' if they are the same"
                ),
            ));
        }
        (None, Some(extractor)) => monitor.note(&format!(
            "warning: {} names no extractor; its features are taken to come from '{extractor}', as the model's do",
            path.display()
        )),
        _ => {}
    }
    Ok(())
}
