//! The job `tune`: searches for a selector and its settings.

pub(super) mod budget;
mod importance;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};
use solvefolio_scenario::Dataset;
use solvefolio_scenario::files::Output;
use solvefolio_select::Config;
use solvefolio_select::tune::{EVIDENCE_NEEDED, Tuner, TuningProgress};

use self::budget::Gauge;
pub use self::budget::SearchBudget;
pub use self::importance::Importance;
use super::settings::SelectorOptions;
use super::source::Source;
use super::{JobError, Monitor};

/// The options of [`tune`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct TuneOptions {
    /// The scenario.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub source: Source,
    /// The TOML file to write, for --config
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "CONFIG", required = true))]
    pub output: Option<PathBuf>,
    /// When the search ends.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub budget: SearchBudget,
    /// Where the search starts. What is set here stays fixed.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub selector: SelectorOptions,
    /// The seed of all randomness
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for TuneOptions {
    fn default() -> Self {
        Self {
            source: Source::default(),
            output: None,
            budget: SearchBudget::default(),
            selector: SelectorOptions::default(),
            seed: 1,
        }
    }
}

/// What [`tune`] chose, and the evidence for it. It holds no score, since the search has seen every instance.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TuneResult {
    /// The scenario's name.
    pub scenario: String,
    /// Configurations tried, the start among them.
    pub trials: usize,
    /// Whether the monitor ended the search.
    pub interrupted: bool,
    /// What to use: the leader if the evidence for it is enough, and otherwise the start.
    #[serde(serialize_with = "as_settings")]
    pub config: Config,
    /// The best configuration on the inner folds.
    #[serde(serialize_with = "as_settings")]
    pub leader: Config,
    /// Where the search started.
    #[serde(serialize_with = "as_settings")]
    pub start: Config,
    /// How much lower the leader's mean loss was than the start's. This overstates what it gains on new instances.
    pub lead: f64,
    /// The lead in standard errors.
    pub evidence: f64,
    /// The evidence from which on the leader replaces the start.
    pub evidence_needed: f64,
    /// The settings that explain the differences between trials.
    pub importance: Importance,
}

fn as_settings<S: Serializer>(config: &Config, serializer: S) -> Result<S::Ok, S::Error> {
    config.settings().serialize(serializer)
}

/// Searches for the selector and settings that suit a scenario. Cancelling ends the search with the best so far.
pub fn tune(options: &TuneOptions, monitor: &dyn Monitor) -> Result<TuneResult, JobError> {
    let tuning = Tuning::new(options)?;
    tuning.run(&options.source.dataset(options.seed, monitor)?, monitor)
}

/// As [`tune`], on `data` in place of the options' source.
pub fn tune_on(data: &Dataset, options: &TuneOptions, monitor: &dyn Monitor) -> Result<TuneResult, JobError> {
    Tuning::new(options)?.run(data, monitor)
}

/// The options, checked.
struct Tuning {
    tuner: Tuner,
    output: Option<Output>,
    seed: u64,
}

impl Tuning {
    fn new(options: &TuneOptions) -> Result<Self, JobError> {
        let mut inputs = options.source.inputs().and(&options.selector.config);
        Ok(Self {
            output: inputs.optional_output(options.output.as_ref())?,
            tuner: Tuner::new(options.selector.config()?, options.budget.with_run_time(None)),
            seed: options.seed,
        })
    }

    fn run(&self, data: &Dataset, monitor: &dyn Monitor) -> Result<TuneResult, JobError> {
        let start = &self.tuner.base;
        // The file follows the search, so that even a kill loses nothing. An earlier file yields only to a gain.
        let followed = self.output.as_ref().filter(|output| is_replaceable(output));
        let saved = Mutex::new(followed.filter(|output| output.path().exists()).map(|_| start.clone()));
        let gauge = Gauge::start(monitor);
        // Counted as failures, the runs that were not made would favour whatever avoids them.
        let data = &*solvefolio_select::completed(data, self.seed)?;
        let tuned = self.tuner.tune(data, self.seed, &|TuningProgress { used, config, .. }| {
            let mut saved = saved.lock().unwrap_or_else(PoisonError::into_inner);
            if saved.as_ref() != Some(config)
                && followed.is_some_and(|output| write(output, config, "The best so far.").is_ok())
            {
                *saved = Some(config.clone());
            }
            gauge.show(used)
        })?;
        let result = TuneResult {
            scenario: data.name.clone(),
            trials: tuned.trials,
            interrupted: tuned.interrupted,
            config: tuned.config,
            leader: tuned.leader,
            start: start.clone(),
            lead: tuned.lead,
            evidence: tuned.evidence,
            evidence_needed: EVIDENCE_NEEDED,
            importance: Importance::new(tuned.importance),
        };
        if let Some(output) = &self.output {
            write(output, &result.config, &result.account())?;
        }
        Ok(result)
    }
}

/// Whether `output` can be written again and again, as a pipe or a device cannot.
pub(super) fn is_replaceable(output: &Output) -> bool {
    let path = output.path();
    !path.starts_with("/dev/fd") && !path.starts_with("/dev/stdout") && (path.is_file() || !path.exists())
}

fn write(output: &Output, config: &Config, comment: &str) -> Result<(), JobError> {
    let comment = comment.lines().map(|line| format!("# {line}\n")).join("");
    Ok(output.write_all(comment + &config.to_toml())?)
}

impl TuneResult {
    /// What was tried, what was chosen and why, in a few lines.
    pub fn account(&self) -> String {
        let Self { leader, start, evidence, evidence_needed, trials, .. } = self;
        let ending = if self.interrupted { ", until interrupted" } else { "" };
        let tried = format!("Tried {trials} configurations{ending}, starting from '{}'.", start.selector);
        let verdict = if leader == start {
            "None beat the start.".into()
        } else if self.config == *leader {
            format!("The best beat the start by {evidence:.1} standard errors.")
        } else {
            format!(
                "The best led by {evidence:.1} standard errors, and {evidence_needed} are needed, so the start is \
                 kept.\nThat best was: {}.",
                leader.settings().iter().map(|(name, value)| format!("{name} = {value}")).join(", ")
            )
        };
        [tried, verdict].into_iter().chain(self.importance.sentence()).join("\n")
    }
}
