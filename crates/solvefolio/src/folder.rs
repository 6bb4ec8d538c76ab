//! Scenario folders in either format.

use std::path::Path;

use solvefolio_scenario::table::{self, Loaded};
use solvefolio_scenario::{self as scenario, Scenario, aslib, files};

use crate::library::{Error, Library};

/// How a scenario is laid out in a folder. Each holds all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// ARFF files and description.txt
    Aslib,
    /// CSV tables and scenario.json
    Csv,
}

impl std::str::FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        clap::ValueEnum::from_str(name, true)
    }
}

/// Reads a folder in either [`Format`], the built-in `demo`, or an ASlib scenario, which is downloaded once.
pub fn load(scenario: impl AsRef<Path>) -> Result<Loaded, Error> {
    Ok(load_folder(Library::from_env().locate(scenario.as_ref(), &|_, _, body| body)?)?)
}

/// As [`load`], for a folder only, so that nothing is ever downloaded.
pub fn load_folder(folder: impl AsRef<Path>) -> Result<Loaded, scenario::Error> {
    let folder = folder.as_ref();
    if table::is_folder(folder) {
        return table::read_folder(folder);
    }
    let mut inspection = aslib::inspect(folder);
    let warnings = std::mem::take(&mut inspection.warnings);
    Ok(Loaded { scenario: inspection.into_scenario()?, warnings })
}

/// Writes `scenario` into `folder`, which must be new or empty, and appears only once it is complete.
pub fn save(scenario: &Scenario, folder: impl AsRef<Path>, format: Format) -> Result<(), scenario::Error> {
    let folder = folder.as_ref();
    if folder.is_file() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(
            scenario::Problem::new(folder, None, "exists already; choose a new or empty folder").into()
        );
    }
    match format {
        Format::Aslib => files::create_folder_atomically(folder, |staging| aslib::write(scenario, staging)),
        Format::Csv => table::write_folder(scenario, folder),
    }
}
