//! Each way of installing, tried outside the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::python;
use crate::support::{cargo, print_header, print_row, root, run, timed};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PYTHON_JOB: &str = "import solvefolio; print(solvefolio.evaluate('demo').score)";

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

/// An installed program, at work in the scratch folder.
fn installed(scratch: &Path, program: &str) -> Command {
    let mut command = Command::new(scratch.join(program));
    command.current_dir(scratch).env("SOLVEFOLIO_CACHE", scratch).env("CARGO_TARGET_DIR", target());
    command
}

fn cargo_install(scratch: &Path, arguments: &[String]) -> Result<f64> {
    let mut install = cargo();
    install.current_dir(scratch).env("CARGO_TARGET_DIR", target());
    run(install.args(["install", "--quiet", "--root", "."]).args(arguments))?;
    try_program(scratch, "bin/solvefolio")
}

/// Writes a report, runs a built-in solver as a child process, and gives the score of the main job.
fn try_program(scratch: &Path, program: &str) -> Result<f64> {
    timed(installed(scratch, program).args(["report", "demo"]))?;
    std::fs::write(scratch.join("formula.cnf"), "p cnf 1 1\n1 0\n")?;
    std::fs::write(scratch.join("own.toml"), "[solvers.builtin-cadical]\n[features]\nsteps = ['bytes']\n")?;
    timed(installed(scratch, program).args(["collect", "own.toml", "formula.cnf", "-o", "collected"]))?;
    let runs = std::fs::read_to_string(scratch.join("collected/algorithm_runs.arff"))?;
    ensure!(runs.trim_end().ends_with(",ok"), "the built-in solver failed:\n{runs}");
    let (result, _) = timed(installed(scratch, program).args(["evaluate", "demo", "--json"]))?;
    let result: serde_json::Value = serde_json::from_str(&result)?;
    result["score"].as_f64().context("no score")
}

fn cargo_from_git(scratch: &Path) -> Result<f64> {
    cargo_install(scratch, &["--locked".into(), "--git".into(), address(), "solvefolio".into()])
}

/// The unpacked archives stand in for the registry.
fn cargo_from_packages(scratch: &Path) -> Result<f64> {
    let published = [
        "--workspace",
        "--exclude",
        "xtask",
        "--exclude",
        "solvefolio-fuzz",
        "--exclude",
        "solvefolio-python",
    ];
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
    run(installed(scratch, "venv/bin/pip").args(["install", "--quiet"]).arg(requirement))?;
    let score = timed(installed(scratch, "venv/bin/python").args(["-c", PYTHON_JOB]))?.0.trim().parse()?;
    ensure!(
        try_program(scratch, "venv/bin/solvefolio")? == score,
        "the command scores otherwise than the package"
    );
    Ok(score)
}
