//! Matching the features that a model wants with the extractors at hand.

use std::borrow::Cow;

use solvefolio_scenario::FeatureSchema;
use solvefolio_scenario::names::{Interner, listed};

use crate::features::COMMAND_STEP;
use crate::{Error, Portfolio};

/// Where the values of one of a model's steps come from.
#[derive(Clone, Debug, PartialEq)]
pub enum StepSource {
    /// These steps of [`Supply::builtin`], in order.
    Builtin(Vec<usize>),
    /// The portfolio's feature command.
    Command,
}

#[derive(Clone, Debug)]
pub struct Supply<'a> {
    pub builtin: Cow<'a, FeatureSchema>,
    /// One per step of the model.
    pub sources: Vec<StepSource>,
}

impl<'a> Supply<'a> {
    /// Refuses a model that was trained on another extractor's values, unless the user has `vouched` for them.
    pub fn new(
        portfolio: &Portfolio,
        schema: &'a FeatureSchema,
        needed: &[usize],
        vouched: bool,
    ) -> Result<Self, Error> {
        let own = portfolio.features.extractor(schema);
        if needed.is_empty() || (own.is_some() && own == schema.extractor) {
            let source = |(step, name)| {
                if name == COMMAND_STEP { StepSource::Command } else { StepSource::Builtin(vec![step]) }
            };
            let sources =
                schema.steps.iter().map(|step| step.name.as_str()).enumerate().map(source).collect();
            return Ok(Self { builtin: Cow::Borrowed(schema), sources });
        }
        let Some(own) = own else {
            return Err(Error::Unusable(
                "the model needs a feature command; give the portfolio that has it".into(),
            ));
        };
        if !vouched {
            let theirs =
                schema.extractor.as_ref().map_or("an unnamed extractor".into(), |name| format!("'{name}'"));
            let ours = if portfolio.features.command.is_empty() {
                format!("'{own}'")
            } else {
                "this portfolio".into()
            };
            return Err(Error::Unusable(format!(
                "the model was trained on the features of {theirs}, not on those of {ours}; train on data \
                 from `collect`, or pass --same-features if you know that they are the same"
            )));
        }
        Self::by_name(portfolio, schema, needed)
    }

    fn by_name(portfolio: &Portfolio, schema: &FeatureSchema, needed: &[usize]) -> Result<Self, Error> {
        let builtin = portfolio.domain.feature_schema(&["all"])?;
        let known: Interner = builtin.features.iter().map(|feature| &feature.name).collect();
        let mut sources = vec![StepSource::Builtin(Vec::new()); schema.steps.len()];
        for &index in needed {
            let step = &schema.steps[index];
            let names = || step.provides.iter().map(|&feature| &schema.features[feature].name);
            let unknown: Vec<_> = names().filter(|name| known.get(name).is_none()).collect();
            let ours = builtin.steps.iter().any(|own| own.name == step.name) && unknown.is_empty();
            if !portfolio.features.command.is_empty() && !ours {
                sources[index] = StepSource::Command;
            } else if unknown.is_empty() {
                let wanted: Vec<_> = names().filter_map(|name| known.get(name)).collect();
                let provides =
                    |&own: &usize| builtin.steps[own].provides.iter().any(|feature| wanted.contains(feature));
                let steps: Vec<_> = (0..builtin.steps.len()).filter(provides).collect();
                sources[index] = StepSource::Builtin(builtin.with_requirements(&steps));
            } else {
                return Err(Error::Unusable(format!(
                    "no built-in step computes the features {}",
                    listed(&unknown)
                )));
            }
        }
        Ok(Self { builtin: Cow::Owned(builtin), sources })
    }
}
