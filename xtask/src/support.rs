//! Paths, programs and tables that several tasks use.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

/// The checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the checkout")
}

/// The folder of real scenarios and formulas, and of the referee.
pub fn shared() -> PathBuf {
    root().join("../shared")
}

/// The folders of the shared scenarios that count in means: the `-ALGO` ones repeat others.
pub fn shared_scenarios() -> Result<Vec<PathBuf>> {
    let folder = shared().join("aslib");
    let entries = folder.read_dir().with_context(|| format!("{} is needed", folder.display()))?;
    let folders: Vec<_> = entries.map_ok(|entry| entry.path()).try_collect()?;
    Ok(folders.into_iter().filter(|folder| !folder.to_string_lossy().ends_with("-ALGO")).sorted().collect())
}

/// Cargo, in the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root());
    cargo
}

/// Runs a command to its successful end, with its output shown.
pub fn run(command: &mut Command) -> Result<()> {
    timed(command.stdout(Stdio::inherit())).map(drop)
}

/// Runs a command to its successful end, and gives its standard output and wall-clock seconds.
pub fn timed(command: &mut Command) -> Result<(String, f64)> {
    let start = Instant::now();
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("starting {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok((String::from_utf8(output.stdout)?, seconds))
}

/// Builds the release binary, and gives its path. `SOLVEFOLIO_BINARY` names another to measure, such as an earlier one.
pub fn binary() -> Result<PathBuf> {
    if let Some(other) = std::env::var_os("SOLVEFOLIO_BINARY") {
        return Ok(std::path::absolute(other)?);
    }
    run(cargo().args(["build", "--quiet", "--release"]))?;
    Ok(std::env::current_exe()?.with_file_name("solvefolio"))
}

/// The interpreter of a virtual environment under `target` that has these packages.
pub fn python_with(packages: &[&str]) -> Result<PathBuf> {
    let environment = root().join("target/venv");
    let python = environment.join("bin/python");
    if !python.exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    }
    run(Command::new(&python).args(["-m", "pip", "install", "--quiet"]).args(packages))?;
    Ok(python)
}

/// A table with a row for each scenario or input. It is printed, and written to `docs/results`, as the rows come.
pub struct Results(csv::Writer<File>);

impl Results {
    pub fn create(name: &str, columns: &[impl AsRef<str>]) -> Result<Self> {
        let folder = root().join("docs/results");
        std::fs::create_dir_all(&folder)?;
        let mut file = csv::Writer::from_path(folder.join(format!("{name}.csv")))?;
        file.write_record(columns.iter().map(AsRef::as_ref))?;
        print_header(columns);
        Ok(Self(file))
    }

    pub fn add(&mut self, cells: &[String]) -> Result<()> {
        print_row(cells);
        self.0.write_record(cells)?;
        Ok(self.0.flush()?)
    }
}

/// Prints the head of a Markdown table.
pub fn print_header(columns: &[impl AsRef<str>]) {
    print_row(columns);
    print_row(&vec!["---"; columns.len()]);
}

/// Prints a row of a Markdown table.
pub fn print_row(cells: &[impl AsRef<str>]) {
    println!("| {} |", cells.iter().map(AsRef::as_ref).join(" | "));
}
