//! A folder under `target` in which solvers are measured. It is kept, so a measurement that was stopped resumes.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use itertools::Itertools;
use solvefolio_scenario::{Scenario, aslib};

use crate::support::{binary, root, run};

pub struct Workbench {
    pub folder: PathBuf,
    /// The folders in which solvers are looked for.
    pub programs: Vec<PathBuf>,
}

impl Workbench {
    pub fn open(name: &str) -> Result<Self> {
        let folder = root().join("target").join(name);
        fs::create_dir_all(&folder)?;
        // A copy, since a build during the measurement would change the solvers.
        fs::copy(binary()?, folder.join("solvefolio"))?;
        Ok(Self { folder, programs: env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect() })
    }

    /// Calls `solvefolio` in the folder, with `arguments` split at blanks.
    pub fn solvefolio(&self, arguments: &str) -> Result<()> {
        let mut command = Command::new(self.folder.join("solvefolio"));
        command.current_dir(&self.folder).env("PATH", env::join_paths(&self.programs)?);
        run(command.args(arguments.split(' ')))
    }

    /// Runs the `presets` on the folder's `formulas` in CPU time, with the runs kept in `output`.
    pub fn collect(&self, presets: &[&str], output: &str, options: &str) -> Result<Scenario> {
        let tables = presets.iter().map(|name| format!("[solvers.{name}]\n")).join("");
        fs::write(self.folder.join("portfolio.toml"), tables)?;
        self.solvefolio(&format!("collect portfolio.toml formulas -o {output} --clock cpu {options}"))?;
        let mut scenario = aslib::read(&self.folder.join(output))?;
        shorten_numbers(&mut scenario)?;
        Ok(scenario)
    }
}

/// Keeps seven digits of each feature and cost. That halves the text, and loses nothing that a model could use.
fn shorten_numbers(scenario: &mut Scenario) -> Result<()> {
    for record in &mut scenario.features.records {
        for value in record.values.iter_mut().chain(&mut record.costs) {
            *value = format!("{value:.6e}").parse()?;
        }
    }
    Ok(())
}
