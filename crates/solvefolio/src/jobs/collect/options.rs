//! The options of `collect`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::Deserialize;
use solvefolio_run::{Slurm, Venue};
use solvefolio_scenario::DEFAULT_FOLDS;

use crate::jobs::JobError;
use crate::jobs::limits::{LimitOptions, Memory, Seconds};

const MOST_REPETITIONS: u32 = 1000;

/// The options of [`collect`](super::collect).
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct CollectOptions {
    /// A portfolio file, as `init` writes
    pub portfolio: PathBuf,
    /// Instance files, and folders of them
    #[cfg_attr(feature = "cli", arg(required = true))]
    pub instances: Vec<PathBuf>,
    /// The scenario's folder
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "DIR"))]
    pub output: PathBuf,
    /// Seconds for each run
    #[serde(alias = "timeout")]
    #[cfg_attr(feature = "cli", arg(long, alias = "timeout", value_name = "S", default_value = "60"))]
    pub cutoff: Seconds,
    /// Spend at most this much solver time in all, as in 10h, on the most informative runs
    #[cfg_attr(feature = "cli", arg(long, value_name = "TIME"))]
    pub budget: Option<Seconds>,
    /// Run and write nothing, and tell the most that a full collection can cost
    #[cfg_attr(feature = "cli", arg(long))]
    pub dry_run: bool,
    /// The clock and the memory.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub limits: LimitOptions,
    /// Runs of each solver on each instance, with successive seeds
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = 1))]
    pub repetitions: u32,
    /// Built-in feature steps, in place of the portfolio's
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    pub steps: Option<Vec<String>>,
    /// Folds for cross-validation
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = DEFAULT_FOLDS))]
    pub folds: usize,
    /// Keep the instances of each folder in one fold
    #[cfg_attr(feature = "cli", arg(long))]
    pub families: bool,
    /// The scenario's name [default: that of DIR]
    #[cfg_attr(feature = "cli", arg(long))]
    pub name: Option<String>,
    /// Repeat the runs that crashed, gave up or printed a wrong model
    #[cfg_attr(feature = "cli", arg(long))]
    pub retry: bool,
    /// Run the jobs as a Slurm job array; DIR, the instances and the programs must be on shared storage
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Slurm"))]
    pub slurm: bool,
    /// An option for sbatch, as in --sbatch=--partition=long; may be repeated
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "OPTION", allow_hyphen_values = true, help_heading = "Slurm")
    )]
    pub sbatch: Vec<String>,
    /// The most tasks in the array [default: the cluster's limit]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = "Slurm"))]
    pub tasks: Option<NonZeroUsize>,
    /// The seed of all randomness.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for CollectOptions {
    fn default() -> Self {
        Self {
            portfolio: PathBuf::new(),
            instances: Vec::new(),
            output: PathBuf::new(),
            cutoff: Seconds::DEFAULT_CUTOFF,
            budget: None,
            dry_run: false,
            limits: LimitOptions::default(),
            repetitions: 1,
            steps: None,
            folds: DEFAULT_FOLDS,
            families: false,
            name: None,
            retry: false,
            slurm: false,
            sbatch: Vec::new(),
            tasks: None,
            seed: 1,
        }
    }
}

impl CollectOptions {
    pub(super) fn check(&self) -> Result<(), JobError> {
        let lacks_a_path = self.portfolio.as_os_str().is_empty() || self.output.as_os_str().is_empty();
        let fault = if lacks_a_path || self.instances.is_empty() {
            "name a portfolio file, instances and an output folder".into()
        } else if !(1..=MOST_REPETITIONS).contains(&self.repetitions) {
            format!("--repetitions must be from 1 to {MOST_REPETITIONS}")
        } else if !(2..=u16::MAX.into()).contains(&self.folds) {
            format!("--folds must be from 2 to {}", u16::MAX)
        } else if self.budget.is_some() && self.repetitions > 1 {
            "--budget makes one run of a solver on an instance, so it does not go with --repetitions".into()
        } else if !self.slurm && (!self.sbatch.is_empty() || self.tasks.is_some()) {
            "--sbatch and --tasks need --slurm".into()
        } else {
            return Ok(());
        };
        Err(JobError::Options(fault))
    }

    /// Where the jobs are done, and the bytes that a run has there.
    pub(super) fn venue(&self) -> (Venue, Option<u64>) {
        if !self.slurm {
            let threads = rayon::current_num_threads();
            return (Venue::Local(threads), self.limits.memory_for(threads));
        }
        let mut slurm = Slurm { options: self.sbatch.clone(), tasks: self.tasks.map(NonZeroUsize::get) };
        let memory = self.limits.memory.map(Memory::bytes).or_else(|| slurm.request_memory_share());
        (Venue::Slurm(slurm), memory)
    }

    /// The output folder must exist by now.
    pub(super) fn scenario_name(&self) -> String {
        let folder = self.output.canonicalize().unwrap_or_default();
        self.name.clone().unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into())
    }
}
