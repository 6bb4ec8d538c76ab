//! `convert`: a scenario from CSV to ASlib, or back.

use anyhow::Result;

use crate::cli::Global;
use crate::cli::output::{self, Terminal};
use crate::jobs::convert::{ConvertOptions, ConvertResult, convert};

/// Convert between CSV tables and ASlib, with nothing lost
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio convert --performance runs.csv --features features.csv --cutoff 5000 -o my-scenario
  solvefolio convert SAT12-ALL -o tables

Either kind of folder serves as the SCENARIO of any command.")]
pub struct ConvertCommand {
    #[command(flatten)]
    options: ConvertOptions,
}

impl ConvertCommand {
    pub fn run(self, global: &Global) -> Result<()> {
        let written = convert(&self.options, &Terminal::default())?;
        if global.json {
            return output::print_json(&written);
        }
        let ConvertResult { folder, instances, algorithms, features } = written;
        Ok(output::print(format!(
            "{folder}: {instances} instances, {algorithms} algorithms, {features} features"
        ))?)
    }
}
