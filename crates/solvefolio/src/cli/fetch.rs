//! `fetch`: downloads ASlib scenarios.

use anyhow::Result;

use crate::cli::Global;
use crate::cli::output::{self, Terminal};
use crate::jobs::fetch::{FetchOptions, FetchResult, fetch};

/// Download scenarios from ASlib into the cache, and print their folders
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio fetch SAT12-ALL")]
pub struct FetchCommand {
    #[command(flatten)]
    options: FetchOptions,
}

impl FetchCommand {
    pub fn run(self, global: &Global) -> Result<()> {
        let result = fetch(&self.options, &Terminal::default())?;
        match result {
            FetchResult::Known(names) if global.json => output::print_json(&names),
            FetchResult::Known(names) => Ok(output::print(names.join("\n"))?),
            FetchResult::Fetched(all) if global.json => all.iter().try_for_each(output::print_json),
            FetchResult::Fetched(all) => Ok(all.iter().try_for_each(|one| output::print(&one.folder))?),
        }
    }
}
