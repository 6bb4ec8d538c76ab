//! `tune`: searches for a selector and its settings, and writes them as TOML.

use super::interrupt::Stoppable;
use super::{Global, output};
use crate::jobs::tune::{TuneOptions, tune};

/// Search for the selector and settings that suit a scenario
///
/// Settings that are given here stay fixed. Ctrl-C ends the search and keeps the best so far. No score is
/// printed, since the search has seen every instance: `evaluate --tune N` gives one by nested cross-validation.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
#[command(after_help = "Example:\n  solvefolio tune SAT11-HAND --trials 50 -o tuned.toml\n  \
                        solvefolio train SAT11-HAND --config tuned.toml -o sat.model")]
pub struct TuneCommand {
    #[command(flatten)]
    options: TuneOptions,
    #[command(flatten)]
    help: output::BriefHelp,
}

impl TuneCommand {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let result = tune(&self.options, &Stoppable::new()?)?;
        output::result(global.json, &result, || {
            format!(
                "{}\n\nWrote {}:\n{}\nFor a score by nested cross-validation, run `solvefolio evaluate` with --tune {}.",
                result.account(),
                self.options.output.unwrap_or_default().display(),
                result.config.to_toml(),
                result.trials
            )
        })
    }
}
