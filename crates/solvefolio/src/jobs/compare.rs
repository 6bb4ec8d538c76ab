//! Selectors side by side, on one scenario or many.

use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_select::SELECTORS;
use solvefolio_select::experiment::{self, Comparison, Experiment};

use super::experiment::{Contest, ProtocolOptions, sources, write_losses};
use super::settings::SelectorsOptions;
use super::source::Source;
use super::{JobError, Monitor};

/// The options of [`compare`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct CompareOptions {
    /// The first scenario, and how all are scored.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub source: Source,
    /// More scenarios
    #[cfg_attr(feature = "cli", arg(value_name = "SCENARIO"))]
    pub scenarios: Vec<PathBuf>,
    /// What is learned from, what is scored, and how often.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub protocol: ProtocolOptions,
    /// The selectors; all built-in ones if none is named.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub selectors: SelectorsOptions,
    /// Write the scores of all scenarios to this file, as one LaTeX table
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub latex: Option<PathBuf>,
    /// The seed of all randomness.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self {
            source: Source::default(),
            scenarios: Vec::new(),
            protocol: ProtocolOptions::default(),
            selectors: SelectorsOptions::default(),
            latex: None,
            seed: 1,
        }
    }
}

/// The result of [`compare`].
#[derive(Clone, Debug, Serialize)]
pub struct CompareResult {
    /// The scores, intervals, tests and verdicts.
    #[serde(flatten)]
    pub comparison: Comparison,
    /// For each scenario, each instance's plans and losses.
    #[serde(skip)]
    pub experiments: Vec<Experiment>,
}

/// Scores selectors on the same folds and seeds, and tests their differences.
pub fn compare(options: &CompareOptions, monitor: &dyn Monitor) -> Result<CompareResult, JobError> {
    let configs = options.selectors.configs(&SELECTORS.iter().map(|entry| entry.about.name).collect_vec())?;
    let mut contests = Vec::new();
    for source in sources(&options.source, &options.scenarios) {
        contests.push(Contest::of(options.protocol.load(&source, options.seed, monitor)?, &configs));
    }
    compare_on(contests, options, monitor)
}

/// As [`compare`], for any selectors, and for [experiments](ProtocolOptions::experiment) on data in memory.
pub fn compare_on(
    contests: Vec<Contest>,
    options: &CompareOptions,
    monitor: &dyn Monitor,
) -> Result<CompareResult, JobError> {
    let inputs = options.protocol.inputs(&sources(&options.source, &options.scenarios))?;
    let mut inputs = inputs.and(&options.selectors.config);
    let losses_file = inputs.optional_output(options.protocol.losses.as_ref())?;
    let latex_file = inputs.optional_output(options.latex.as_ref())?;
    for Contest { experiment, contenders } in &contests {
        let data = &experiment.training;
        if !contenders.iter().any(|contender| contender.applies_to(data)) {
            return Err(JobError::Options(format!("none of these selectors applies to {}", data.name)));
        }
    }

    let experiments: Vec<_> = contests.into_iter().map(|contest| contest.run(monitor)).try_collect()?;
    monitor.stage("comparing", None);
    let comparison = experiment::compare(&experiments, options.seed);
    if let Some(file) = &losses_file {
        write_losses(file, &experiments.iter().collect_vec())?;
    }
    if let Some(file) = &latex_file {
        file.write_all(solvefolio_report::comparison_latex(&comparison))?;
    }
    Ok(CompareResult { comparison, experiments })
}
