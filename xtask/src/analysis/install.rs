//! Each way of installing, tried outside the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::python;
use crate::support::{cargo, print_header, print_row, root, run, timed};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PYTHON_JOB: &str = "import solvefolio; print(solvefolio.evaluate('scenario').score)";

/// Installs into the scratch folder, and gives the score of the main job.
type Way = fn(&Path) -> Result<f64>;

pub fn check() -> Result<()> {
    let ways: [(&str, Way); 4] = [
        ("`cargo install --git`", cargo_from_git),
        ("the crates of `cargo package`", cargo_from_packages),
        ("a built wheel", |scratch| pip(scratch, python::wheel(&scratch.join("dist"))?.as_os_str())),
        ("`pip install git+…`", |scratch| pip(scratch, format!("git+{}", address()).as_ref())),
    ];
    let mut rows = Vec::new();
    for (name, way) in ways {
        let (scratch, start) = (tempfile::tempdir()?, Instant::now());
        copy_scenario(&scratch.path().join("scenario"))?;
        let score = way(scratch.path()).with_context(|| format!("installing from {name}"))?;
        rows.push([name.into(), score.to_string(), format!("{:.0}", start.elapsed().as_secs_f64())]);
    }
    print_header(&["Installed from", "Score of `evaluate`", "Seconds"]);
    rows.iter().for_each(|row| print_row(row));
    ensure!(rows.iter().map(|row| &row[1]).all_equal(), "the scores differ");
    Ok(())
}

fn address() -> String {
    format!("file://{}", root().display())
}

/// All ways build here, so that dependencies are compiled once.
fn target() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target/install-check"), PathBuf::from)
}

fn copy_scenario(folder: &Path) -> Result<()> {
    std::fs::create_dir(folder)?;
    for entry in root().join("tests/analysis/tables-v1").read_dir()? {
        let entry = entry?;
        std::fs::copy(entry.path(), folder.join(entry.file_name()))?;
    }
    Ok(())
}

fn cargo_install(scratch: &Path, arguments: &[String]) -> Result<f64> {
    let mut install = cargo();
    install.current_dir(scratch).env("CARGO_TARGET_DIR", target());
    run(install.args(["install", "--quiet", "--root", "."]).args(arguments))?;
    let installed = |line: &str| {
        timed(Command::new(scratch.join("bin/solvefolio")).current_dir(scratch).args(line.split(' ')))
    };
    installed("report scenario")?;
    let result: serde_json::Value = serde_json::from_str(&installed("evaluate scenario --json")?.0)?;
    result["score"].as_f64().context("no score")
}

fn cargo_from_git(scratch: &Path) -> Result<f64> {
    cargo_install(scratch, &["--locked".into(), "--git".into(), address(), "solvefolio".into()])
}

/// The unpacked archives stand in for the registry.
fn cargo_from_packages(scratch: &Path) -> Result<f64> {
    let published = ["--workspace", "--exclude", "xtask", "--exclude", "solvefolio-python"];
    run(cargo()
        .args(["package", "--quiet", "--no-verify", "--allow-dirty"])
        .args(published)
        .arg("--target-dir")
        .arg(scratch))?;
    let mut arguments = vec!["--path".into(), format!("solvefolio-{VERSION}")];
    for entry in scratch.join("package").read_dir()? {
        let path = entry?.path();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(name) = file.strip_suffix(&format!("-{VERSION}.crate")) else { continue };
        run(Command::new("tar").current_dir(scratch).arg("-xzf").arg(&path))?;
        if name != "solvefolio" {
            let unpacked = scratch.join(format!("{name}-{VERSION}"));
            arguments.push(format!("--config=patch.crates-io.{name}.path='{}'", unpacked.display()));
        }
    }
    cargo_install(scratch, &arguments)
}

fn pip(scratch: &Path, requirement: &std::ffi::OsStr) -> Result<f64> {
    run(Command::new("python3").args(["-m", "venv"]).arg(scratch.join("venv")))?;
    let python = scratch.join("venv/bin/python");
    let mut install = python::module(&python, "pip");
    run(install
        .current_dir(scratch)
        .env("CARGO_TARGET_DIR", target())
        .args(["install", "--quiet"])
        .arg(requirement))?;
    Ok(timed(Command::new(python).current_dir(scratch).args(["-c", PYTHON_JOB]))?.0.trim().parse()?)
}
