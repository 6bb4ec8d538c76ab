//! Solving a CNF formula.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};
use solvefolio_run::Domain;
use solvefolio_sat::Answer;

use super::account::Account;
use super::playing::{Play, PlayOptions};
use crate::jobs::{JobError, Monitor};

/// The options of [`solve`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct SolveOptions {
    /// A formula in DIMACS form, compressed or not; `-` for standard input
    #[cfg_attr(feature = "cli", arg(default_value = "-"))]
    pub file: PathBuf,
    /// A model from `train` [default: the built-in one, which needs nothing installed]
    #[cfg_attr(feature = "cli", arg(long, value_name = "MODEL"))]
    pub model: Option<PathBuf>,
    /// Write a DRAT proof if the formula is unsatisfiable; only solvers that can write one may say so
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub proof: Option<PathBuf>,
    /// Say UNSATISFIABLE only after checking a proof of it
    #[cfg_attr(feature = "cli", arg(long))]
    pub verify: bool,
    /// The solvers and their limits.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub play: PlayOptions,
}

/// The result of [`solve`].
#[derive(Clone, Debug, Default, Serialize)]
pub struct SolveResult {
    /// What was run.
    #[serde(flatten)]
    pub account: Account,
    /// The answer. It is serialised as `answer`, the word of the `s` line, and `model`, the true literals.
    #[serde(flatten, serialize_with = "answer_and_model")]
    pub answer: Answer,
    /// Whether the answer was checked: a model always is, and UNSAT with `verify`.
    pub verified: bool,
}

fn answer_and_model<S: Serializer>(answer: &Answer, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Fields<'a> {
        answer: &'a str,
        model: Option<&'a [i32]>,
    }
    let fields = match answer {
        Answer::Satisfiable(model) => Fields { answer: "SATISFIABLE", model: Some(model.literals()) },
        Answer::Unsatisfiable => Fields { answer: "UNSATISFIABLE", model: None },
        Answer::Unknown => Fields { answer: "UNKNOWN", model: None },
    };
    fields.serialize(serializer)
}

/// Solves a CNF formula with the solvers that a model picks for it.
pub fn solve(options: &SolveOptions, monitor: &dyn Monitor) -> Result<SolveResult, JobError> {
    solve_and(options, monitor, |_| ())
}

/// As [`solve`], and shows the result to `tell` before any file is written, so that no failure there can lose it.
pub fn solve_and(
    options: &SolveOptions,
    monitor: &dyn Monitor,
    tell: impl FnOnce(&SolveResult),
) -> Result<SolveResult, JobError> {
    let mut play = Play::new(&options.file, options.model.as_deref(), &options.play, monitor)?;
    if play.portfolio.domain != Domain::Sat {
        return Err(JobError::Options("this portfolio is not for SAT; use `run`".into()));
    }
    options.proof.as_deref().map(check_place).transpose()?;
    let proof = play.inputs.optional_output(options.proof.as_ref())?;
    play.session.proof = proof.is_some();
    play.session.verify = options.verify;

    let finished = play.play(monitor)?;
    let answer = finished.record.answer.clone();
    let verified =
        matches!(answer, Answer::Satisfiable(_)) || (options.verify && answer == Answer::Unsatisfiable);
    let result = SolveResult { account: finished.account.clone(), answer, verified };
    tell(&result);
    if let Some((proof, source)) = proof.zip(finished.record.proof()) {
        proof.write(|out| io::copy(&mut File::open(source)?, out).map(drop))?;
    }
    finished.learn()?;
    Ok(result)
}

/// Finds out before the search, not after it, that the proof has no place to go.
fn check_place(proof: &Path) -> Result<(), JobError> {
    let has_folder = std::path::absolute(proof).is_ok_and(|proof| proof.parent().is_some_and(Path::is_dir));
    let fault = match has_folder {
        false => "no such folder",
        true if proof.is_dir() => "is a folder",
        true => return Ok(()),
    };
    Err(JobError::Options(format!("{}: {fault}", proof.display())))
}
