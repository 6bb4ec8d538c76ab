//! Scenario folders in either format.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::Path;

use serde::Deserialize;
use solvefolio_scenario::table::{self, Loaded, Missing};
use solvefolio_scenario::{self as scenario, Dataset, Folds, Scenario, Scoring, aslib, files};

use crate::library::{Error, Library};

/// How a scenario is laid out in a folder. Each holds all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::EnumString)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(ascii_case_insensitive)]
pub enum Format {
    /// ARFF files and description.txt
    Aslib,
    /// CSV tables and scenario.json
    Csv,
}

/// Reads a folder in either [`Format`], the built-in `demo`, or an ASlib scenario, which is downloaded once.
pub fn load(scenario: impl AsRef<Path>) -> Result<Loaded, Error> {
    Ok(load_folder(Library::from_env().locate(scenario.as_ref(), &|_| ControlFlow::Continue(()))?)?)
}

/// As [`load`], for a folder only, so that nothing is ever downloaded.
pub fn load_folder(folder: impl AsRef<Path>) -> Result<Loaded, scenario::Error> {
    read_folder(folder.as_ref(), None)
}

/// As [`load_folder`], with what a pair without a run means.
pub(crate) fn read_folder(folder: &Path, missing: Option<Missing>) -> Result<Loaded, scenario::Error> {
    if table::is_folder(folder) {
        return table::read_folder(folder, missing);
    }
    let mut inspection = aslib::inspect(folder, missing.is_some());
    let warnings = std::mem::take(&mut inspection.warnings);
    let mut scenario = inspection.into_scenario()?;
    if missing == Some(Missing::Unsolved) {
        table::fill_unsolved(&mut scenario);
    }
    Ok(Loaded { scenario, warnings, readings: Vec::new() })
}

/// Writes `scenario` into `folder`, which must be new or empty, and appears only once it is complete.
///
/// Other tools need folds in an ASlib folder, so one without any gets those that `evaluate` would draw.
pub fn save(scenario: &Scenario, folder: impl AsRef<Path>, format: Format) -> Result<(), scenario::Error> {
    save_seeded(Cow::Borrowed(scenario), folder.as_ref(), format, 1)
}

/// As [`save`], with the `seed` of the folds.
pub(crate) fn save_seeded(
    mut scenario: Cow<Scenario>,
    folder: &Path,
    format: Format,
    seed: u64,
) -> Result<(), scenario::Error> {
    if folder.is_file() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(
            scenario::Problem::new(folder, None, "exists already; choose a new or empty folder").into()
        );
    }
    if format == Format::Csv {
        return table::write_folder(&scenario, folder);
    }
    // What has no runs or one instance has no folds either.
    if scenario.folds.is_empty()
        && let Ok(folds) = draw_folds(&scenario, &Scoring::default(), |data| Folds::of(data, 1, seed))
    {
        scenario.to_mut().folds = vec![folds];
    }
    files::create_folder_atomically(folder, |staging| aslib::write(&scenario, staging))
}

/// Each instance's label in the folds that `draw` makes, in the scenario's own order.
pub(crate) fn draw_folds(
    scenario: &Scenario,
    scoring: &Scoring,
    draw: impl FnOnce(&Dataset) -> Result<Folds, scenario::Error>,
) -> Result<Vec<u32>, scenario::Error> {
    let data = Dataset::new(scenario, scoring)?;
    let folds = draw(&data)?;
    Ok(data.instances.rows_of(&scenario.instances).into_iter().map(|row| folds.labels()[row]).collect())
}
