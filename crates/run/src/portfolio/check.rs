//! What the user knows of the right answers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::template::{INSTANCE, OUTPUT, Template};
use crate::Error;

/// The table `[check]` of a portfolio file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    /// A program that exits with 0 if `{output}` is right for `{instance}`, and its arguments; empty for none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// A table of instances and their answers, seen from the portfolio's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<PathBuf>,
    /// How far two optimal values may be apart, relative to the larger or to one. By default, the domain's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
}

impl Check {
    pub(crate) fn template(&self) -> Option<Template> {
        let (program, arguments) = self.command.split_first()?;
        let mut template = Template::new(program.into(), arguments, &[]);
        if !template.mentions(OUTPUT) {
            template.arguments.push(OUTPUT.into());
        }
        Some(template)
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        if self.tolerance.is_some_and(|tolerance| !(0.0..1.0).contains(&tolerance)) {
            return Err(Error::Unusable("`tolerance` must be at least 0 and below 1".into()));
        }
        self.template().map_or(Ok(()), |template| template.check_placeholders(&[INSTANCE, OUTPUT]))
    }
}
