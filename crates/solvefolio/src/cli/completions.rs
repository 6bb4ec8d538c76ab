//! `completions`: a script that lets a shell complete commands, flags and selector names.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, output};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(solvefolio completions bash)
  solvefolio completions fish > ~/.config/fish/completions/solvefolio.fish")]
pub struct CompletionsCommand {
    /// The shell
    shell: Shell,
}

impl CompletionsCommand {
    pub fn run(self) -> Result<()> {
        // Gathered first, since the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "solvefolio", &mut script);
        Ok(output::print(String::from_utf8(script)?.trim_end())?)
    }
}
