//! `check`: validates a scenario.

use std::process::ExitCode;

use anyhow::Result;

use crate::cli::Global;
use crate::cli::output::{self, Terminal};
use crate::jobs::check::{CheckOptions, check};

/// List a scenario's errors, what is legal but suspect, and what each column was taken for
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  solvefolio check QBF-2016\n\nThe exit code is 1 if there is an error, and 0 if there are only warnings."
)]
pub struct CheckCommand {
    #[command(flatten)]
    options: CheckOptions,
}

impl CheckCommand {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        let found = check(&self.options, &Terminal::default())?;
        if global.json {
            output::print_json(&found)?;
        } else {
            found.tables.iter().try_for_each(|reading| output::print(format_args!("{reading:#}")))?;
            found.errors.iter().try_for_each(|error| output::print(format_args!("error: {error}")))?;
            found
                .warnings
                .iter()
                .try_for_each(|warning| output::print(format_args!("warning: {warning}")))?;
            let path = self.options.source.path().display();
            let verdict = if found.valid { "valid" } else { "not valid" };
            let counts = format!("errors: {}, warnings: {}", found.errors.len(), found.warnings.len());
            output::print(format_args!("{path} is {verdict} ({counts})"))?;
        }
        Ok(if found.valid { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
