//! `convert`: a scenario from CSV to ASlib, or back.

use std::path::PathBuf;

use crate::Format;
use anyhow::Result;
use serde_json::json;

use crate::cli::source::Source;
use crate::cli::{Global, output};

/// Convert between CSV tables and ASlib, with nothing lost
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio convert --performance runs.csv --features features.csv --cutoff 5000 -o my-scenario
  solvefolio convert SAT12-ALL -o tables

Either kind of folder serves as the SCENARIO of any command.")]
pub struct Convert {
    #[command(flatten)]
    source: Source,
    /// A new or empty folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The format to write [default: the one that is not read]
    #[arg(long, value_name = "FORMAT", value_enum)]
    to: Option<Format>,
}

impl Convert {
    pub fn run(self, global: &Global) -> Result<()> {
        let scenario = self.source.scenario()?;
        let format = self.to.unwrap_or(if self.source.is_tables() { Format::Aslib } else { Format::Csv });
        output::busy("writing", || crate::save(&scenario, &self.output, format))?;
        let (instances, algorithms) = (scenario.instances.len(), scenario.algorithms.len());
        let (features, folder) = (scenario.features.schema.features.len(), self.output.display().to_string());
        if global.json {
            let counts = json!({"folder": folder, "instances": instances, "algorithms": algorithms, "features": features});
            return output::print_json(&counts);
        }
        Ok(output::print(format_args!(
            "{folder}: {instances} instances, {algorithms} algorithms, {features} features"
        ))?)
    }
}
