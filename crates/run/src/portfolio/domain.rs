//! What kind of problem a portfolio solves, and how its solvers' results are read.

use std::str::FromStr;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The kind of problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Domain {
    /// Instances are CNF files, solvers answer in competition form, and every model is checked.
    #[default]
    Sat,
    /// Instances are any files, and a rule tells success.
    Generic(Success),
}

impl Domain {
    /// Whether runs are scored by a value that they print, and if so whether more is better.
    pub fn maximizes(&self) -> Option<bool> {
        match self {
            Self::Generic(Success { quality: Some(_), maximize, .. }) => Some(*maximize),
            _ => None,
        }
    }
}

/// How to tell that a run succeeded, and how well.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Success {
    /// The exit codes of a successful run.
    pub exit_codes: Vec<i32>,
    /// What some line of its output must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Pattern>,
    /// Its first group captures the solution's quality. The last line that gives a number counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quality: Option<Pattern>,
    /// Whether a higher quality is better.
    pub maximize: bool,
}

impl Default for Success {
    fn default() -> Self {
        Self { exit_codes: vec![0], pattern: None, quality: None, maximize: false }
    }
}

/// A regular expression for one line of output.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern(Regex);

impl Pattern {
    pub(crate) fn matches(&self, line: &str) -> bool {
        self.0.is_match(line)
    }

    /// The number in the first group or, if there is no group, in the whole match.
    pub(crate) fn number(&self, line: &str) -> Option<f64> {
        let captures = self.0.captures(line)?;
        let text = captures.get(1).or(captures.get(0))?.as_str();
        text.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Regex::new(text).map(Self).map_err(|error| Error::Unusable(error.to_string()))
    }
}

impl TryFrom<String> for Pattern {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.0.as_str().into()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}
