//! Calling `solve`, and checking its answer.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use solvefolio_sat::Formula;

/// One call of `solve`.
pub struct Solved {
    /// None if it stayed unknown.
    pub satisfiable: Option<bool>,
    /// Measured from outside, or else the CPU time that `solve` reports for itself and its solvers.
    pub seconds: f64,
}

/// Calls `solve`, to which `command` has given its options. Fails on a model that is none.
pub fn solve(command: &mut Command, formula: &Path, timeout: f64, cpu: bool) -> Result<Solved> {
    command.arg(formula).args([
        "--json",
        "--timeout",
        &timeout.to_string(),
        "--clock",
        if cpu { "cpu" } else { "wall" },
    ]);
    let start = Instant::now();
    let output = command.output()?;
    let wall = start.elapsed().as_secs_f64();
    let result: serde_json::Value = serde_json::from_slice(&output.stdout)
        .with_context(|| format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)))?;
    let satisfiable = match output.status.code() {
        Some(10) => {
            let model: Vec<i32> = serde_json::from_value(result["model"].clone())?;
            Formula::read(formula)?.check(&model).with_context(|| formula.display().to_string())?;
            Some(true)
        }
        Some(20) => Some(false),
        _ => None,
    };
    Ok(Solved {
        satisfiable,
        seconds: if cpu { result["seconds"].as_f64().context("no time")? } else { wall },
    })
}
