//! `collect`: from solvers and instances to a scenario.

use std::process::ExitCode;

use anyhow::Result;

use crate::cli::Global;
use crate::cli::output::{self, Terminal, figure};
use crate::jobs::collect::{
    BudgetReport, CollectOptions, CollectResult, Collected, FullCost, GainEstimate, SolverTally, collect,
};

/// Run solvers and feature steps on instances, and write an ASlib scenario
///
/// Every finished run is kept in DIR/journal. Give the same command again to resume, or to add solvers,
/// instances, repetitions or time: only what is new is run.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio collect portfolio.toml formulas/ -o runs --cutoff 300")]
pub struct CollectCommand {
    #[command(flatten)]
    options: CollectOptions,
}

impl CollectCommand {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        solvefolio_run::clean_up_on_signals(|| {
            output::note("interrupted; give the same command again to resume")
        });
        let result = collect(&self.options, &Terminal::default())?;
        if let CollectResult::Written(collected) = &result {
            collected
                .summary
                .warnings
                .iter()
                .for_each(|warning| output::note(format_args!("warning: {warning}")));
        }
        output::result(global.json, &result, || match &result {
            CollectResult::Written(collected) => self.written(collected),
            CollectResult::DryRun(cost) => dry_run(cost),
        })?;
        Ok(ExitCode::SUCCESS)
    }

    fn written(&self, Collected { summary, new_runs, budget }: &Collected) -> String {
        let scored = summary.scored.as_str();
        let mean = if scored.ends_with("_time") { "PAR10" } else { scored };
        let header =
            ["solver", "solved", "timeouts", "memouts", "failed", "wrong", "capped", "not run", mean];
        format!(
            "{}\n\nWrote {}: {} instances, {new_runs} new runs, a cutoff of {} s, scored by {scored}.{}",
            output::sparse_table(&header, summary.solvers.iter().map(row)),
            self.options.output.display(),
            summary.instances,
            summary.cutoff,
            budget.as_ref().map(bought).unwrap_or_default()
        )
    }
}

fn row(tally: &SolverTally) -> Vec<String> {
    let counts = [tally.solved, tally.timeouts, tally.memouts, tally.failed, tally.wrong];
    let mut row = vec![tally.name.clone()];
    row.extend(counts.map(|count| count.to_string()));
    row.extend(
        [tally.capped, tally.unknown].map(|count| if count == 0 { String::new() } else { count.to_string() }),
    );
    row.push(tally.mean.map(figure).unwrap_or_default());
    row
}

fn bought(report: &BudgetReport) -> String {
    let [spent, budget, full] = [report.spent, report.seconds, report.full_cost].map(duration);
    let gain =
        report.estimate.as_ref().map_or("Too few instances were tested to estimate the gain.".into(), gain);
    let likely = if report.more_would_pay { "likely" } else { "unlikely" };
    format!(
        "\nSpent {spent} of {budget}; all runs would take about {full}.\n{gain}\nMore budget is {likely} to pay: {}.",
        report.reason
    )
}

fn gain(GainEstimate { instances, single_best, sbs, score, gain }: &GainEstimate) -> String {
    let [sbs, score, value, low, high] = [*sbs, *score, gain.value, gain.low, gain.high].map(figure);
    format!(
        "On {} held-out instances, PAR10 is {score} with selection and {sbs} with '{single_best}' alone: a gain of \
         {value} (95% interval {low} to {high}).",
        instances.len()
    )
}

fn dry_run(&FullCost { instances, solvers, runs, run_seconds, feature_seconds, .. }: &FullCost) -> String {
    format!(
        "{solvers} solvers on {instances} instances lack {runs} runs. On one core those take at most {}, and \
         features at most {}.",
        duration(run_seconds),
        duration(feature_seconds)
    )
}

fn duration(seconds: f64) -> String {
    let seconds = (10.0 * seconds).round() / 10.0;
    if seconds < 3600.0 { format!("{seconds} s") } else { format!("{seconds} s ({:.1} h)", seconds / 3600.0) }
}
