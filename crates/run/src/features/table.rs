//! Laying out measured steps as a scenario's feature table.

use itertools::Itertools;
use solvefolio_scenario::names::Interner;
use solvefolio_scenario::{Feature, FeatureRecord, FeatureSchema, FeatureStep, FeatureTable, Status};

use super::{COMMAND_STEP, Measured, Measurer};
use crate::{Error, Instance, Limits, Portfolio};

impl Portfolio {
    /// Its features and steps. Those of a feature command are learned by running it on `instance`.
    pub fn feature_schema(&self, instance: &Instance, limits: Limits) -> Result<FeatureSchema, Error> {
        let printed =
            self.features.template().map(|_| Measurer::of(self, instance)?.command(instance, limits, None));
        Ok(self.feature_table(&[printed.into_iter().try_collect()?])?.schema)
    }

    /// The table of what [`measure_features`](Self::measure_features) gave for each instance.
    pub fn feature_table(&self, instances: &[Vec<Measured>]) -> Result<FeatureTable, Error> {
        let mut schema = self.features.builtin(&self.domain)?;
        if !self.features.command.is_empty() {
            add_command_step(&mut schema, instances)?;
        }
        schema.extractor = self.features.extractor(&schema);
        let columns: Interner = schema.features.iter().map(|feature| &feature.name).collect();
        let record = |(subject, measured): (usize, &Vec<Measured>)| {
            let mut values = vec![f64::NAN; schema.features.len()];
            for (name, value) in measured.iter().flat_map(|step| &step.values) {
                if let (Some(column), Some(value)) = (columns.get(name), value) {
                    values[column] = *value;
                }
            }
            let steps = schema.steps.iter().map(|step| measured.iter().find(|other| other.step == step.name));
            let (statuses, costs) = steps
                .map(|step| step.map_or((Status::Unknown, f64::NAN), |step| (step.status, step.seconds)))
                .unzip();
            FeatureRecord { subject, repetition: 1, values, statuses, costs }
        };
        let records = instances.iter().enumerate().map(record).collect();
        Ok(FeatureTable { schema, records })
    }
}

/// A command's features are known only from what it printed.
fn add_command_step(schema: &mut FeatureSchema, instances: &[Vec<Measured>]) -> Result<(), Error> {
    let runs = || instances.iter().flatten().filter(|measured| measured.step == COMMAND_STEP);
    let names = runs().flat_map(|run| &run.values).map(|(name, _)| name).unique().collect_vec();
    if names.is_empty() {
        let cause = runs().next().map_or("it was not run", |run| &run.remark);
        return Err(Error::Unusable(format!("the feature command failed on every instance: {cause}")));
    }
    if let Some(taken) = schema.features.iter().find(|feature| names.contains(&&feature.name)) {
        return Err(Error::Unusable(format!(
            "the feature command prints '{}', as a built-in step does",
            taken.name
        )));
    }
    let provides = (schema.features.len()..).take(names.len()).collect();
    schema.features.extend(names.into_iter().map(Feature::numeric));
    schema.steps.push(FeatureStep {
        name: COMMAND_STEP.into(),
        provides,
        requires: Vec::new(),
        default: true,
    });
    Ok(())
}
