//! The `SCENARIO` argument, and how its runs are scored.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use solvefolio::library::Library;
use solvefolio_scenario::{Dataset, Scenario, Scoring, aslib};

use crate::output;

/// One scenario.
#[derive(clap::Args)]
pub struct Source {
    /// A scenario folder, or the name of an ASlib scenario
    scenario: PathBuf,
    #[command(flatten)]
    scoring: ScoringArgs,
}

/// One scenario or more.
#[derive(clap::Args)]
pub struct Sources {
    /// Scenario folders, or names of ASlib scenarios
    #[arg(value_name = "SCENARIO", required = true)]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    scoring: ScoringArgs,
}

#[derive(clap::Args)]
struct ScoringArgs {
    /// The performance measure to score [default: the scenario's first]
    #[arg(long, value_name = "NAME")]
    measure: Option<String>,
    /// An unsolved instance costs this many cutoffs
    #[arg(long, value_name = "K", default_value_t = 10.0)]
    par: f64,
}

impl Source {
    pub fn dataset(&self) -> Result<Dataset> {
        self.scoring.dataset(&read(&self.scenario)?)
    }
}

impl Sources {
    pub fn datasets(&self) -> Result<Vec<Dataset>> {
        self.scenarios.iter().map(|scenario| self.scoring.dataset(&read(scenario)?)).collect()
    }
}

impl ScoringArgs {
    fn dataset(&self, scenario: &Scenario) -> Result<Dataset> {
        Ok(Dataset::new(scenario, &Scoring { measure: self.measure.clone(), penalty: self.par })?)
    }
}

/// Reads the scenario that a folder or name stands for, and shows the warnings.
pub fn read(scenario: &Path) -> Result<Scenario> {
    let inspection = aslib::inspect(&locate(scenario)?);
    inspection.warnings.iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
    Ok(inspection.into_scenario()?)
}

/// The folder that a folder or name stands for, downloaded if need be.
pub fn locate(scenario: &Path) -> Result<PathBuf> {
    Ok(Library::from_env().locate(scenario, &show_download)?)
}

pub fn show_download(file: &str, size: Option<u64>, body: Box<dyn Read>) -> Box<dyn Read> {
    Box::new(output::progress(format!("downloading {file}"), size.unwrap_or(0) as usize).wrap_read(body))
}
