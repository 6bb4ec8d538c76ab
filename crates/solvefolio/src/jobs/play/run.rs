//! Applying a model in any domain.

use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};
use solvefolio_run::{Domain, OUTPUT_LIMIT};
use solvefolio_sat::Answer;

use super::account::Account;
use super::playing::{Play, PlayOptions};
use crate::jobs::{JobError, Monitor};

/// The options of [`run`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct RunOptions {
    /// A model from `train`; --learn needs none
    #[cfg_attr(feature = "cli", arg(required_unless_present = "learn"))]
    pub model: Option<PathBuf>,
    /// The instance's file
    pub instance: PathBuf,
    /// The solvers and their limits.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub play: PlayOptions,
}

/// The result of [`run`].
#[derive(Clone, Debug, Serialize)]
pub struct RunResult {
    /// What was run.
    #[serde(flatten)]
    pub account: Account,
    /// Whether a solver, or a feature step, succeeded.
    pub solved: bool,
    /// The value that the solver printed, where quality is scored.
    pub quality: Option<f64>,
    /// The solver's exit code, if it ended by itself.
    pub exit_code: Option<i32>,
    /// What the solver printed; for SAT, the `s` and `v` lines. It is serialised as text.
    #[serde(serialize_with = "as_text")]
    pub output: Vec<u8>,
}

fn as_text<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_utf8_lossy(bytes))
}

/// Runs the solvers that a model picks for an instance of any domain. That none succeeds is a result, not an error.
pub fn run(options: &RunOptions, monitor: &dyn Monitor) -> Result<RunResult, JobError> {
    run_and(options, monitor, |_| ())
}

/// As [`run`], and shows the result to `tell` before any file is written, so that no failure there can lose it.
pub fn run_and(
    options: &RunOptions,
    monitor: &dyn Monitor,
    tell: impl FnOnce(&RunResult),
) -> Result<RunResult, JobError> {
    if options.model.is_none() && options.play.learn.is_none() {
        return Err(JobError::Options("give a model, or a state to learn in".into()));
    }
    let play = Play::new(&options.instance, options.model.as_deref(), &options.play, monitor)?;
    let finished = play.play(monitor)?;
    let record = &finished.record;
    let outcome = record.winner.map(|winner| &record.runs[winner].outcome);
    let mut result = RunResult {
        account: finished.account.clone(),
        solved: outcome.is_some() || record.answer != Answer::Unknown,
        quality: outcome.and_then(|outcome| outcome.quality),
        exit_code: outcome.and_then(|outcome| outcome.exit_code),
        output: outcome.map(|outcome| outcome.output.clone()).unwrap_or_default(),
    };
    if play.portfolio.domain == Domain::Sat {
        record.answer.write(&mut result.output).expect("a vector takes all");
    } else if result.output.len() == OUTPUT_LIMIT {
        monitor.note(&format!("warning: only the last {} MiB of the output were kept", OUTPUT_LIMIT >> 20));
    }
    tell(&result);
    finished.learn()?;
    Ok(result)
}
