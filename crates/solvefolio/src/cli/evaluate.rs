//! `evaluate`: cross-validates one selector.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressBar;
use itertools::Itertools;
use serde::Serialize;
use solvefolio_configure::guarantees::{Complexity, SampleBound};
use solvefolio_learn::search::Budget;
use solvefolio_scenario::{Dataset, Folds, Losses, Objective, Scores};
use solvefolio_select::tune::Tuner;
use solvefolio_select::{Evaluation, Selector, cross_validate};

use super::plans;
use crate::cli::Global;
use crate::cli::output::{self, figure};
use crate::cli::settings::SelectorArgs;
use crate::cli::source::Source;

/// Cross-validate one selector
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio evaluate demo
  solvefolio evaluate SAT12-ALL --selector pairwise-classification --keep 12 --plans plans.csv")]
pub struct Evaluate {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    folds: FoldArgs,
    /// Write each instance's plan to this file: CSV, or JSON schedules if it ends in .json
    #[arg(long, value_name = "FILE")]
    plans: Option<PathBuf>,
    /// Tune with this many trials inside each training fold, so that the score is an honest one of tuning
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    tune: Option<u32>,
    #[command(flatten)]
    selector: SelectorArgs,
}

#[derive(clap::Args)]
pub struct FoldArgs {
    /// Which repetition of cross-validation to use
    #[arg(long, value_name = "N", default_value_t = 1)]
    repetition: usize,
}

#[derive(Serialize)]
struct Outcome<'a> {
    scenario: &'a str,
    selector: &'a str,
    folds: usize,
    #[serde(flatten)]
    scores: &'a Scores,
    tuning_trials: Option<u32>,
    single_best_error_bound: Option<f64>,
}

impl FoldArgs {
    pub fn folds(&self, data: &Dataset, global: &Global) -> Result<Folds> {
        Ok(Folds::of(data, self.repetition, global.seed)?)
    }
}

/// Cross-validates, with a tick of `bar` for each fold.
pub fn evaluate(
    data: &Dataset,
    selector: &dyn Selector,
    folds: &Folds,
    seed: u64,
    bar: &ProgressBar,
) -> Result<Evaluation> {
    Ok(cross_validate(data, selector, folds, seed, &output::ticking(bar))?)
}

impl Evaluate {
    pub fn run(self, global: &Global) -> Result<()> {
        let config = self.selector.config()?;
        self.plans.iter().try_for_each(|path| self.source.check_output(path))?;
        let data = self.source.dataset()?;
        let folds = self.folds.folds(&data, global)?;
        let count = folds.splits().len();
        let tuner = self.tune.map(|trials| {
            Tuner::new(config.clone(), Budget { trials: trials as usize, ..Budget::UNLIMITED })
        });
        let selector = tuner.as_ref().map_or(&config as &dyn Selector, |tuner| tuner);
        let result = evaluate(&data, selector, &folds, global.seed, &output::progress("folds", count))?;
        if let Some(path) = &self.plans {
            plans::write(path, &data.instances, &data.algorithms, result.plans.iter().enumerate())?;
        }
        let bound = error_bound(&data);
        if global.json {
            let outcome = Outcome {
                scenario: &data.name,
                selector: &config.selector,
                folds: count,
                scores: &result.scores,
                tuning_trials: self.tune,
                single_best_error_bound: bound,
            };
            return output::print_json(&outcome);
        }
        let (instances, algorithms) = (data.len(), data.algorithms.len());
        output::print(format_args!(
            "{}: {instances} instances, {algorithms} algorithms, {count} folds\n",
            data.name
        ))?;
        let label = self.tune.map_or(config.selector.clone(), |trials| {
            format!("{}, tuned in {trials} trials", config.selector)
        });
        output::print(summary(&data, &label, &result.losses, &result.scores))?;
        let bound = bound.map(|bound| {
            format!(
                "with 95% confidence, this sample's single best is within {} of the true one",
                figure(bound)
            )
        });
        Ok(bound.into_iter().try_for_each(output::print)?)
    }
}

/// How much worse than the truly best algorithm the best on this many instances can be, whatever their distribution.
/// A quality measure is taken to range over the values seen.
fn error_bound(data: &Dataset) -> Option<f64> {
    let (low, high) = data.loss.iter().copied().minmax().into_option()?;
    let range = data.objective.cutoff().map_or(high - low, |_| data.objective.unsolved());
    let bound = SampleBound::new(Complexity::Finite(data.algorithms.len() as _), range, 0.95).ok()?;
    Some(bound.error(data.len() as u64))
}

/// The selector between the two baselines, and what it gains.
pub fn summary(data: &Dataset, selector: &str, losses: &Losses, scores: &Scores) -> String {
    let (measure, sign) = match data.objective {
        Objective::Runtime { penalty, .. } => (format!("PAR{penalty}"), 1.0),
        Objective::Quality { maximize: true } => ("mean (higher is better)".into(), -1.0),
        Objective::Quality { maximize: false } => ("mean (lower is better)".into(), 1.0),
    };
    let row = |name: &str, mean: f64, losses: &[f64]| {
        let solved = scores
            .solved
            .map(|_| losses.iter().filter(|&&loss| data.objective.solves(loss)).count().to_string());
        [name.into(), figure(sign * mean)].into_iter().chain(solved).collect()
    };
    let rows = [
        [String::new(), measure].into_iter().chain(scores.solved.map(|_| "solved".into())).collect(),
        row("single best", scores.sbs, &losses.single_best),
        row(selector, scores.score, &losses.selector),
        row("virtual best", scores.vbs, &losses.virtual_best),
    ];
    let gap =
        scores.gap_closed.map_or("no gap to close".into(), |gap| format!("gap closed {:.1}%", gap * 100.0));
    let speedup = scores.speedup.map(|speedup| format!(", speedup {speedup:.2}x")).unwrap_or_default();
    let penalty = figure(scores.misclassification_penalty);
    format!("{}\n\n{gap}{speedup}, misclassification penalty {penalty}", output::table(1, rows))
}
