//! `fetch`: downloads ASlib scenarios.

use crate::library::Library;
use anyhow::Result;
use serde_json::json;

use crate::cli::{Global, output, source};

/// Download scenarios from ASlib into the cache, and print their folders
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio fetch SAT12-ALL")]
pub struct Fetch {
    /// The scenarios [default: list the known ones]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

impl Fetch {
    pub fn run(self, global: &Global) -> Result<()> {
        let library = Library::from_env();
        if self.names.is_empty() {
            return if global.json {
                output::print_json(&library.names)
            } else {
                Ok(output::print(library.names.join("\n"))?)
            };
        }
        for name in &self.names {
            let folder = library.fetch(name, &source::show_download)?;
            if global.json {
                output::print_json(&json!({ "name": name, "folder": folder.to_string_lossy() }))?;
            } else {
                output::print(folder.display())?;
            }
        }
        Ok(())
    }
}
