//! Building and testing the Python package.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::support::{binary, cargo, python_with, root, run};

/// Runs a module of `python` in the checkout.
pub fn module(python: &Path, name: &str) -> Command {
    let mut command = Command::new(python);
    command.current_dir(root()).args(["-m", name]);
    command
}

/// Builds a wheel into the empty `folder`, and gives its path.
pub fn wheel(folder: &Path) -> Result<PathBuf> {
    let python = python_with(&["maturin"])?;
    run(module(&python, "maturin").args(["build", "--quiet", "--release", "--out"]).arg(folder))?;
    Ok(folder.read_dir()?.next().context("maturin built no wheel")??.path())
}

/// An interpreter that has the package as it is in the checkout, and these others.
pub fn with_package(others: &[&str]) -> Result<PathBuf> {
    let (python, folder) = (python_with(&[&["pandas"], others].concat())?, tempfile::tempdir()?);
    let install = ["install", "--quiet", "--force-reinstall", "--no-deps"];
    run(module(&python, "pip").args(install).arg(wheel(folder.path())?))?;
    Ok(python)
}

/// Runs the package's tests, ruff on all Python in the checkout, and mypy on the package.
pub fn test() -> Result<()> {
    let python = with_package(&["mypy==2.5.0", "pandas-stubs", "pytest", "ruff==0.17.8", "scikit-learn"])?;
    run(cargo().args(["build", "--quiet", "--release", "--example", "every_job"]))?;
    run(module(&python, "pytest").arg("--quiet").env("SOLVEFOLIO_BINARY", binary()?))?;
    run(module(&python, "ruff").arg("check"))?;
    run(module(&python, "ruff").args(["format", "--check", "--exclude", "*.md"]))?;
    run(&mut module(&python, "mypy"))
}
