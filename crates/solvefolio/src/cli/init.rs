//! `init`: a first portfolio file.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use itertools::Itertools;
use serde_json::json;
use solvefolio_run::Portfolio;

use crate::cli::{Global, output};

/// Write a portfolio file with the built-in SAT solvers and the known ones on the PATH
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio init -o portfolio.toml")]
pub struct Init {
    /// The file to write
    #[arg(short, long, value_name = "FILE", default_value = "portfolio.toml")]
    output: PathBuf,
    /// List only the built-in solvers
    #[arg(long)]
    builtin: bool,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Init {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let file = self.output.display();
        let taken = self.output.metadata().is_ok_and(|existing| existing.is_file() && existing.len() > 0);
        ensure!(self.force || !taken, "{file} exists; pass --force to replace it");
        let mut portfolio = Portfolio::installed();
        portfolio.solvers.retain(|_, solver| solver.is_builtin() || !self.builtin);
        portfolio.write(&self.output)?;
        let names = portfolio.solvers.keys().collect_vec();
        if global.json {
            output::print_json(&json!({ "file": file.to_string(), "solvers": names }))?;
        } else {
            output::print(format_args!("Wrote {file} with {}", names.iter().format(", ")))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
