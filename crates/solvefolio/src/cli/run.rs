//! `run`: applying a model in any domain.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::cli::Global;
use crate::cli::output::{self, Terminal};
use crate::jobs::play::{RunOptions, RunResult, run_and};

/// Run the solvers that a model picks for an instance of any domain
///
/// Prints the output of the solver that succeeds, and says on standard error which that was. Fails if none does.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  solvefolio run planners.model task.pddl --portfolio planners.toml --timeout 300"
)]
#[command(allow_missing_positional = true)]
pub struct RunCommand {
    #[command(flatten)]
    options: RunOptions,
}

impl RunCommand {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        solvefolio_run::clean_up_on_signals(|| ());
        let terminal = Terminal::default();
        let mut printed = Ok(());
        let result = run_and(&self.options, &terminal, |result| {
            terminal.clear();
            printed = print(result, global.json);
        });
        // A reader that the timeout cut off may have left a copy.
        solvefolio_run::clean_up_and(|| ());
        ensure!(result?.solved, "no solver succeeded");
        printed.map(|()| ExitCode::SUCCESS)
    }
}

fn print(result: &RunResult, json: bool) -> Result<()> {
    if json {
        return output::print_json(result);
    }
    output::note(result.account.lines().join("\n"));
    let mut out = io::stdout().lock();
    out.write_all(&result.output)?;
    Ok(out.flush()?)
}
