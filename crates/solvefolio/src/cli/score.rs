//! `score`: what schedules from elsewhere are worth on a scenario.

use anyhow::Result;

use crate::cli::Global;
use crate::cli::output::{self, Terminal, findings};
use crate::jobs::score::{ScoreOptions, score};

/// Score JSON schedules, as of the 2017 Open Algorithm Selection Challenge
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  solvefolio score test/ --schedules schedules.json --train train/

The file holds {"instance": ["feature step", ["algorithm", 30], "algorithm"]}. `evaluate` and `predict` write
such a file when --plans ends in .json."#)]
pub struct ScoreCommand {
    #[command(flatten)]
    options: ScoreOptions,
}

impl ScoreCommand {
    pub fn run(self, global: &Global) -> Result<()> {
        let result = score(&self.options, &Terminal::default())?;
        output::result(global.json, &result, || {
            let summary = findings::summary(&result.summary);
            format!("{summary}\nThe single best is chosen on {}.", result.single_best_from)
        })
    }
}
