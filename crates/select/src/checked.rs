//! The one place where settings are checked. Only what has passed it can be trained.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::{Map, Value};
use solvefolio_learn::Learner;
use solvefolio_scenario::{Dataset, Policy, names};

use crate::about::About;
use crate::config::Config;
use crate::pipeline::Pipeline;
use crate::registry::BuiltinSelector;
use crate::settings::SETTINGS;
use crate::training::Training;
use crate::{Error, Selector};

/// A [`Config`] whose selector exists, and whose settings are all in range and all read by that selector.
#[derive(Clone, Debug)]
pub struct CheckedConfig {
    config: Config,
    pub(crate) builtin: &'static BuiltinSelector,
}

impl Config {
    /// Reads settings given by name, as from a file or a command line. Refuses unknown names and values out of range.
    pub fn from_settings(settings: Map<String, Value>) -> Result<Self, Error> {
        for (name, value) in settings.iter().filter(|(name, value)| *name != "selector" && !value.is_null()) {
            let index = names::position("setting", name, SETTINGS.iter().map(|setting| setting.name))?;
            SETTINGS[index].check(value)?;
        }
        let config: Self =
            serde_json::from_value(settings.into()).map_err(|error| Error::Setting(error.to_string()))?;
        BuiltinSelector::named(&config.selector)?;
        Ok(config)
    }

    /// Reads the text of a TOML file.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Self::from_settings(toml::from_str(text).map_err(|error| Error::Setting(error.to_string()))?)
    }

    /// The settings that are given but would have no effect.
    pub fn unread(&self) -> Result<Vec<&'static str>, Error> {
        let about = &BuiltinSelector::named(&self.selector)?.about;
        let given = self.settings();
        let unread = SETTINGS.iter().filter(|setting| !about.reads(setting, self.model.unwrap_or_default()));
        Ok(unread.map(|setting| setting.name).filter(|name| given.contains_key(*name)).collect())
    }

    /// Refuses an unknown selector, a setting out of range, and one that would have no effect.
    pub fn check(&self) -> Result<CheckedConfig, Error> {
        let unread = self.unread()?;
        if !unread.is_empty() {
            let unread = names::listed(&unread);
            return Err(Error::Setting(format!("the selector '{}' does not read {unread}", self.selector)));
        }
        self.narrow()
    }

    /// As [`Config::check`], but leaves out the settings that would have no effect. That suits settings which several
    /// selectors share.
    pub fn narrow(&self) -> Result<CheckedConfig, Error> {
        let unread = self.unread()?;
        let read = self.settings().into_iter().filter(|(name, _)| !unread.contains(&name.as_str()));
        let config = Self::from_settings(read.collect())?;
        Ok(CheckedConfig { builtin: BuiltinSelector::named(&config.selector)?, config })
    }

    /// The same selector on an outside model.
    pub fn with_learner(self, learner: Arc<dyn Learner>) -> WithLearner {
        WithLearner { config: self, learner }
    }
}

impl CheckedConfig {
    /// What its selector is, and where it applies.
    pub fn about(&self) -> &'static About {
        &self.builtin.about
    }

    pub(crate) fn train(
        &self,
        data: &Dataset,
        learner: Option<&dyn Learner>,
        seed: u64,
    ) -> Result<Pipeline, Error> {
        Pipeline::fit(self.builtin, Training { data, config: &self.config, learner, seed })
    }
}

impl Deref for CheckedConfig {
    type Target = Config;

    fn deref(&self) -> &Config {
        &self.config
    }
}

impl Selector for CheckedConfig {
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        Ok(Box::new(self.train(train, None, seed)?))
    }

    fn cores(&self) -> usize {
        self.config.cores()
    }
}

impl Selector for Config {
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        self.narrow()?.fit(train, seed)
    }

    fn cores(&self) -> usize {
        self.cores.unwrap_or(1)
    }
}

/// A built-in selector that fits an outside model in place of its own.
#[derive(Clone)]
pub struct WithLearner {
    config: Config,
    learner: Arc<dyn Learner>,
}

impl Selector for WithLearner {
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        Ok(Box::new(self.config.narrow()?.train(train, Some(&*self.learner), seed)?))
    }

    fn cores(&self) -> usize {
        self.config.cores()
    }
}
