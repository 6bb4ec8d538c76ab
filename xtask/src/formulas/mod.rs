//! Tasks on formulas and their features.

mod bench_features;
mod bench_raw;
pub mod generators;
mod scenario;

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Task {
    BenchFeatures(bench_features::BenchFeatures),
    BenchRaw(bench_raw::BenchRaw),
    Generate(Generate),
    Scenario(scenario::Measure),
}

impl Task {
    pub fn run(self) -> Result<()> {
        match self {
            Self::BenchFeatures(task) => task.run(),
            Self::BenchRaw(task) => task.run(),
            Self::Generate(task) => task.run(),
            Self::Scenario(task) => task.run(),
        }
    }
}

/// Write generated formulas to a folder
#[derive(clap::Args)]
pub struct Generate {
    folder: PathBuf,
    /// Only this family
    #[arg(long)]
    family: Option<String>,
    /// Formulas per family
    #[arg(long, default_value_t = 10)]
    count: usize,
    /// The least hardness; at 0 CaDiCaL needs about ten milliseconds
    #[arg(long, default_value_t = 0.0)]
    from: f64,
    /// The greatest hardness; at 1 CaDiCaL needs some seconds
    #[arg(long, default_value_t = 1.0)]
    to: f64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Generate {
    fn run(self) -> Result<()> {
        let Self { folder, family, count, from, to, seed } = self;
        let paths = match family {
            Some(name) => {
                generators::write_family(&folder, generators::family(&name)?, count, from..to, seed)?
            }
            None => generators::write_suite(&folder, count, from..to, seed)?,
        };
        println!("wrote {} formulas", paths.len());
        Ok(())
    }
}
