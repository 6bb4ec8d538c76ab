//! Reading a parameter space from TOML, from PCS, or from the JSON or YAML of ConfigSpace.

mod config_space;
mod expression;
mod pcs;
#[cfg(test)]
mod tests;
mod toml_form;

use std::path::Path;

use itertools::Itertools;
use solvefolio_learn::search::{Condition, Parameter, Space, SpaceError, ValueSet};
use solvefolio_scenario::files;

use self::expression::Vocabulary;
use crate::error::TextFault;
use crate::{Error, Flags};

const SIZE_LIMIT: u64 = 4 << 20;
const MOST_PARAMETERS: usize = 2000;
const MOST_VALUES: usize = 5000;

/// A program's parameters, and how they are passed to it.
#[derive(Clone, Debug, PartialEq)]
pub struct SpaceFile {
    /// The configurations.
    pub space: Space,
    /// Their spelling. A PCS file says nothing of it.
    pub flags: Flags,
}

impl SpaceFile {
    /// Reads a file by the ending of its name: `.toml`, ConfigSpace's `.json`, `.yaml` or `.yml`, or else PCS.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let parse = match extension.to_str() {
            Some("toml") => toml_form::parse,
            Some("json") => config_space::parse_json,
            Some("yaml" | "yml") => config_space::parse_yaml,
            _ => pcs::parse,
        };
        parse(&files::read_text(path, SIZE_LIMIT)?).map_err(|fault| fault.in_file(path))
    }
}

/// What a file declares, each with its line if that is known. Conditions stay text until all parameters are known.
#[derive(Default)]
struct Draft {
    parameters: Vec<Parameter>,
    lines: Vec<Option<usize>>,
    /// The line, the parameter that becomes active, and when.
    conditions: Vec<(usize, String, String)>,
    forbidden: Vec<(usize, String)>,
    flags: Flags,
}

impl Draft {
    fn declare(
        &mut self,
        line: Option<usize>,
        name: &str,
        domain: ValueSet,
        default: &str,
    ) -> Result<(), TextFault> {
        let fault = |cause: String| TextFault::new(line, format!("parameter '{name}': {cause}"));
        if self.parameters.len() == MOST_PARAMETERS
            || domain.names().is_some_and(|names| names.len() > MOST_VALUES)
        {
            return Err(fault(format!(
                "the limits are {MOST_PARAMETERS} parameters and {MOST_VALUES} values of one"
            )));
        }
        let default = domain
            .parse(default)
            .ok_or_else(|| fault(format!("the default '{default}' is not among its values")))?;
        self.parameters.push(Parameter { name: name.into(), domain, default, condition: None });
        self.lines.push(line);
        Ok(())
    }

    /// Parses the conditions, and makes the space.
    fn finish(self) -> Result<SpaceFile, TextFault> {
        let vocabulary = Vocabulary::new(&self.parameters);
        let mut conditions = Vec::new();
        for (line, child, text) in &self.conditions {
            let fault = |cause| TextFault::new(*line, cause);
            conditions.push((vocabulary.find(child).map_err(fault)?, vocabulary.parse(text).map_err(fault)?));
        }
        let mut forbidden = Vec::new();
        for (line, text) in &self.forbidden {
            forbidden.push(vocabulary.parse(text).map_err(|cause| TextFault::new(*line, cause))?);
        }
        self.finish_with(conditions, forbidden)
    }

    /// Makes the space. Each of the `conditions` comes with the parameter that it makes active.
    fn finish_with(
        mut self,
        conditions: Vec<(usize, Condition)>,
        forbidden: Vec<Condition>,
    ) -> Result<SpaceFile, TextFault> {
        if self.parameters.is_empty() {
            return Err(TextFault::new(None, "declares no parameter"));
        }
        for (child, all) in conditions.into_iter().into_group_map() {
            self.parameters[child].condition = Some(Condition::All(all));
        }
        let space = Space::new(self.parameters, forbidden).map_err(|error| match error {
            SpaceError::Parameter { index, .. } => TextFault::new(self.lines[index], error),
            SpaceError::Forbidden(index) => match self.forbidden.get(index) {
                Some(&(line, _)) => TextFault::new(line, error),
                None => TextFault::new(None, format!("forbidden clause {}: {error}", index + 1)),
            },
        })?;
        Ok(SpaceFile { space, flags: self.flags })
    }
}
