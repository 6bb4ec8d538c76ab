//! `report`: one self-contained HTML page.

use anyhow::Result;

use crate::cli::Global;
use crate::cli::output::{self, BriefHelp, Terminal};
use crate::jobs::report::{ReportOptions, report};

/// Write one HTML page on whether selection pays, and on solvers, features and instances
#[derive(clap::Args)]
#[command(
    disable_help_flag = true,
    after_help = "Examples:
  solvefolio report demo -o report.html
  solvefolio report --performance results.csv --cutoff 5000 -o solvers.html --export figures

Without --selectors, it evaluates default, regression and knn; the answer is about the first.
Without features, it evaluates none and analyses the solvers."
)]
pub struct ReportCommand {
    #[command(flatten)]
    options: ReportOptions,
    #[command(flatten)]
    help: BriefHelp,
}

impl ReportCommand {
    pub fn run(self, global: &Global) -> Result<()> {
        let result = report(&self.options, &Terminal::default())?;
        let text = || format!("{}\n\nThe report is in {}.", result.verdicts.join("\n"), result.report);
        output::result(global.json, &result, text)
    }
}
