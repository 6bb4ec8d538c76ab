//! A configuration for each new instance, from a model.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Deserialize;
use solvefolio_configure::Suggester;
use solvefolio_run::Portfolio;

use super::Spelled;
use super::program::list;
use crate::jobs::source::one_or_many;
use crate::jobs::{JobError, Monitor};

/// The options of [`suggest`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct SuggestOptions {
    /// A model from `configure per-instance`
    pub model: PathBuf,
    /// Instance files, or folders of them. With several, each line starts with the file and a tab
    #[serde(deserialize_with = "one_or_many")]
    #[cfg_attr(feature = "cli", arg(required = true))]
    pub instances: Vec<PathBuf>,
    /// The portfolio file with the feature command, if the model was trained with one
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub portfolio: Option<PathBuf>,
    /// The seed of all randomness
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for SuggestOptions {
    fn default() -> Self {
        Self { model: PathBuf::new(), instances: Vec::new(), portfolio: None, seed: 1 }
    }
}

/// The configuration that a model of [`per_instance`](super::per_instance) chooses for each instance.
pub fn suggest(options: &SuggestOptions, monitor: &dyn Monitor) -> Result<Vec<Spelled>, JobError> {
    let suggester = Suggester::read(&options.model)?;
    let setting = match &options.portfolio {
        Some(path) => Portfolio::read(path)?,
        None => suggester.plain_setting(),
    };
    let files = list(&setting, &options.instances)?;
    monitor.stage("features", None);
    let features = suggester.measure(&setting, &files, &|text| monitor.note(text))?;
    monitor.stage("choosing", Some(files.len()));
    let suggestions = files.par_iter().enumerate().map(|(row, file)| {
        let choice = suggester.suggest(&features, row, options.seed);
        monitor.advance(1).continue_value().ok_or(JobError::Interrupted)?;
        Ok(Spelled::new(&file.to_string_lossy(), suggester.parameters(), &choice))
    });
    suggestions.collect()
}
