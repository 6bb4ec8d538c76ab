//! The `solvefolio` command line.

mod analysis;
mod formulas;
mod live;
mod output;
mod selection;
mod settings;
mod source;
mod tuning;

use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

/// Algorithm selection: learn which solver to run on what, see honestly what that gains, and run it.
#[derive(Parser)]
#[command(name = "solvefolio", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

/// Options that every command takes.
#[derive(Args)]
#[command(next_help_heading = "General options")]
struct Global {
    /// Threads to use [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// The seed of all randomness
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Selection(selection::Command),
    #[command(flatten)]
    Analysis(analysis::Command),
    #[command(flatten)]
    Formulas(formulas::Command),
    #[command(flatten)]
    Live(live::Command),
    #[command(flatten)]
    Tuning(tuning::Command),
}

fn run(Cli { command, global }: Cli) -> anyhow::Result<ExitCode> {
    solvefolio_run::host_builtin_solvers();
    if let Some(threads) = global.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).use_current_thread().build_global()?;
    }
    match command {
        Command::Selection(command) => command.run(&global),
        Command::Analysis(command) => command.run(&global),
        Command::Formulas(command) => command.run(&global),
        Command::Live(command) => command.run(&global),
        Command::Tuning(command) => command.run(&global),
    }
}

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        output::note(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}
