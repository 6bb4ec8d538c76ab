//! A selector's name and settings.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use solvefolio_learn::{ModelKind, ModelSettings};
use solvefolio_scenario::FeatureSchema;

use crate::Error;

/// A built-in selector with its settings, not yet [checked](Config::check).
///
/// A setting that is none is left to the selector, and one that the selector does not [list](crate::About::reads) has
/// no effect. [`SETTINGS`](crate::settings::SETTINGS) gives the ranges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The name of one of the [`SELECTORS`](crate::SELECTORS).
    pub selector: String,
    /// How many algorithms or schedules run side by side; 1 by default.
    pub cores: Option<usize>,
    /// Learn only of so many algorithms, picked greedily for the best virtual best; all by default.
    pub keep: Option<usize>,
    /// Whether a short static schedule runs before any feature is computed; off by default. The `default`
    /// selector fits a pre-solver of its own anyway.
    pub presolve: Option<bool>,
    /// The feature steps to use, besides those that they require. By default, `default` chooses the steps
    /// that pay, and the other selectors take the scenario's default steps.
    pub steps: Option<Vec<String>>,
    /// Use only so many features: those whose quartiles best explain which algorithm wins; all by default.
    pub filter: Option<usize>,
    /// Replace the features, after `filter`, by so many principal components.
    pub pca: Option<usize>,
    /// Whether timeouts are replaced by estimates of their runtimes (Schmee and Hahn); off by default.
    pub impute_censored: Option<bool>,
    /// Whether one model serves all algorithms, with their features as further inputs; off by default.
    pub algorithm_features: Option<bool>,
    /// How many similar instances `knn` and `sunny` consult; half the square root of their number by default.
    /// For `isac`, the smallest cluster; 10 by default.
    pub neighbours: Option<usize>,
    /// How far a runtime may stray from those on similar instances, as the standard deviation of its logarithm.
    /// More blur gives schedules that hedge more.
    pub blur: Option<f64>,
    /// The weight of all training instances against the similar ones, from 0, the default, to 1.
    pub shrinkage: Option<f64>,
    /// The kind of model under a selector that takes one; a random forest by default.
    pub model: Option<ModelKind>,
    /// The trees of a forest, or the rounds of boosting; 100 by default. `default` and `sequential` grow more
    /// on small data.
    pub trees: Option<usize>,
    /// The share of the features that a tree's node tries. By default a forest tries a third for regression, and
    /// the square root of their number for classes.
    pub feature_share: Option<f64>,
    /// The fewest instances in a leaf; from 1 to 5 by default, as suits the selector and model.
    pub min_leaf: Option<usize>,
    /// The most splits above a leaf. By default 5 for boosting, and otherwise unlimited.
    pub max_depth: Option<usize>,
    /// How much of each boosted tree is added; 0.1 by default.
    pub learning_rate: Option<f64>,
    /// How strongly a linear model or an SVM is kept simple; 1 by default.
    pub regularisation: Option<f64>,
    /// The width of the SVM's Gaussian kernel, in units of the number of features; 1 by default.
    pub kernel_width: Option<f64>,
    /// The hidden units of the neural network; 32 by default.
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

    /// The selector's name and the settings that are given.
    pub fn settings(&self) -> Map<String, Value> {
        let Ok(Value::Object(mut settings)) = serde_json::to_value(self) else {
            unreachable!("a struct is an object")
        };
        settings.retain(|_, value| !value.is_null());
        settings
    }

    /// The text of a TOML file.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("settings are plain values")
    }

    /// The feature steps that it names, or else the default ones of `schema`.
    pub fn steps_in(&self, schema: &FeatureSchema) -> Result<Vec<usize>, Error> {
        let named = self.steps.as_ref().map(|names| schema.named_steps(names)).transpose()?;
        Ok(named.unwrap_or_else(|| schema.default_steps()))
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
