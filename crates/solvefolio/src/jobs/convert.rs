//! `convert`: a scenario from tables to ASlib's format, or back.

use std::borrow::Cow;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::source::Source;
use super::{JobError, Monitor};
use crate::folder::{Format, save_seeded};

/// What to convert, and into what.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct ConvertOptions {
    /// The scenario.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub source: Source,
    /// A new or empty folder
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "DIR"))]
    pub output: PathBuf,
    /// The format to write [default: the one that is not read]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMAT", value_enum))]
    pub to: Option<Format>,
    /// The seed of the folds, where they are drawn.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for ConvertOptions {
    fn default() -> Self {
        Self { source: Source::default(), output: PathBuf::new(), to: None, seed: 1 }
    }
}

/// What was written.
#[derive(Clone, Debug, Serialize)]
pub struct ConvertResult {
    /// Where.
    pub folder: String,
    /// How many instances.
    pub instances: usize,
    /// How many algorithms.
    pub algorithms: usize,
    /// How many features.
    pub features: usize,
}

/// Writes a scenario as a folder in either format.
pub fn convert(options: &ConvertOptions, monitor: &dyn Monitor) -> Result<ConvertResult, JobError> {
    let ConvertOptions { source, output, to, seed } = options;
    if output.as_os_str().is_empty() {
        return Err(JobError::Options("name the folder to write as --output".into()));
    }
    let scenario = source.scenario(*seed, monitor)?;
    let result = ConvertResult {
        folder: output.display().to_string(),
        instances: scenario.instances.len(),
        algorithms: scenario.algorithms.len(),
        features: scenario.features.schema.features.len(),
    };
    monitor.stage("writing", None);
    let format = to.unwrap_or(if source.is_tables() { Format::Aslib } else { Format::Csv });
    save_seeded(Cow::Owned(scenario), output, format, *seed)?;
    Ok(result)
}
