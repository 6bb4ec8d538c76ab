//! Commands on instance files.

mod features;

use std::process::ExitCode;

use crate::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    Features(features::Features),
}

impl Command {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        match self {
            Self::Features(features) => features.run(global),
        }
    }
}
