//! Rules that read a run's result from its output.

use std::str::FromStr;

use regex::{Match, Regex};
use serde::{Deserialize, Serialize};

use crate::Error;

/// How to tell that a run succeeded, what it answered, and how well.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Success {
    /// The exit codes of a successful run.
    pub exit_codes: Vec<i32>,
    /// What some line of its output must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Pattern>,
    /// Captures its verdict, on which solvers must agree. The last line that matches counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Pattern>,
    /// Captures the value that it calls optimal, on which solvers must agree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Pattern>,
    /// Its first group captures the solution's quality. The last line that gives a number counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quality: Option<Pattern>,
    /// Whether a higher quality or objective is better.
    pub maximize: bool,
    /// Whether a quality is scored against the best one on its instance.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub relative: bool,
}

impl Default for Success {
    fn default() -> Self {
        Self {
            exit_codes: vec![0],
            pattern: None,
            answer: None,
            objective: None,
            quality: None,
            maximize: false,
            relative: false,
        }
    }
}

impl Success {
    /// Whether it says where the answer is.
    pub(crate) fn reads_answers(&self) -> bool {
        self.answer.is_some() || self.objective.is_some()
    }

    /// Whether, without `answer`, what `pattern` captures may be one. It is not where a value is the result.
    pub(crate) fn takes_pattern_for_answer(&self) -> bool {
        self.objective.is_none() && self.quality.is_none()
    }

    /// This rule, but for what one solver has of its `own`.
    pub(crate) fn with(self, own: &OwnSuccess) -> Self {
        let own = own.clone();
        Self {
            exit_codes: own.exit_codes.unwrap_or(self.exit_codes),
            pattern: own.pattern.or(self.pattern),
            answer: own.answer.or(self.answer),
            objective: own.objective.or(self.objective),
            quality: own.quality.or(self.quality),
            ..self
        }
    }
}

/// The keys of [`Success`] that one solver sets for itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OwnSuccess {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_codes: Option<Vec<i32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Pattern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Pattern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Pattern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quality: Option<Pattern>,
}

impl OwnSuccess {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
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

    /// Whether it has a group that captures.
    pub(crate) fn captures(&self) -> bool {
        self.0.captures_len() > 1
    }

    /// The first group that matches, or the whole match. Of several named groups, the name of the one that matches.
    pub(crate) fn word<'a>(&'a self, line: &'a str) -> Option<&'a str> {
        let captures = self.0.captures(line)?;
        let named = self.0.capture_names().flatten().find(|name| captures.name(name).is_some());
        let group = captures.iter().skip(1).flatten().next();
        // In `(un)?sat`, the group is only a part of the word.
        let is_part = |group: &Match| line[group.end()..].starts_with(char::is_alphabetic);
        let text = group.filter(|group| !is_part(group)).or(captures.get(0))?.as_str();
        // A name such as `result` only labels a group, unless there are others to tell it from.
        Some(named.filter(|_| self.0.capture_names().flatten().count() > 1).unwrap_or(text))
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
