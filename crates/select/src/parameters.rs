//! The settings of selectors, declared once for the command line, the tuner and other languages.

use serde_json::Value;
use solvefolio_learn::ModelKind::{self, Boosting, Forest, Linear, Mlp, Svm, Tree};
use solvefolio_scenario::names;
use strum::VariantNames;

use crate::Error;

/// One setting of a [`Config`](crate::Config).
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its key in a file, and its flag.
    pub name: &'static str,
    /// One line for `--help`.
    pub help: &'static str,
    /// Its values.
    pub domain: Domain,
    /// Which selectors read it, besides those that name it.
    pub scope: Scope,
}

/// The values that a setting takes. Ranges are inclusive.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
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
pub enum Scope {
    /// Every one.
    All,
    /// Those that name it in [`About::settings`](crate::About::settings).
    Named,
    /// Those that name `model`, when it is one of these.
    Models(&'static [ModelKind]),
}

const fn count(most: f64, search: Option<(f64, f64)>) -> Domain {
    Domain::Number { whole: true, valid: (1.0, most), search }
}

const fn real(valid: (f64, f64), search: (f64, f64)) -> Domain {
    Domain::Number { whole: false, valid, search: Some(search) }
}

const fn parameter(name: &'static str, domain: Domain, scope: Scope, help: &'static str) -> Parameter {
    Parameter { name, help, domain, scope }
}

const TREES: Scope = Scope::Models(&[Forest, Boosting, Tree]);

/// Every setting but the selector's name.
#[rustfmt::skip]
pub const PARAMETERS: &[Parameter] = &[
    parameter("cores", count(1024.0, None), Scope::All,
        "Run this many algorithms or schedules side by side"),
    parameter("keep", count(1e6, Some((2.0, 32.0))), Scope::All,
        "First pick this many algorithms, greedily for the best virtual best"),
    parameter("presolve", Domain::Flag, Scope::All,
        "Run a short static schedule before computing features"),
    parameter("steps", Domain::Steps, Scope::Named,
        "Use these feature steps, and those that they require"),
    parameter("filter", count(1e6, Some((4.0, 64.0))), Scope::Named,
        "Use only this many of the most informative features"),
    parameter("pca", count(1e6, Some((2.0, 32.0))), Scope::Named,
        "Use this many principal components of the features"),
    parameter("impute-censored", Domain::Flag, Scope::Named,
        "Learn from estimates of the runtimes of runs that timed out"),
    parameter("algorithm-features", Domain::Flag, Scope::Named,
        "Fit one model for all algorithms, with their features as inputs"),
    parameter("neighbours", count(1e6, Some((3.0, 64.0))), Scope::Named,
        "How many similar instances to consult"),
    parameter("blur", real((0.25, 2.0), (0.25, 1.2)), Scope::Named,
        "How far runtimes may stray from those of similar instances, as the spread of their logarithm"),
    parameter("shrinkage", real((0.0, 1.0), (0.005, 0.4)), Scope::Named,
        "The weight of all training instances against the similar ones"),
    parameter("model", Domain::Choice(ModelKind::VARIANTS), Scope::Named,
        "The kind of model"),
    parameter("trees", count(1e5, Some((50.0, 400.0))), Scope::Models(&[Forest, Boosting]),
        "Trees in a forest, or rounds of boosting"),
    parameter("feature-share", real((1e-6, 1.0), (0.05, 1.0)), TREES,
        "The share of the features that a tree's node tries"),
    parameter("min-leaf", count(1e6, Some((1.0, 16.0))), TREES,
        "The fewest instances in a leaf"),
    parameter("max-depth", count(1e6, Some((3.0, 32.0))), TREES,
        "The most splits above a leaf"),
    parameter("learning-rate", real((1e-6, 1.0), (0.02, 0.4)), Scope::Models(&[Boosting]),
        "How much of each boosted tree is added"),
    parameter("regularisation", real((1e-6, 1e6), (0.03, 10.0)), Scope::Models(&[Linear, Svm]),
        "How strongly a linear model or SVM is kept simple"),
    parameter("kernel-width", real((1e-6, 1e6), (0.1, 4.0)), Scope::Models(&[Svm]),
        "The width of the SVM's kernel, in units of the number of features"),
    parameter("hidden-units", count(4096.0, Some((16.0, 128.0))), Scope::Models(&[Mlp]),
        "The hidden units of the neural network"),
];

impl Parameter {
    /// Refuses a value outside the domain.
    pub fn check(&self, value: &Value) -> Result<(), Error> {
        let expected = match (self.domain, value) {
            (Domain::Flag, Value::Bool(_)) => return Ok(()),
            (Domain::Flag, _) => "true or false".into(),
            (Domain::Choice(words), Value::String(word)) => {
                return Ok(names::position(self.name, word, words.iter().copied()).map(drop)?);
            }
            (Domain::Choice(words), _) => format!("one of {}", names::listed(words)),
            (Domain::Steps, Value::Array(names)) if names.iter().all(Value::is_string) => return Ok(()),
            (Domain::Steps, _) => "a list of names".into(),
            (Domain::Number { whole, valid: (low, high), .. }, _) => {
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
