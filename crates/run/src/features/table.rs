//! Laying out measured steps as a scenario's feature table.

use itertools::Itertools;
use solvefolio_scenario::names::{Interner, listed};
use solvefolio_scenario::{Feature, FeatureRecord, FeatureSchema, FeatureStep, FeatureTable, Status};

use super::{COMMAND_STEP, Features, Measured, Measurer};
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
        let mut rows = self.feature_rows()?;
        instances.iter().try_for_each(|measured| rows.push(measured))?;
        rows.finish()
    }

    /// A table to which instances are added one by one.
    pub fn feature_rows(&self) -> Result<FeatureRows<'_>, Error> {
        let mut schema = self.features.builtin(&self.domain)?;
        let columns = schema.features.iter().map(|feature| &feature.name).collect();
        if !self.features.command.is_empty() {
            let name = COMMAND_STEP.into();
            schema.steps.push(FeatureStep {
                name,
                provides: Vec::new(),
                requires: Vec::new(),
                default: true,
            });
        }
        Ok(FeatureRows {
            features: &self.features,
            schema,
            columns,
            records: Vec::new(),
            commands: Vec::new(),
        })
    }
}

/// A feature table that is being filled. A command's features are known only from what it prints.
#[derive(Debug)]
pub struct FeatureRows<'a> {
    features: &'a Features,
    /// Without the command's features, so far.
    schema: FeatureSchema,
    /// With them.
    columns: Interner,
    records: Vec<FeatureRecord>,
    /// Each run of the command, with its row.
    commands: Vec<(usize, Measured)>,
}

impl FeatureRows<'_> {
    /// Adds the next instance.
    pub fn push(&mut self, measured: &[Measured]) -> Result<(), Error> {
        let subject = self.records.len();
        if let Some(command) = measured.iter().find(|step| step.step == COMMAND_STEP) {
            for (name, _) in &command.values {
                if self.columns.intern(name) < self.schema.features.len() {
                    return Err(Error::Unusable(format!(
                        "the feature command prints '{name}', as a built-in step does"
                    )));
                }
            }
            self.commands.push((subject, command.clone()));
        }
        let mut values = vec![f64::NAN; self.columns.names().len()];
        for (name, value) in measured.iter().flat_map(|step| &step.values) {
            if let (Some(column), Some(value)) = (self.columns.get(name), value) {
                values[column] = *value;
            }
        }
        let steps =
            self.schema.steps.iter().map(|step| measured.iter().find(|other| other.step == step.name));
        let (statuses, costs) = steps
            .map(|step| step.map_or((Status::Unknown, f64::NAN), |step| (step.status, step.seconds)))
            .unzip();
        self.records.push(FeatureRecord { subject, repetition: 1, values, statuses, costs });
        Ok(())
    }

    /// Where the feature command failed, and where it left out names that it prints elsewhere. The rows have `names`.
    pub fn warnings(&self, names: &[String]) -> Vec<String> {
        let faults = self.commands.iter().filter_map(|(row, run)| match run.status {
            Status::Ok => Some((true, (&names[*row], run.unprinted(self.printed())?))),
            _ => Some((false, (&names[*row], format!("the feature command failed: {}", run.remark)))),
        });
        let by_kind = faults.into_group_map().into_iter().sorted();
        let warning = |faults: Vec<(&String, String)>| {
            format!("on {}, {}", listed(&faults.iter().map(|(name, _)| name).collect_vec()), faults[0].1)
        };
        by_kind.map(|(_, faults)| warning(faults)).collect()
    }

    /// The whole table.
    pub fn finish(mut self) -> Result<FeatureTable, Error> {
        if !self.features.command.is_empty() {
            let printed = self.printed().iter().map(Feature::numeric).collect_vec();
            if printed.is_empty() {
                let cause = self.commands.first().map_or("it was not run", |(_, run)| &run.remark);
                return Err(Error::Unusable(format!(
                    "the feature command failed on every instance: {cause}"
                )));
            }
            let step = self.schema.steps.last_mut().expect("the command has a step");
            step.provides = (self.schema.features.len()..).take(printed.len()).collect();
            self.schema.features.extend(printed);
        }
        self.schema.extractor = self.features.extractor(&self.schema);
        for record in &mut self.records {
            record.values.resize(self.schema.features.len(), f64::NAN);
        }
        Ok(FeatureTable { schema: self.schema, records: self.records })
    }

    fn printed(&self) -> &[String] {
        &self.columns.names()[self.schema.features.len()..]
    }
}
