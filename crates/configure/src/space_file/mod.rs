//! Reading a parameter space from TOML, or from PCS in the dialect of ParamILS or of SMAC.

mod expression;
mod pcs;
#[cfg(test)]
mod tests;
mod toml_form;

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use solvefolio_learn::search::{Condition, Domain, Parameter, Space, SpaceError};
use solvefolio_scenario::files;

use self::expression::Scope;
use crate::error::Fault;
use crate::{Error, Flags};

const SIZE_LIMIT: u64 = 4 << 20;
const MOST_PARAMETERS: usize = 2000;
const MOST_VALUES: usize = 5000;

/// A program's parameters, and how they are passed to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpaceFile {
    /// The configurations.
    pub space: Space,
    /// Their spelling. A PCS file says nothing of it.
    pub flags: Flags,
}

impl SpaceFile {
    /// Reads a file: as TOML if its name ends in `.toml`, and otherwise as PCS.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let parse = if is_toml { toml_form::parse } else { pcs::parse };
        parse(&files::read_text(path, SIZE_LIMIT)?).map_err(|fault| fault.in_file(path))
    }
}

/// What a file declares, each with its line. Conditions stay text until all parameters are known.
#[derive(Default)]
struct Draft {
    parameters: Vec<Parameter>,
    lines: Vec<usize>,
    /// The line, the parameter that becomes active, and when.
    conditions: Vec<(usize, String, String)>,
    forbidden: Vec<(usize, String)>,
    flags: Flags,
}

impl Draft {
    fn declare(&mut self, line: usize, name: &str, domain: Domain, default: &str) -> Result<(), Fault> {
        let fault = |cause: String| Fault::new(line, format!("parameter '{name}': {cause}"));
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

    fn finish(mut self) -> Result<SpaceFile, Fault> {
        if self.parameters.is_empty() {
            return Err(Fault::new(None, "declares no parameter"));
        }
        let scope = Scope::new(&self.parameters);
        let mut conditions = HashMap::<usize, Vec<Condition>>::new();
        for (line, child, text) in &self.conditions {
            let fault = |cause| Fault::new(*line, cause);
            conditions
                .entry(scope.find(child).map_err(fault)?)
                .or_default()
                .push(scope.parse(text).map_err(fault)?);
        }
        let forbidden = self
            .forbidden
            .iter()
            .map(|(line, text)| scope.parse(text).map_err(|cause| Fault::new(*line, cause)));
        let forbidden = forbidden.collect::<Result<_, _>>()?;
        for (child, all) in conditions {
            self.parameters[child].condition = Some(Condition::All(all));
        }
        let space = Space::new(self.parameters, forbidden).map_err(|error| match error {
            SpaceError::Parameter { index, .. } => Fault::new(self.lines[index], error),
            SpaceError::Forbidden(index) => Fault::new(self.forbidden[index].0, error),
        })?;
        Ok(SpaceFile { space, flags: self.flags })
    }
}
