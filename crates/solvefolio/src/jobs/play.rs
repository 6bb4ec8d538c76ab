//! The jobs `solve` and `run`: following a model with real solvers.

mod account;
mod builtin;
mod learning;
mod playing;
mod run;
mod solve;

pub use account::{Account, RunReport, StepReport};
pub use builtin::BuiltinPolicy;
pub use playing::PlayOptions;
pub use run::{RunOptions, RunResult, run, run_and};
pub use solve::{SolveOptions, SolveResult, solve, solve_and};
