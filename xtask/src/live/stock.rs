//! Measuring the scenario of the built-in model, and training the model on it.

use std::path::PathBuf;

use anyhow::Result;
use solvefolio_scenario::files::create_folder_atomically;
use solvefolio_scenario::{Dataset, Scoring, aslib};
use solvefolio_select::{Config, Model};

use super::{corpus, kissat};
use crate::support::root;
use crate::workbench::Workbench;

const BUILT_IN: [&str; 7] = [
    "builtin-cadical",
    "builtin-cadical-sat",
    "builtin-cadical-unsat",
    "builtin-cadical-plain",
    "builtin-batsat",
    "builtin-probsat",
    "builtin-lookahead",
];
const INSTALLED: [&str; 3] = ["clasp", "cryptominisat5", "kissat"];

/// Every call of `solve` pays for loading the trees. The steps are named since `xor` and `counting` are there to
/// decide formulas, which their cost in the scenario does not show.
const CONFIG: &str = "trees = 60\nsteps = ['base', 'xor', 'counting']";

/// Collect the runs of the built-in model on a budget, and replace `scenarios/builtin`
///
/// The runs are kept under target/builtin, so a stopped collection resumes and a larger budget goes on.
#[derive(clap::Args)]
pub struct Measure {
    /// CPU time for all runs, as in 10h
    #[arg(long)]
    budget: String,
    /// Add clasp, CryptoMiniSat and Kissat. Do so last, since the built-in solvers must also do without them
    #[arg(long)]
    installed: bool,
    /// Runs at once
    #[arg(long, default_value_t = 1)]
    threads: usize,
}

impl Measure {
    pub fn run(self) -> Result<()> {
        let mut bench = workbench()?;
        let mut solvers = BUILT_IN.to_vec();
        if self.installed {
            bench.programs.push(kissat::kissat()?.with_file_name(""));
            solvers.extend(INSTALLED);
        }
        let options = format!(
            "--name builtin --steps base,xor,counting --cutoff 60 --budget {} --threads {}",
            self.budget, self.threads
        );
        let mut scenario = bench.collect(&solvers, "runs", &options)?;
        // Named only now, since `--families` would keep whole families from the chooser of runs.
        let family = |name: &String| name.split('/').next().unwrap_or(name).into();
        scenario.groups = scenario.instances.iter().map(family).collect();
        scenario.folds.clear();
        Ok(aslib::write(&scenario, &folder())?)
    }
}

/// The folder in which the built-in solvers are tuned and measured, with the training formulas.
pub fn workbench() -> Result<Workbench> {
    let bench = Workbench::open("builtin")?;
    let formulas = bench.folder.join("formulas");
    if !formulas.exists() {
        create_folder_atomically(&formulas, corpus::write_training)?;
    }
    Ok(bench)
}

/// Where the model's scenario lies.
fn folder() -> PathBuf {
    root().join("scenarios/builtin")
}

pub fn train() -> Result<()> {
    let data = Dataset::new(&aslib::read(&folder())?, &Scoring::default())?;
    let bytes = Model::train(&data, &Config::from_toml(CONFIG)?, 1)?.to_bytes()?;
    let path = root().join("crates/solvefolio/src/jobs/play/builtin.model");
    std::fs::write(&path, &bytes)?;
    println!("wrote {} bytes to {}", bytes.len(), path.display());
    Ok(())
}
