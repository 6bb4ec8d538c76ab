//! The `solvefolio` command line.

mod builtin;
mod check;
mod collect;
mod compare;
mod completions;
mod configure;
mod convert;
mod evaluate;
mod features;
mod fetch;
mod init;
mod interrupt;
mod online;
mod output;
mod predict;
mod report;
mod run;
mod score;
mod solve;
mod train;
mod tune;

use std::ffi::OsString;
use std::path::PathBuf;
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
    Evaluate(evaluate::EvaluateCommand),
    Compare(compare::CompareCommand),
    Report(report::ReportCommand),
    Train(train::TrainCommand),
    Predict(predict::PredictCommand),
    Collect(collect::CollectCommand),
    Solve(solve::SolveCommand),
    Run(run::RunCommand),
    Init(init::InitCommand),
    Features(features::FeaturesCommand),
    Check(check::CheckCommand),
    Convert(convert::ConvertCommand),
    Fetch(fetch::FetchCommand),
    Score(score::ScoreCommand),
    Online(online::OnlineCommand),
    Tune(Box<tune::TuneCommand>),
    #[command(subcommand)]
    Configure(Box<configure::Configure>),
    Completions(completions::CompletionsCommand),
    #[command(hide = true)]
    Builtin(builtin::Builtin),
    /// Do one task of the job array that `collect --slurm` submitted
    #[command(hide = true)]
    SlurmTask {
        /// The file that lists the tasks
        order: PathBuf,
        /// The task's number
        #[arg(env = "SLURM_ARRAY_TASK_ID")]
        task: usize,
    },
}

fn run(Cli { command, global }: Cli) -> anyhow::Result<ExitCode> {
    solvefolio_run::host_builtin_solvers();
    if let Some(threads) = global.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).use_current_thread().build_global()?;
    }
    match command {
        Command::Evaluate(command) => command.run(&global)?,
        Command::Compare(command) => command.run(&global)?,
        Command::Report(command) => command.run(&global)?,
        Command::Train(command) => command.run(&global)?,
        Command::Predict(command) => command.run(&global)?,
        Command::Convert(command) => command.run(&global)?,
        Command::Fetch(command) => command.run(&global)?,
        Command::Score(command) => command.run(&global)?,
        Command::Online(command) => command.run(&global)?,
        Command::Tune(command) => command.run(&global)?,
        Command::Configure(command) => command.run(&global)?,
        Command::Completions(command) => command.run()?,
        Command::Collect(command) => return command.run(&global),
        Command::Solve(command) => return command.run(&global),
        Command::Run(command) => return command.run(&global),
        Command::Init(command) => return command.run(&global),
        Command::Features(command) => return command.run(&global),
        Command::Check(command) => return command.run(&global),
        Command::Builtin(command) => return command.run(&global),
        Command::SlurmTask { order, task } => {
            solvefolio_run::clean_up_on_signals(|| ());
            solvefolio_run::run_slurm_task(&order, task)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Runs the command line on `arguments`, of which the first is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    run(Cli::parse_from(arguments)).unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        output::note(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}
