//! The built-in feature steps: those on formulas and on any file, and one for each further domain.

use itertools::Itertools;
use solvefolio_sat::{feature_schema, needs_formula};
use solvefolio_scenario::{Feature, FeatureSchema, FeatureStep};

use crate::domain::definition::Definition;
use crate::{Domain, Error};

/// The domain whose own step has this name.
pub(super) fn providing(step: &str) -> Option<&'static Definition> {
    let mut definitions = Domain::built_in().filter_map(Domain::definition);
    definitions.find(|definition| definition.name == step && definition.features.is_some())
}

impl Domain {
    /// The schema of the named steps and what they require, in the order of computing.
    ///
    /// In a domain with a step of its own, `all` is that and `bytes`, and selectors use the former by default.
    pub fn feature_schema(&self, wanted: &[impl AsRef<str>]) -> Result<FeatureSchema, Error> {
        let names = wanted.iter().flat_map(|name| match name.as_ref().trim() {
            "all" if providing(self.name()).is_some() => vec![self.name(), "bytes"],
            name => vec![name],
        });
        let (own, common): (Vec<_>, Vec<_>) = names.unique().partition(|name| providing(name).is_some());
        let mut schema = feature_schema(&common)?;
        if !own.is_empty() {
            schema.steps.iter_mut().for_each(|step| step.default = needs_formula(&step.name));
        }
        for definition in own.into_iter().filter_map(providing) {
            let start = schema.features.len();
            let names = definition.features.into_iter().flat_map(|of_empty| of_empty());
            schema.features.extend(names.map(|(name, _)| Feature::numeric(name)));
            schema.steps.push(FeatureStep {
                name: definition.name.into(),
                provides: (start..schema.features.len()).collect(),
                requires: Vec::new(),
                default: true,
            });
        }
        Ok(schema)
    }
}
