//! `init`: a first portfolio file.

use std::process::ExitCode;

use crate::cli::Global;
use crate::cli::output::{self, Terminal};
use crate::jobs::init::{InitOptions, init};

/// Write a portfolio file with a domain's solvers that are built in or on the PATH
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio init --domain smt -o portfolio.toml")]
pub struct InitCommand {
    #[command(flatten)]
    options: InitOptions,
}

impl InitCommand {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let result = init(&self.options, &Terminal::default())?;
        output::result(global.json, &result, || {
            format!("Wrote {} with {}", result.file, result.solvers.join(", "))
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
