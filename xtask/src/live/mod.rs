//! Tasks on real solvers.

mod bench_live;
mod solving;
mod suite;

#[derive(clap::Subcommand)]
pub enum Task {
    BenchLive(bench_live::BenchLive),
}

impl Task {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::BenchLive(task) => task.run(),
        }
    }
}
