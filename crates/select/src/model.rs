//! A trained selector, with all that is needed to apply and store it.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::stored::Format;
use solvefolio_scenario::{
    Dataset, Decision, FeatureSchema, Instances, Objective, Observation, Plan, Policy, Resources, Schedule,
    Step,
};

use crate::online::{Experience, Likeness};
use crate::pipeline::Pipeline;
use crate::shape::Shape;
use crate::{Config, Entry, Error, Explanation, Selector};

const FORMAT: Format = Format { kind: "model", signature: b"solvefolio model\n", version: 1 };

/// A built-in selector, trained. It holds the names of algorithms, never commands.
pub struct Model {
    /// The name of the scenario that it was trained on.
    pub scenario: String,
    /// The algorithms that its plans index.
    pub algorithms: Vec<String>,
    /// The features and steps that it indexes.
    pub schema: Arc<FeatureSchema>,
    /// What it was trained to lower.
    pub objective: Objective,
    /// How it was trained.
    pub config: Config,
    pipeline: Pipeline,
}

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    scenario: &'a str,
    algorithms: Vec<String>,
    schema: Arc<FeatureSchema>,
    objective: Objective,
    /// As TOML, so that later releases can add settings.
    config: &'a str,
    kept: Vec<usize>,
    presolver: Schedule,
    /// In the selector's own encoding.
    #[serde(serialize_with = "as_bytes")]
    selector: &'a [u8],
}

/// The same encoding as that of a sequence, in one copy and not byte by byte.
fn as_bytes<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl Model {
    /// The largest model file that is read, in bytes.
    pub const SIZE_LIMIT: u64 = 8 << 30;

    /// Trains on all of `data`.
    pub fn train(data: &Dataset, config: &Config, seed: u64) -> Result<Self, Error> {
        Ok(Self {
            scenario: data.name.clone(),
            algorithms: data.algorithms.clone(),
            schema: data.instances.schema.clone(),
            objective: data.objective,
            config: config.clone(),
            pipeline: Pipeline::fit(data, config, None, seed)?,
        })
    }

    /// The feature steps that its plans may ask for, each after those that it requires.
    pub fn steps(&self) -> Vec<usize> {
        self.schema.with_requirements(&self.pipeline.selector.steps())
    }

    /// The cutoff and cores that it was trained for, with every algorithm available.
    pub fn resources(&self) -> Resources {
        Resources::new(self.algorithms.len(), self.objective.cutoff(), self.config.cores())
    }

    /// `instances` in the model's own columns, matched by name. Fails if a feature that it needs is missing.
    pub fn conform(&self, instances: &Instances) -> Result<Instances, Error> {
        Ok(instances.conform(&self.schema, &self.steps())?)
    }

    fn conformed<'a>(&self, instances: &'a Instances) -> Result<Cow<'a, Instances>, Error> {
        if instances.schema == self.schema {
            Ok(Cow::Borrowed(instances))
        } else {
            self.conform(instances).map(Cow::Owned)
        }
    }

    /// A plan for each instance. Steps in the plans index [`Model::schema`].
    pub fn plan(&self, instances: &Instances, resources: &Resources) -> Result<Vec<Plan>, Error> {
        let instances = self.conformed(instances)?;
        Ok((0..instances.len())
            .into_par_iter()
            .map(|row| instances.plan(row, self, resources.clone()))
            .collect())
    }

    /// What speaks for each of the `plans` of `instances`.
    pub fn explain(&self, instances: &Instances, plans: &[Plan]) -> Result<Vec<Explanation>, Error> {
        let (instances, kept) = (self.conformed(instances)?, &self.pipeline.kept);
        let explain = |(row, plan): (usize, &Plan)| {
            let mut plan = plan.clone();
            for step in plan.cores.iter_mut().flatten() {
                if let Step::Run(slot) = step {
                    slot.algorithm = kept.binary_search(&slot.algorithm).ok()?;
                }
            }
            self.pipeline.selector.explain(&instances.values.row(row).to_vec(), &plan)
        };
        plans
            .par_iter()
            .enumerate()
            .map(explain)
            .collect::<Option<_>>()
            .ok_or_else(|| self.needs_default("explain its plans"))
    }

    /// The runs that it was trained on, for an online learner to start from.
    pub(crate) fn experiences(&self) -> Result<(Vec<Experience>, Likeness), Error> {
        let (mut experiences, likeness) =
            self.pipeline.selector.experiences().ok_or_else(|| self.needs_default("seed online learning"))?;
        let attempts = experiences.iter_mut().flat_map(|experience| &mut experience.attempts);
        attempts.for_each(|attempt| attempt.algorithm = self.pipeline.kept[attempt.algorithm]);
        Ok((experiences, likeness))
    }

    fn needs_default(&self, purpose: &str) -> Error {
        Error::Setting(format!("a '{}' model cannot {purpose}; train a 'default' one", self.config.selector))
    }

    /// The content of a model file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.seal(&Stored {
            scenario: &self.scenario,
            algorithms: self.algorithms.clone(),
            schema: self.schema.clone(),
            objective: self.objective,
            config: &self.config.to_toml(),
            kept: self.pipeline.kept.clone(),
            presolver: self.pipeline.presolver.clone(),
            selector: &self.pipeline.selector.to_bytes().map_err(|_| Error::NotStorable)?,
        })?)
    }

    /// Reads the content of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let Stored { scenario, algorithms, schema, objective, config, kept, presolver, selector } =
            FORMAT.open(bytes)?;
        let config = Config::from_toml(config)?;
        let shape = Shape { algorithms: kept.len(), schema: &schema, objective };
        let is_subset =
            kept.is_sorted_by(|a, b| a < b) && kept.iter().all(|&algorithm| algorithm < algorithms.len());
        let load = Entry::named(&config.selector)?.load;
        let is_sound = shape.is_sound() && is_subset && shape.is_schedule(&presolver);
        let selector = is_sound.then(|| load(selector, shape)).flatten().ok_or(FORMAT.damaged())?;
        let pipeline = Pipeline { kept, presolver, selector };
        Ok(Self { scenario: scenario.into(), algorithms, schema, objective, config, pipeline })
    }
}

impl Policy for Model {
    fn decide(&self, seen: &Observation) -> Decision {
        self.pipeline.decide(seen)
    }
}
