//! Commands that run real solvers.

mod account;
mod builtin;
mod collect;
mod init;
mod learning;
mod limits;
mod play;
mod run;
mod solve;
mod stock;

use std::path::PathBuf;
use std::process::ExitCode;

use crate::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Init),
    Collect(collect::Collect),
    Solve(solve::Solve),
    Run(run::Run),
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

impl Command {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        match self {
            Self::Init(command) => command.run(global),
            Self::Collect(command) => command.run(global),
            Self::Solve(command) => command.run(global),
            Self::Run(command) => command.run(global),
            Self::Builtin(command) => command.run(global),
            Self::SlurmTask { order, task } => {
                solvefolio_run::clean_up_on_signals(|| ());
                solvefolio_run::run_slurm_task(&order, task)?;
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}
