//! `evaluate`: scores one selector on instances that it has not seen.

use anyhow::Result;
use solvefolio_scenario::{Dataset, Losses, Objective, Scores};
use solvefolio_select::experiment::{Estimate, LearningCurve};

use crate::cli::Global;
use crate::cli::output::{self, Terminal, figure, findings, sparse_table};
use crate::jobs::evaluate::{EvaluateOptions, EvaluateResult, evaluate};

/// Score one selector, by cross-validation or on a test scenario
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio evaluate demo --seeds 5
  solvefolio evaluate SAT12-ALL --selector pairwise-classification --keep 12 --plans plans.csv")]
pub struct Evaluate {
    #[command(flatten)]
    options: EvaluateOptions,
}

impl Evaluate {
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
