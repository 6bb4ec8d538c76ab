//! Doing a collection's jobs as a Slurm job array, whose tasks write to the same journal.

mod commands;
mod queue;
mod task;

pub use commands::Slurm;
pub(super) use queue::{ArrayNews, Queue};
pub use task::run_slurm_task;
