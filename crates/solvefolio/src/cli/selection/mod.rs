//! Commands that evaluate, train and apply selectors.

mod check;
pub mod compare;
pub mod evaluate;
mod fetch;
mod online;
mod plans;
mod predict;
mod train;

use std::process::ExitCode;

use crate::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    Evaluate(evaluate::Evaluate),
    Compare(compare::Compare),
    Train(train::Train),
    Predict(predict::Predict),
    Online(online::Online),
    Check(check::Check),
    Fetch(fetch::Fetch),
}

impl Command {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        match self {
            Self::Evaluate(command) => command.run(global)?,
            Self::Compare(command) => command.run(global)?,
            Self::Train(command) => command.run(global)?,
            Self::Predict(command) => command.run(global)?,
            Self::Online(command) => command.run(global)?,
            Self::Check(command) => return command.run(global),
            Self::Fetch(command) => command.run(global)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
