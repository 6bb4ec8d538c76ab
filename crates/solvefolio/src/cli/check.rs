//! `check`: validates a scenario.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use crate::cli::source::Source;
use crate::cli::{Global, output};

/// List a scenario's errors, and what is legal but suspect
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  solvefolio check QBF-2016\n\nThe exit code is 1 if there is an error, and 0 if there are only warnings."
)]
pub struct Check {
    #[command(flatten)]
    source: Source,
}

impl Check {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        let (errors, warnings) = self.source.check()?;
        if global.json {
            output::print_json(
                &json!({ "valid": errors.is_empty(), "errors": errors, "warnings": warnings }),
            )?;
        } else {
            errors.iter().try_for_each(|error| output::print(format_args!("error: {error}")))?;
            warnings.iter().try_for_each(|warning| output::print(format_args!("warning: {warning}")))?;
            let verdict = if errors.is_empty() { "valid" } else { "not valid" };
            let (path, errors, warnings) = (self.source.path().display(), errors.len(), warnings.len());
            output::print(format_args!("{path} is {verdict} (errors: {errors}, warnings: {warnings})"))?;
        }
        Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
