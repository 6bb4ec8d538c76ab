//! Training the built-in model.

use std::path::PathBuf;

use anyhow::Result;
use solvefolio_scenario::{Dataset, Scoring, aslib};
use solvefolio_select::{Config, Model};

use crate::support::root;

/// Every call of `solve` pays for loading the trees. The steps are named since `xor` and `counting` are there to
/// decide formulas, which their cost in the scenario does not show.
const CONFIG: &str = "trees = 60\nsteps = ['base', 'xor', 'counting']";

/// Where the model's scenario lies.
pub fn folder() -> PathBuf {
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
