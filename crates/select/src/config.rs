//! A selector's name and settings.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use solvefolio_learn::{Learner, ModelKind, ModelSettings};
use solvefolio_scenario::{Dataset, Policy, names};

use crate::parameters::PARAMETERS;
use crate::pipeline::Pipeline;
use crate::{Entry, Error, Selector};

/// A built-in selector with its settings. [`PARAMETERS`] describes each; one that is none is left to the selector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[allow(missing_docs)]
pub struct Config {
    pub selector: String,
    pub cores: Option<usize>,
    pub keep: Option<usize>,
    pub presolve: Option<bool>,
    pub steps: Option<Vec<String>>,
    pub filter: Option<usize>,
    pub pca: Option<usize>,
    pub impute_censored: Option<bool>,
    pub algorithm_features: Option<bool>,
    pub neighbours: Option<usize>,
    pub blur: Option<f64>,
    pub shrinkage: Option<f64>,
    pub model: Option<ModelKind>,
    pub trees: Option<usize>,
    pub feature_share: Option<f64>,
    pub min_leaf: Option<usize>,
    pub max_depth: Option<usize>,
    pub learning_rate: Option<f64>,
    pub regularisation: Option<f64>,
    pub kernel_width: Option<f64>,
    pub hidden_units: Option<usize>,
}

impl Default for Config {
    fn default() -> Self {
        Self::named("default")
    }
}

impl Config {
    /// The selector of this name with nothing set.
    pub fn named(selector: &str) -> Self {
        Self {
            selector: selector.into(),
            cores: None,
            keep: None,
            presolve: None,
            steps: None,
            filter: None,
            pca: None,
            impute_censored: None,
            algorithm_features: None,
            neighbours: None,
            blur: None,
            shrinkage: None,
            model: None,
            trees: None,
            feature_share: None,
            min_leaf: None,
            max_depth: None,
            learning_rate: None,
            regularisation: None,
            kernel_width: None,
            hidden_units: None,
        }
    }

    /// Checks settings given by name, as from a file or a command line.
    pub fn from_settings(settings: Map<String, Value>) -> Result<Self, Error> {
        for (name, value) in settings.iter().filter(|(name, value)| *name != "selector" && !value.is_null()) {
            let index = names::position("setting", name, PARAMETERS.iter().map(|parameter| parameter.name))?;
            PARAMETERS[index].check(value)?;
        }
        let config: Self =
            serde_json::from_value(settings.into()).map_err(|error| Error::Setting(error.to_string()))?;
        Entry::named(&config.selector).map(|_| config)
    }

    /// The selector's name and the settings that are given.
    pub fn settings(&self) -> Map<String, Value> {
        let Ok(Value::Object(mut settings)) = serde_json::to_value(self) else {
            unreachable!("a struct is an object")
        };
        settings.retain(|_, value| !value.is_null());
        settings
    }

    /// Reads the text of a TOML file.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Self::from_settings(toml::from_str(text).map_err(|error| Error::Setting(error.to_string()))?)
    }

    /// The text of a TOML file.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("settings are plain values")
    }

    /// The settings that are given but would have no effect.
    pub fn unread(&self) -> Result<Vec<&'static str>, Error> {
        let (about, given) = (&Entry::named(&self.selector)?.about, self.settings());
        let unread =
            PARAMETERS.iter().filter(|parameter| !about.reads(parameter, self.model.unwrap_or_default()));
        Ok(unread.map(|parameter| parameter.name).filter(|name| given.contains_key(*name)).collect())
    }

    /// The same selector on an outside model.
    pub fn with_learner(self, learner: Arc<dyn Learner>) -> WithLearner {
        WithLearner { config: self, learner }
    }

    pub(crate) fn model_settings(&self) -> ModelSettings {
        ModelSettings {
            kind: self.model.unwrap_or_default(),
            trees: self.trees,
            feature_share: self.feature_share,
            min_leaf: self.min_leaf,
            max_depth: self.max_depth,
            learning_rate: self.learning_rate,
            regularisation: self.regularisation,
            kernel_width: self.kernel_width,
            hidden_units: self.hidden_units,
        }
    }
}

impl Selector for Config {
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        Ok(Box::new(Pipeline::fit(train, self, None, seed)?))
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
        Ok(Box::new(Pipeline::fit(train, &self.config, Some(&*self.learner), seed)?))
    }

    fn cores(&self) -> usize {
        self.config.cores()
    }
}
