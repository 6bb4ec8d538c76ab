//! Scoring one selector on instances that it has not seen.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use solvefolio_learn::search::Budget;
use solvefolio_scenario::Dataset;
use solvefolio_select::experiment::{
    CURVE_SHARES, Contender, Experiment, LearningCurve, RunBudget, Spending, Summary,
};
use solvefolio_select::tune::Tuner;

use super::experiment::{ProtocolOptions, write_losses};
use super::settings::{SelectorOptions, warn_of_cost};
use super::source::Source;
use super::{JobError, Monitor, plans};

/// The options of [`evaluate`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct EvaluateOptions {
    /// The scenario.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub source: Source,
    /// What is learned from, what is scored, and how often.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub protocol: ProtocolOptions,
    /// The selector.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub selector: SelectorOptions,
    /// Write the first seed's plans to this file: CSV, or JSON schedules if it ends in .json
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub plans: Option<PathBuf>,
    /// Tune with this many trials inside each training fold, which is nested cross-validation
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub tune: Option<usize>,
    /// Also learn from an eighth, a quarter and half of the instances, to see whether more would help
    #[cfg_attr(feature = "cli", arg(long))]
    pub learning_curve: bool,
    /// Let each fold learn only from the runs that it buys: 10% of the cost of all, or so many seconds
    #[cfg_attr(feature = "cli", arg(long, value_name = "SHARE|S"))]
    pub budget: Option<RunBudget>,
    /// List the runs that the first seed's folds bought in this CSV file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub runs: Option<PathBuf>,
    /// The seed of all randomness.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for EvaluateOptions {
    fn default() -> Self {
        Self {
            source: Source::default(),
            protocol: ProtocolOptions::default(),
            selector: SelectorOptions::default(),
            plans: None,
            tune: None,
            learning_curve: false,
            budget: None,
            runs: None,
            seed: 1,
        }
    }
}

/// The result of [`evaluate`].
#[derive(Clone, Debug, Serialize)]
pub struct EvaluateResult {
    /// The scores, the baselines and the verdict.
    #[serde(flatten)]
    pub summary: Summary,
    /// The trials of tuning in each fold.
    pub tuning_trials: Option<usize>,
    /// With 95% confidence, how much worse than the truly best algorithm the best on these instances can be. It
    /// is none without the feature `live`.
    pub single_best_error_bound: Option<f64>,
    /// If it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learning_curve: Option<LearningCurve>,
    /// What was paid for runs, on a budget.
    #[serde(flatten)]
    pub spending: Option<Spending>,
    /// The selector is its last entrant, with each instance's plans and losses.
    #[serde(skip)]
    pub experiment: Experiment,
}

impl EvaluateOptions {
    /// The built-in selector that these options name, tuned if they say so.
    pub fn contender(&self) -> Result<Contender<'static>, JobError> {
        let config = self.selector.config()?;
        let mut contender = Contender::built_in(&config.selector, config.clone());
        match self.tune {
            Some(0) => return Err(JobError::Options("--tune must be at least 1".into())),
            Some(trials) => {
                contender.selector = Box::new(Tuner::new(config, Budget { trials, ..Budget::UNLIMITED }));
            }
            None => {}
        }
        Ok(contender)
    }
}

/// Cross-validates a selector, or trains it on one scenario and scores it on another.
pub fn evaluate(options: &EvaluateOptions, monitor: &dyn Monitor) -> Result<EvaluateResult, JobError> {
    let contender = options.contender()?;
    let experiment = options.protocol.load(&options.source, options.seed, monitor)?;
    evaluate_on(experiment, &contender, options, monitor)
}

/// As [`evaluate`], for any selector, and for an [`experiment`](ProtocolOptions::experiment) on data in memory.
pub fn evaluate_on(
    mut experiment: Experiment,
    contender: &Contender,
    options: &EvaluateOptions,
    monitor: &dyn Monitor,
) -> Result<EvaluateResult, JobError> {
    if options.budget.is_none() && options.runs.is_some() {
        return Err(JobError::Options("--runs needs --budget".into()));
    }
    if options.budget.is_some() && options.learning_curve {
        return Err(JobError::Options(
            "--learning-curve learns from all runs, so it takes no --budget".into(),
        ));
    }
    let inputs = options.protocol.inputs(std::slice::from_ref(&options.source))?;
    let mut inputs = inputs.and(&options.selector.config);
    let plans_file = inputs.optional_output(options.plans.as_ref())?;
    let losses_file = inputs.optional_output(options.protocol.losses.as_ref())?;
    let runs_file = inputs.optional_output(options.runs.as_ref())?;

    warn_of_cost(contender.config.as_ref(), &experiment.training, monitor);
    let passes = if options.learning_curve { 1 + CURVE_SHARES.len() } else { 1 };
    let progress = || monitor.advance(1);
    monitor.stage("folds", Some(passes * experiment.fits()));
    let mut spending = None;
    match options.budget {
        Some(budget) => spending = Some(experiment.run_on_budget(contender, budget, &progress)?),
        None => experiment.run(contender, &progress)?,
    }
    let entrant = &experiment.entrants[experiment.entrants.len() - 1];
    let curve =
        options.learning_curve.then(|| LearningCurve::new(&experiment, contender, entrant, &progress));
    let learning_curve = curve.transpose()?;

    monitor.stage("scoring", None);
    let data = &experiment.data;
    if let Some(file) = &plans_file {
        plans::write(
            file,
            &data.instances,
            &data.algorithms,
            entrant.evaluations[0].plans.iter().enumerate(),
        )?;
    }
    if let Some(file) = &losses_file {
        write_losses(file, &[&experiment])?;
    }
    if let Some((file, spending)) = runs_file.zip(spending.as_ref()) {
        file.write(|out| write_runs(out, &experiment.training, spending))?;
    }
    Ok(EvaluateResult {
        summary: Summary::of_last(&experiment),
        tuning_trials: options.tune,
        single_best_error_bound: error_bound(&experiment.training),
        learning_curve,
        spending,
        experiment,
    })
}

fn write_runs(out: &mut dyn io::Write, data: &Dataset, spending: &Spending) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record(["fold", "instance", "algorithm", "limit"])?;
    for (fold, run) in &spending.runs {
        out.serialize((fold, &data.instances.names[run.row], &data.algorithms[run.algorithm], run.limit))?;
    }
    out.flush()
}

/// It holds whatever the distribution of instances. A quality measure is taken to range over the values seen.
#[cfg(feature = "live")]
fn error_bound(data: &Dataset) -> Option<f64> {
    use itertools::Itertools;
    use solvefolio_configure::guarantees::{Complexity, SampleBound};

    let (low, high) = data.loss.iter().copied().minmax().into_option()?;
    let range = data.objective.cutoff().map_or(high - low, |_| data.objective.unsolved());
    let bound = SampleBound::new(Complexity::Finite(data.algorithms.len()), range, 0.95).ok()?;
    Some(bound.error(data.len() as u64))
}

#[cfg(not(feature = "live"))]
fn error_bound(_: &Dataset) -> Option<f64> {
    None
}
