//! A per-instance model with all that it needs to choose for a new instance, and its file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use solvefolio_learn::search::Configuration;
use solvefolio_run::{Domain, Portfolio, Success};
use solvefolio_scenario::stored::Format;
use solvefolio_scenario::{FeatureSchema, Instances, Problem, files};

use crate::{Error, PerInstance, Program, SpaceFile};

const FORMAT: Format =
    Format { kind: "configuration model", signature: b"solvefolio configurations\n", version: 1 };
const SIZE_LIMIT: u64 = 2 << 30;

/// The features of `files`, one row each and in their order, with at most about `limit` seconds for each step.
pub fn measure_features(
    setting: &Portfolio,
    files: &[PathBuf],
    limit: Option<f64>,
) -> Result<Instances, Error> {
    let measured: Vec<_> =
        files.par_iter().map(|file| setting.measure_features(file, limit)).collect::<Result<_, _>>()?;
    // Rows are laid out in the order of their names.
    let names = (0..files.len()).map(|row| format!("{row:020}")).collect_vec();
    Ok(Instances::new(&names, &setting.feature_table(&measured)?))
}

/// Chooses a program's arguments for instance files. It holds no command.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suggester {
    parameters: SpaceFile,
    is_sat: bool,
    /// The feature steps that are no command of the user's.
    builtin_steps: Vec<String>,
    feature_limit: f64,
    schema: Arc<FeatureSchema>,
    model: PerInstance,
}

impl Suggester {
    /// Wraps a `model` that was learned for `program` on these `features`.
    pub fn new(program: &Program, features: &Instances, model: PerInstance) -> Self {
        let steps = features.schema.steps.iter().map(|step| step.name.clone());
        Self {
            parameters: program.parameters.clone(),
            is_sat: program.setting.domain == Domain::Sat,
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
        let domain = if self.is_sat { Domain::Sat } else { Domain::Generic(Success::default()) };
        Portfolio { domain, ..Portfolio::default() }
    }

    /// Computes the features that the model needs. A feature command, if it needs one, comes from `setting`.
    pub fn measure(&self, setting: &Portfolio, files: &[PathBuf]) -> Result<Instances, Error> {
        let mut setting = setting.clone();
        setting.features.steps = Some(self.builtin_steps.clone());
        if self.builtin_steps.len() == self.schema.steps.len() {
            setting.features.command.clear();
        } else {
            let hint = "the model's features come from a command; give its portfolio file with --portfolio";
            Error::unless(!setting.features.command.is_empty(), || hint.into())?;
        }
        Ok(measure_features(&setting, files, Some(self.feature_limit))?.conform(&self.schema, &[])?)
    }

    /// The configuration for one `row` of what [`measure`](Self::measure) gave.
    pub fn suggest(&self, features: &Instances, row: usize, seed: u64) -> Configuration {
        self.model.choose(&self.parameters.space, features.values.row(row), seed)
    }

    /// Writes the model file.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let bytes = FORMAT.seal(self)?;
        Ok(files::write_atomically(path, |out| out.write_all(&bytes))?)
    }

    /// Reads a model file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let sound = |own: Self| {
            let fits = own.schema.is_sound()
                && own.feature_limit > 0.0
                && own.model.fits(&own.parameters.space, own.schema.features.len());
            if fits { Ok(own) } else { Err(FORMAT.damaged()) }
        };
        let opened = FORMAT.open(&files::read_bytes(path, SIZE_LIMIT)?).and_then(sound);
        opened.map_err(|error| Error::File(Problem::new(path, None, error.to_string()).into()))
    }
}
