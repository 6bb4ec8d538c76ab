//! Training the built-in model.

use anyhow::Result;
use solvefolio_scenario::{Dataset, Scoring, aslib};
use solvefolio_select::{Config, Model};

use crate::support::root;

/// Loading takes time in proportion, and every call of `solve` pays it.
const TREES: &str = "trees = 40";

/// Where the model's scenario lies.
pub fn folder() -> std::path::PathBuf {
    root().join("scenarios/builtin")
}

/// The embedded scenario.
pub fn training_data() -> Result<Dataset> {
    Ok(Dataset::new(&aslib::read(&root().join("crates/solvefolio/data/demo"))?, &Scoring::default())?)
}

pub fn train() -> Result<()> {
    let bytes = Model::train(&training_data()?, &Config::from_toml(TREES)?, 1)?.to_bytes()?;
    let path = root().join("crates/solvefolio/src/jobs/play/builtin.model");
    std::fs::write(&path, &bytes)?;
    println!("wrote {} bytes to {}", bytes.len(), path.display());
    Ok(())
}
