//! Development tasks: `cargo xtask --help`.

mod analysis;
mod budgeted;
mod formulas;
mod fuzz;
mod live;
mod scale;
mod selection;
mod support;
mod tuning;
mod workbench;

use clap::Parser;

/// Benchmarks and other development tasks.
#[derive(Parser)]
enum Task {
    /// Run all tests, of Rust and of Python
    Test,
    /// Fuzz the readers with libFuzzer
    Fuzz(fuzz::Fuzz),
    #[command(flatten)]
    Selection(selection::Task),
    #[command(flatten)]
    Analysis(analysis::Task),
    #[command(flatten)]
    Formulas(formulas::Task),
    #[command(flatten)]
    Live(live::Task),
    #[command(flatten)]
    Tuning(tuning::Task),
    #[command(flatten)]
    Scale(scale::Task),
    BenchBudgetLive(budgeted::BenchBudgetLive),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test => {
            support::run(support::cargo().args(["test", "--release", "--workspace", "--no-fail-fast"]))?;
            analysis::test_python()
        }
        Task::Fuzz(task) => task.run(),
        Task::Selection(task) => task.run(),
        Task::Analysis(task) => task.run(),
        Task::Formulas(task) => task.run(),
        Task::Live(task) => task.run(),
        Task::Tuning(task) => task.run(),
        Task::Scale(task) => task.run(),
        Task::BenchBudgetLive(task) => task.run(),
    }
}
