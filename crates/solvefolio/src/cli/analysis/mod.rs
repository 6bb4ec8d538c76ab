//! Commands that convert and report on scenarios.

mod completions;
mod convert;
mod report;
mod score;

use std::process::ExitCode;

use crate::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    Report(report::Report),
    Convert(convert::Convert),
    Score(score::Score),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        match self {
            Self::Report(command) => command.run(global)?,
            Self::Convert(command) => command.run(global)?,
            Self::Score(command) => command.run(global)?,
            Self::Completions(command) => command.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
