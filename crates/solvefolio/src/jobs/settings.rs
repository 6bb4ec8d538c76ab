//! The options that choose selectors and their settings, and the files that hold them.

#[cfg(feature = "cli")]
mod flags;

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};
use solvefolio_scenario::{Dataset, Problem, files};
use solvefolio_select::{Config, Model};

use super::source::one_or_many;
use super::{JobError, Monitor};

const CONFIG_SIZE_LIMIT: u64 = 1 << 20;

/// Settings of selectors, by the names of their flags.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Settings(pub Map<String, Value>);

/// One selector with its settings.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct SelectorOptions {
    /// The selector [default: default]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", value_parser = flags::selector_names()))]
    pub selector: Option<String>,
    /// Take the selector and settings from this TOML file, as `tune` writes it; flags override it
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub config: Option<PathBuf>,
    /// They override those of the file.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub settings: Settings,
}

/// Several selectors, and settings for all of them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct SelectorsOptions {
    /// The selectors; each runs where it applies
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    #[cfg_attr(feature = "cli", arg(value_parser = flags::selector_names()))]
    #[serde(deserialize_with = "one_or_many")]
    pub selectors: Vec<String>,
    /// Also take the selector of this TOML file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    #[serde(deserialize_with = "one_or_many")]
    pub config: Vec<PathBuf>,
    /// Each selector takes those that it reads.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub settings: Settings,
}

impl SelectorOptions {
    /// The selector. A setting that would have no effect is refused.
    pub fn config(&self) -> Result<Config, JobError> {
        let mut config = self.config.as_deref().map(read_config).transpose()?.unwrap_or_default();
        config.selector = self.selector.clone().unwrap_or(config.selector);
        let config = self.settings.applied_to(&config)?;
        self.settings.check_read(std::slice::from_ref(&config))?;
        Ok(config)
    }
}

impl SelectorsOptions {
    /// Each selector with its label: the `usual` ones unless others are named, and then those of the files.
    pub fn configs(&self, usual: &[&str]) -> Result<Vec<(String, Config)>, JobError> {
        let named = self.selectors.iter().map(String::as_str).unique().collect_vec();
        let mut labels = Vec::new();
        let mut configs = Vec::new();
        for &name in if named.is_empty() { usual } else { &named } {
            labels.push(name.to_string());
            configs.push(self.settings.applied_to(&Config::named(name))?);
        }
        for path in self.config.iter().unique() {
            labels.push(path.display().to_string());
            configs.push(self.settings.applied_to(&read_config(path)?)?);
        }
        self.settings.check_read(&configs)?;
        Ok(labels.into_iter().zip(configs).collect())
    }
}

impl Settings {
    /// `config` with these settings, and without any that its selector does not read.
    fn applied_to(&self, config: &Config) -> Result<Config, JobError> {
        let mut settings = config.settings();
        settings.extend(self.0.clone());
        Ok(Config::clone(&*Config::from_settings(settings)?.narrow()?))
    }

    /// Refuses a setting that none of `configs` took.
    fn check_read(&self, configs: &[Config]) -> Result<(), JobError> {
        let is_taken = |name: &str| configs.iter().any(|config| config.settings().contains_key(name));
        match self.0.iter().find(|(name, value)| !value.is_null() && !is_taken(name)) {
            Some((name, _)) => Err(JobError::Options(format!(
                "--{name} has no effect on this selector or model; choose another with --selector or --model"
            ))),
            None => Ok(()),
        }
    }
}

fn read_config(path: &Path) -> Result<Config, JobError> {
    let text = files::read_text(path, CONFIG_SIZE_LIMIT)?;
    let config = Config::from_toml(&text).map_err(|error| in_file(path, error))?;
    config.check().map_err(|error| in_file(path, error))?;
    Ok(config)
}

/// Tells `monitor` if training the selector of `config` on `data` will take very long.
pub(super) fn warn_of_cost(config: Option<&Config>, data: &Dataset, monitor: &dyn Monitor) {
    if let Some(warning) = config.and_then(|config| config.narrow().ok()?.cost_warning(data)) {
        monitor.note(&format!("warning: {warning}"));
    }
}

/// Reads a file that `train` wrote.
pub fn read_model(path: &Path, monitor: &dyn Monitor) -> Result<Model, JobError> {
    if path.is_dir() {
        return Err(JobError::Options(format!(
            "{0} is a folder; `solvefolio train {0} -o FILE` makes a model of a scenario",
            path.display()
        )));
    }
    monitor.stage("reading the model", None);
    Model::from_bytes(&files::read_bytes(path, Model::SIZE_LIMIT)?).map_err(|error| in_file(path, error))
}

/// Blames the file at `path`.
pub(super) fn in_file(path: &Path, cause: impl ToString) -> JobError {
    JobError::Scenario(Problem::new(path, None, cause.to_string()).into())
}
