//! A per-instance model with all that it needs to choose for a new instance.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use solvefolio_learn::search::Configuration;
use solvefolio_run::{Domain, Measured, Portfolio};
use solvefolio_scenario::{FeatureSchema, Instances};

use crate::{Error, PerInstance, Program, SpaceFile};

/// The features of `files`, one row each and in their order, with at most about `limit` seconds for each step.
pub fn measure_features(setting: &Portfolio, files: &[PathBuf], limit: f64) -> Result<Instances, Error> {
    tabulate(setting, &measure_each(setting, files, limit)?)
}

fn measure_each(setting: &Portfolio, files: &[PathBuf], limit: f64) -> Result<Vec<Vec<Measured>>, Error> {
    Ok(files.par_iter().map(|file| setting.measure_features(file, Some(limit))).collect::<Result<_, _>>()?)
}

fn tabulate(setting: &Portfolio, measured: &[Vec<Measured>]) -> Result<Instances, Error> {
    // Rows are laid out in the order of their names.
    let names = (0..measured.len()).map(|row| format!("{row:020}")).collect_vec();
    Ok(Instances::new(&names, &setting.feature_table(measured)?))
}

/// Chooses a program's arguments for instance files. It holds no command.
#[derive(Clone, Debug)]
pub struct Suggester {
    pub(crate) parameters: SpaceFile,
    /// Only its kind matters, and not how results are read.
    pub(crate) domain: Domain,
    /// The feature steps that are no command of the user's.
    pub(crate) builtin_steps: Vec<String>,
    pub(crate) feature_limit: f64,
    pub(crate) schema: Arc<FeatureSchema>,
    pub(crate) model: PerInstance,
}

impl Suggester {
    /// Wraps a `model` that was learned for `program` on these `features`.
    pub fn new(program: &Program, features: &Instances, model: PerInstance) -> Self {
        let steps = features.schema.steps.iter().map(|step| step.name.clone());
        Self {
            parameters: program.parameters.clone(),
            domain: program.setting.domain.clone(),
            builtin_steps: steps.filter(|step| step != "command").collect(),
            feature_limit: program.cutoff,
            schema: features.schema.clone(),
            model,
        }
    }

    /// The space that it chooses from, and how choices are spelled.
    pub fn parameters(&self) -> &SpaceFile {
        &self.parameters
    }

    /// The features that it chooses by.
    pub fn schema(&self) -> &Arc<FeatureSchema> {
        &self.schema
    }

    /// The kind of instance that it was trained on, without any feature command.
    pub fn plain_setting(&self) -> Portfolio {
        Portfolio { domain: self.domain.clone(), ..Portfolio::default() }
    }

    /// Computes the features that the model needs. A feature command, if it needs one, comes from `setting`,
    /// and `warn` is told of features that it did not print.
    pub fn measure(
        &self,
        setting: &Portfolio,
        files: &[PathBuf],
        warn: &dyn Fn(&str),
    ) -> Result<Instances, Error> {
        let mut setting = setting.clone();
        setting.features.steps = Some(self.builtin_steps.clone());
        if self.builtin_steps.len() == self.schema.steps.len() {
            setting.features.command.clear();
        } else {
            let hint = "the model's features come from a command; give its portfolio file with --portfolio";
            Error::unless(!setting.features.command.is_empty(), || hint.into())?;
        }
        let measured = measure_each(&setting, files, self.feature_limit)?;
        let printed = self.schema.steps.iter().filter(|step| !self.builtin_steps.contains(&step.name));
        let wanted =
            printed.flat_map(|step| &step.provides).map(|&feature| &self.schema.features[feature].name);
        for warning in measured.iter().flatten().filter_map(|step| step.unprinted(wanted.clone())).unique() {
            warn(&format!("warning: {warning}"));
        }
        Ok(tabulate(&setting, &measured)?.conform(&self.schema, &[])?)
    }

    /// The configuration for one `row` of what [`measure`](Self::measure) gave.
    pub fn suggest(&self, features: &Instances, row: usize, seed: u64) -> Configuration {
        self.model.choose(&self.parameters.space, features.values.row(row), seed)
    }
}
