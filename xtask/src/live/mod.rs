//! Tasks on real solvers.

mod bench_live;
mod bench_solve;
mod corpus;
mod engines;
mod kissat;
mod solving;
mod stock;
mod suite;

#[derive(clap::Subcommand)]
pub enum Task {
    BenchLive(bench_live::BenchLive),
    BenchSolve(bench_solve::BenchSolve),
    BuiltinEngines(engines::Engines),
    BuiltinScenario(stock::Measure),
    /// Train the built-in model on `scenarios/builtin`
    BuiltinModel,
}

impl Task {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::BenchLive(task) => task.run(),
            Self::BenchSolve(task) => task.run(),
            Self::BuiltinEngines(task) => task.run(),
            Self::BuiltinScenario(task) => task.run(),
            Self::BuiltinModel => stock::train(),
        }
    }
}
