//! `evaluate`: scores one selector on instances that it has not seen.

use anyhow::Result;
use solvefolio_scenario::Objective;
use solvefolio_select::experiment::{Estimate, LearningCurve};

use crate::cli::Global;
use crate::cli::output::{self, BriefHelp, Terminal, figure, findings, sparse_table};
use crate::jobs::evaluate::{EvaluateOptions, EvaluateResult, evaluate};

/// Score one selector, by cross-validation or on a test scenario
#[derive(clap::Args)]
#[command(
    disable_help_flag = true,
    after_help = "Examples:
  solvefolio evaluate demo --seeds 5
  solvefolio evaluate SAT12-ALL --selector pairwise-classification --keep 12 --plans plans.csv"
)]
pub struct EvaluateCommand {
    #[command(flatten)]
    options: EvaluateOptions,
    #[command(flatten)]
    help: BriefHelp,
}

impl EvaluateCommand {
    pub fn run(self, global: &Global) -> Result<()> {
        let result = evaluate(&self.options, &Terminal::default())?;
        output::result(global.json, &result, || text(&result))
    }
}

fn text(result: &EvaluateResult) -> String {
    let mut parts = vec![findings::summary(&result.summary)];
    parts.extend(
        result.tuning_trials.map(|trials| format!("It was tuned in {trials} trials inside each fold.")),
    );
    parts.extend(
        result.learning_curve.as_ref().map(|curve| learning_curve(curve, result.summary.setup.objective)),
    );
    parts.extend(result.spending.as_ref().map(|spending| {
        let spent =
            format!("{} s, or {}", figure(spending.seconds_spent), output::percent(spending.share_spent));
        format!("Each fold learned from runs that cost at most {spent} of all its runs.")
    }));
    parts.join("\n\n")
}

fn learning_curve(curve: &LearningCurve, objective: Objective) -> String {
    let rows = curve.points.iter().map(|point| {
        let bounds = point.scores.bounds.as_ref().map(|bounds| bounds.score);
        let loss = findings::loss(objective, point.scores.score, bounds);
        vec![
            format!("{:.0}", point.training_instances),
            loss,
            point.gap.map(findings::interval).unwrap_or_default(),
        ]
    });
    let table =
        sparse_table(&["training instances", &findings::measure(objective), "gap closed [95%]"], rows);
    let Estimate { value, low, high } = curve.last_doubling.gain;
    let [value, low, high] = [value, low, high].map(figure);
    let advice = if curve.more_would_help { "would likely help" } else { "may or may not help" };
    format!("{table}\n\nMore instances {advice}: the last doubling gained {value} [{low}, {high}].")
}
