//! The settings of selectors, declared once for the command line, the tuner and other languages.

use serde_json::Value;
use solvefolio_learn::ModelKind::{self, Boosting, Forest, Linear, Mlp, Svm, Tree};
use solvefolio_scenario::names;
use strum::VariantNames;

use crate::Error;

/// One setting of a [`Config`](crate::Config).
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// Its key in a file, and its flag.
    pub name: &'static str,
    /// One line for `--help`.
    pub help: &'static str,
    /// Its values.
    pub domain: Allowed,
    /// Which selectors read it, besides those that name it.
    pub readers: Readers,
}

/// The values that a setting takes. Ranges are inclusive.
#[derive(Clone, Copy, Debug)]
pub enum Allowed {
    /// On or off.
    Flag,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// Names of feature steps.
    Steps,
    /// A positive number.
    Number {
        /// Whether it is a count.
        whole: bool,
        /// What is accepted.
        valid: (f64, f64),
        /// What is worth searching, on a log scale; none if it is no matter for tuning.
        search: Option<(f64, f64)>,
    },
}

/// Which selectors read a setting.
#[derive(Clone, Copy, Debug)]
pub enum Readers {
    /// Every one.
    All,
    /// Those that name it in [`About::settings`](crate::About::settings).
    Named,
    /// Those that name `model`, when it is one of these.
    Models(&'static [ModelKind]),
}

const fn count(most: f64, search: Option<(f64, f64)>) -> Allowed {
    Allowed::Number { whole: true, valid: (1.0, most), search }
}

const fn real(valid: (f64, f64), search: (f64, f64)) -> Allowed {
    Allowed::Number { whole: false, valid, search: Some(search) }
}

const fn setting(name: &'static str, domain: Allowed, readers: Readers, help: &'static str) -> Setting {
    Setting { name, help, domain, readers }
}

const TREES: Readers = Readers::Models(&[Forest, Boosting, Tree]);

/// Every setting but the selector's name.
#[rustfmt::skip]
pub const SETTINGS: &[Setting] = &[
    setting("cores", count(1024.0, None), Readers::All,
        "Run this many algorithms or schedules side by side"),
    setting("keep", count(1e6, Some((2.0, 32.0))), Readers::All,
        "First pick this many algorithms, greedily for the best virtual best"),
    setting("presolve", Allowed::Flag, Readers::All,
        "Run a short static schedule before computing features"),
    setting("steps", Allowed::Steps, Readers::Named,
        "Use these feature steps, and those that they require"),
    setting("filter", count(1e6, Some((4.0, 64.0))), Readers::Named,
        "Use only this many of the most informative features"),
    setting("pca", count(1e6, Some((2.0, 32.0))), Readers::Named,
        "Use this many principal components of the features"),
    setting("impute-censored", Allowed::Flag, Readers::Named,
        "Learn from estimates of the runtimes of runs that timed out"),
    setting("algorithm-features", Allowed::Flag, Readers::Named,
        "Fit one model for all algorithms, with their features as inputs"),
    setting("neighbours", count(1e6, Some((3.0, 64.0))), Readers::Named,
        "How many similar instances to consult"),
    setting("blur", real((0.25, 2.0), (0.25, 1.2)), Readers::Named,
        "How much runtimes are smoothed, as the standard deviation of their logarithm"),
    setting("shrinkage", real((0.0, 1.0), (0.005, 0.4)), Readers::Named,
        "The weight of all training instances against the similar ones"),
    setting("model", Allowed::Choice(ModelKind::VARIANTS), Readers::Named,
        "The kind of model"),
    setting("trees", count(1e5, Some((50.0, 400.0))), Readers::Models(&[Forest, Boosting]),
        "Trees in a forest, or rounds of boosting"),
    setting("feature-share", real((1e-6, 1.0), (0.05, 1.0)), TREES,
        "The share of the features that a tree's node tries"),
    setting("min-leaf", count(1e6, Some((1.0, 16.0))), TREES,
        "The fewest instances in a leaf"),
    setting("max-depth", count(1e6, Some((3.0, 32.0))), TREES,
        "The most splits above a leaf"),
    setting("learning-rate", real((1e-6, 1.0), (0.02, 0.4)), Readers::Models(&[Boosting]),
        "How much of each boosted tree is added"),
    setting("regularisation", real((1e-6, 1e6), (0.03, 10.0)), Readers::Models(&[Linear, Svm]),
        "How strongly a linear model or SVM is kept simple"),
    setting("kernel-width", real((1e-6, 1e6), (0.1, 4.0)), Readers::Models(&[Svm]),
        "The width of the SVM's kernel, in units of the number of features"),
    setting("hidden-units", count(4096.0, Some((16.0, 128.0))), Readers::Models(&[Mlp]),
        "The hidden units of the neural network"),
];

impl Setting {
    /// Refuses a value that is not allowed.
    pub fn check(&self, value: &Value) -> Result<(), Error> {
        let expected = match (self.domain, value) {
            (Allowed::Flag, Value::Bool(_)) => return Ok(()),
            (Allowed::Flag, _) => "true or false".into(),
            (Allowed::Choice(words), Value::String(word)) => {
                return Ok(names::position(self.name, word, words.iter().copied()).map(drop)?);
            }
            (Allowed::Choice(words), _) => format!("one of {}", names::listed(words)),
            (Allowed::Steps, Value::Array(names)) if names.iter().all(Value::is_string) => return Ok(()),
            (Allowed::Steps, _) => "a list of names".into(),
            (Allowed::Number { whole, valid: (low, high), .. }, _) => {
                if value.as_f64().is_some_and(|number| (low..=high).contains(&number))
                    && (!whole || value.is_u64())
                {
                    return Ok(());
                }
                format!("a {}number from {low} to {high}", if whole { "whole " } else { "" })
            }
        };
        Err(Error::Setting(format!("{} must be {expected}, not {value}", self.name)))
    }
}
