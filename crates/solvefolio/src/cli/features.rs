//! `features`: describes instances by numbers.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;

use crate::cli::Global;
use crate::cli::output::{self, Terminal};
use crate::jobs::features::{FeaturesOptions, features};

/// Compute features of instances in any domain, as CSV
#[derive(clap::Args)]
#[command(after_help = "\
Steps on formulas: base, diameter, propagation, search-space, saps, gsat, learning, survey, lp, xor, counting.
Steps of other domains: smt, mip, maxsat. Steps on any file: bytes, image. 'all' leaves out image.

Examples:
  solvefolio features formulas -o features.csv
  solvefolio features problem.cnf --steps base,learning --json")]
pub struct FeaturesCommand {
    #[command(flatten)]
    options: FeaturesOptions,
}

impl FeaturesCommand {
    pub fn run(self, _: &Global) -> Result<ExitCode> {
        let mut options = self.options;
        if options.files.is_empty() && !io::stdin().is_terminal() {
            options.files.push("-".into());
        }
        let result = features(&options, &Terminal::default())?;
        result.errors.iter().for_each(|error| output::note(format_args!("error: {error}")));
        if options.output.is_none() {
            options.write(&result, &mut io::stdout().lock())?;
        }
        Ok(if result.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
