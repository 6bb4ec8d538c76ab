//! `collect`: from solvers and instances to a scenario.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde_json::json;
use solvefolio_run::{Collection, Layout, Listed, Portfolio, Slurm, Summary, Tally, Terms, find_instances};
use solvefolio_scenario::DEFAULT_FOLDS;

use super::limits::{self, LimitOptions};
use crate::cli::{Global, output};

/// Run all solvers and feature steps on all instances, and write an ASlib scenario
///
/// Every finished run is kept in DIR/journal. Give the same command again to resume, or to add solvers,
/// instances, repetitions or time: only what is new is run.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio collect portfolio.toml formulas/ -o runs --cutoff 300")]
pub struct Collect {
    /// A portfolio file, as `init` writes
    portfolio: PathBuf,
    /// Instance files, and folders of them
    #[arg(required = true)]
    instances: Vec<PathBuf>,
    /// The scenario's folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Seconds for each run
    #[arg(long, alias = "timeout", value_name = "S", default_value_t = limits::DEFAULT_CUTOFF, value_parser = limits::seconds)]
    cutoff: f64,
    #[command(flatten)]
    limits: LimitOptions,
    /// Runs of each solver on each instance, with successive seeds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repetitions: u32,
    /// Built-in feature steps, in place of the portfolio's
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    steps: Option<Vec<String>>,
    /// Folds for cross-validation
    #[arg(long, value_name = "N", default_value_t = DEFAULT_FOLDS as u16, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    /// Keep the instances of each folder in one fold
    #[arg(long)]
    families: bool,
    /// The scenario's name [default: that of DIR]
    #[arg(long)]
    name: Option<String>,
    /// Repeat the runs that crashed, gave up or printed a wrong model
    #[arg(long)]
    retry: bool,
    /// Run the jobs as a Slurm job array; DIR, the instances and the programs must be on shared storage
    #[arg(long, help_heading = "Slurm")]
    slurm: bool,
    /// An option for sbatch, as in --sbatch=--partition=long; may be repeated
    #[arg(
        long,
        value_name = "OPTION",
        requires = "slurm",
        allow_hyphen_values = true,
        help_heading = "Slurm"
    )]
    sbatch: Vec<String>,
    /// The most tasks in the array [default: the cluster's limit]
    #[arg(long, value_name = "N", requires = "slurm", help_heading = "Slurm")]
    tasks: Option<std::num::NonZeroUsize>,
}

impl Collect {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        solvefolio_run::clean_up_on_signals(|| {
            output::note("interrupted; give the same command again to resume")
        });
        let mut portfolio = Portfolio::read(&self.portfolio)?;
        portfolio.features.steps = self.steps.clone().or(portfolio.features.steps);
        let mut instances = find_instances(&self.instances, &portfolio.domain)?;
        // The scenario may be written into the folder of instances, and is none of them.
        if let Ok(own) = self.output.join("journal").canonicalize() {
            instances.retain(|instance| own.parent().is_none_or(|own| !instance.path.starts_with(own)));
        }
        ensure!(!instances.is_empty(), "there is no instance outside {}", self.output.display());
        ensure!(
            !self.families || !instances.iter().map(Listed::family).all_equal(),
            "--families needs instances in at least two folders, one for each family"
        );
        let threads = rayon::current_num_threads();
        let terms = Terms {
            cutoff: self.cutoff,
            clock: self.limits.clock,
            memory: if self.slurm { self.limits.memory } else { self.limits.memory_for(threads) },
            repetitions: self.repetitions,
            seed: global.seed,
        };
        let collection =
            output::busy("reading", || Collection::open(portfolio, instances, terms, &self.output))?;
        let new_runs = self.fill(&collection, threads)?;

        let folder_name =
            || Some(self.output.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
        let name = self.name.clone().or_else(folder_name).unwrap_or_default();
        let layout = Layout { name, folds: self.folds.into(), families: self.families };
        let summary = output::busy("writing", || collection.finish(&layout))?;
        summary.warnings.iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
        if global.json {
            let mut result = json!(summary);
            result["new_runs"] = new_runs.into();
            output::print_json(&result)?;
        } else {
            self.print(&summary, new_runs)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Does all jobs that the journal lacks, and tells how many solver runs those were.
    fn fill(&self, collection: &Collection, threads: usize) -> Result<usize> {
        if collection.has_slurm_array() {
            output::note("waiting for the Slurm array of an earlier call");
            output::busy("waiting", || collection.await_slurm_array(&mut || Ok(())))?;
        }
        let (features, runs) = output::busy("reading the journal", || collection.pending(self.retry))?;
        let new_runs = runs.len();
        if self.slurm {
            let slurm = Slurm { options: self.sbatch.clone(), tasks: self.tasks.map(Into::into) };
            let bar = output::progress("jobs on Slurm", features.len() + runs.len());
            collection
                .run_on_slurm([features, runs].concat(), &slurm, &|done| bar.set_position(done as u64))?;
        } else {
            // Features go first: they find broken files before hours are spent on the others.
            for (label, jobs) in [("features", features), ("runs", runs)] {
                let bar = output::progress(label, jobs.len());
                collection.run_locally(&jobs, threads, &|| bar.inc(1))?;
            }
        }
        Ok(new_runs)
    }

    fn print(&self, summary: &Summary, new_runs: usize) -> Result<()> {
        let Summary { instances, cutoff, scored, solvers, .. } = summary;
        let mean = if scored == "quality" { "quality" } else { "PAR10" };
        let header = ["solver", "solved", "timeouts", "memouts", "failed", "wrong", mean].map(String::from);
        let row = |Tally { name, solved, timeouts, memouts, failed, wrong, mean }: &Tally| {
            let counts = [solved, timeouts, memouts, failed, wrong].map(usize::to_string);
            [name.clone()].into_iter().chain(counts).chain([output::figure(*mean)]).collect()
        };
        output::print(output::table(1, [header.into()].into_iter().chain(solvers.iter().map(row))))?;
        Ok(output::print(format_args!(
            "\nWrote {}: {instances} instances, {new_runs} new runs, a cutoff of {cutoff} s, scored by {scored}.",
            self.output.display()
        ))?)
    }
}
