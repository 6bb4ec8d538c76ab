//! Time, peak memory and longest silence of every command, and of its Rust and Python counterparts, as inputs grow.

mod inputs;
mod library;
mod meter;
mod start;

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;

use self::inputs::{SIZES, Size};
use crate::analysis::python::with_package;
use crate::support::{Results, binary};

/// Each runs in the folder of one size's inputs, and may use what those before it wrote. `solvefolio` is implied;
/// `rust` and `python` name a job of [`library`].
const JOBS: &[&str] = &[
    "check aslib",
    "convert aslib -o out-tables",
    "check out-tables",
    "convert --performance runs.csv --features features.csv --cutoff 100 -o out-aslib",
    "train aslib -o model",
    "rust train",
    "python train",
    "python frames",
    "predict model features.csv --plans plans.json",
    "rust predict",
    "python predict",
    "predict model features.csv --explain",
    "score aslib --schedules plans.json",
    "evaluate aslib",
    "rust evaluate",
    "python evaluate",
    "compare aslib --selectors single-best,schedule",
    "train aslib --selector regression --keep 4 -o out-model",
    "train aslib --selector pairwise-classification --keep 4 -o out-model",
    "evaluate aslib --selector knn",
    "evaluate aslib --selector sunny",
    "report aslib --selectors default --seeds 1 -o out.html",
    "report aslib -o out.html",
    "tune aslib --trials 3 -o out.toml",
    "online aslib",
    "features formula.cnf --steps base",
    "rust features",
    "python features",
    "features formula.cnf",
    "solve formula.cnf",
    "collect idle.toml knapsacks -o out-runs",
    "train out-runs -o idle.model",
    "run idle.model knapsacks/0 --portfolio idle.toml",
    "configure knapsack knapsacks --online",
    "configure mwis graphs",
    "configure best space.pcs knapsacks --trials 40 -- true",
    "configure per-instance space.pcs knapsacks --trials 40 -o out-model -- true",
    "configure suggest out-model knapsacks",
];

#[derive(clap::Subcommand)]
pub enum Task {
    /// Time and memory of every command and library call as the input grows
    BenchScale(Options),
    /// Start-up time beside ASF's, and the memory of all pairs of algorithms
    BenchStart,
    /// One job of bench-scale, through the Rust library
    #[command(hide = true)]
    LibraryJob { name: String },
}

#[derive(clap::Args)]
pub struct Options {
    /// Of small, large and tenfold
    #[arg(long, value_delimiter = ',', default_value = "small,large")]
    sizes: Vec<String>,
    /// Only the jobs that contain one of these texts
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// End a job after so many seconds
    #[arg(long, default_value_t = 600)]
    limit: u32,
    /// Keep the inputs here, and use those that are there
    #[arg(long)]
    folder: Option<PathBuf>,
}

impl Task {
    pub fn run(self) -> Result<()> {
        match self {
            Self::BenchScale(options) => options.bench(),
            Self::BenchStart => start::bench(),
            Self::LibraryJob { name } => library::in_rust(&name),
        }
    }
}

impl Options {
    fn bench(&self) -> Result<()> {
        let wanted = |job: &&&str| self.only.is_empty() || self.only.iter().any(|text| job.contains(text));
        let jobs = JOBS.iter().filter(wanted).collect_vec();
        let (binary, scratch) = (binary()?, tempfile::tempdir()?);
        let python =
            jobs.iter().any(|job| job.starts_with("python")).then(|| with_package(&[])).transpose()?;
        let sizes = SIZES.iter().filter(|size| self.sizes.iter().any(|name| name == size.name)).collect_vec();
        let folder = |size: &Size| self.folder.as_deref().unwrap_or(scratch.path()).join(size.name);
        sizes.iter().try_for_each(|size| size.prepare(&folder(size)))?;

        let names = sizes.iter().map(|size| size.name).collect_vec();
        let mut results =
            Results::create(&format!("scale-{}", names.join("-")), &[&["job"], &names[..]].concat())?;
        for job in jobs {
            let mut command = Command::new(&binary);
            match (job.split_once(' '), &python) {
                (Some(("rust", name)), _) => {
                    command = Command::new(std::env::current_exe()?);
                    command.args(["library-job", name])
                }
                (Some(("python", name)), Some(python)) => {
                    command = Command::new(python);
                    command.args(["-c", library::IN_PYTHON, name])
                }
                _ => command.args(job.split(' ')),
            };
            // A library leaves it to its caller to show progress.
            let shows_progress = command.get_program() == binary;
            let cell = |size: &&Size| -> Result<String> {
                Ok(meter::measure(&command, &folder(size), self.limit)?.describe(shows_progress))
            };
            results.add(&[vec![job.to_string()], sizes.iter().map(cell).try_collect()?].concat())?;
        }
        Ok(())
    }
}
