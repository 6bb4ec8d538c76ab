//! A trained selector, with all that is needed to apply and store it.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use solvefolio_learn::stored::StoredForm;
use solvefolio_scenario::stored::Envelope;
use solvefolio_scenario::{
    Dataset, Decision, Distrust, FeatureSchema, Instances, Objective, Observation, Plan, Policy, Resources,
    Step,
};

use crate::method::Precedent;
use crate::pipeline::Pipeline;
use crate::shape::Shape;
use crate::stored::{ModelV1, ModelV2};
use crate::{BuiltinSelector, Config, Error, Explanation, Selector};

const ENVELOPE: Envelope = Envelope { kind: "model", signature: b"solvefolio model\n", version: 3 };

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
    /// The version of the file that it was read from, or else of those that are written.
    pub version: u32,
    distrust: Distrust,
    pipeline: Pipeline,
}

impl Model {
    /// The largest model file that is read, in bytes.
    pub const SIZE_LIMIT: u64 = 8 << 30;

    /// Trains on all of `data`.
    pub fn train(data: &Dataset, config: &Config, seed: u64) -> Result<Self, Error> {
        let checked = config.narrow()?;
        Ok(Self {
            scenario: data.name.clone(),
            algorithms: data.algorithms.clone(),
            schema: data.instances.schema.clone(),
            objective: data.objective,
            config: Config::clone(&checked),
            version: ENVELOPE.version,
            distrust: data.distrust.clone(),
            pipeline: checked.train(data, None, seed)?,
        })
    }

    /// For each algorithm, the kinds of answer that it got wrong in training.
    pub fn distrust(&self) -> &Distrust {
        &self.distrust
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

    /// How far `features`, in the columns of [`Model::schema`], lie outside those of training. Zero where they do
    /// not, and for a selector that cannot say.
    pub fn strangeness(&self, features: &[f64]) -> f64 {
        self.pipeline.selector.strangeness(features)
    }

    /// A sample of the instances that it was trained on, and the algorithms whose runtimes they have.
    pub(crate) fn precedents(&self) -> Result<(Vec<Precedent>, &[usize]), Error> {
        let precedents = self.pipeline.selector.precedents();
        Ok((precedents.ok_or_else(|| self.needs_default("seed online learning"))?, &self.pipeline.kept))
    }

    fn needs_default(&self, purpose: &str) -> Error {
        Error::Setting(format!("a '{}' model cannot {purpose}; train a 'default' one", self.config.selector))
    }

    /// The content of a model file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let model = ModelV1 {
            scenario: &self.scenario,
            algorithms: Cow::Borrowed(&self.algorithms),
            schema: (&*self.schema).into(),
            objective: self.objective.into(),
            config: &self.config.to_toml(),
            kept: Cow::Borrowed(&self.pipeline.kept),
            presolver: StoredForm::of(&self.pipeline.presolver),
            selector: &self.pipeline.selector.to_bytes().map_err(|_| Error::NotStorable)?,
        };
        Ok(ENVELOPE.seal(&ModelV2 { distrust: self.distrust.clone(), model })?)
    }

    /// Reads the content of a model file of this or any earlier version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let content = ENVELOPE.open(bytes)?;
        let ModelV2 { distrust, model: stored } = match content.version {
            1 => content.decode::<ModelV1>()?.into(),
            _ => content.decode()?,
        };
        let config = Config::from_toml(stored.config)?;
        let algorithms = stored.algorithms.into_owned();
        let schema: Arc<FeatureSchema> = Arc::new(stored.schema.into());
        let objective = stored.objective.into();
        let kept = stored.kept.into_owned();
        let presolver = stored.presolver.restore();

        let shape = Shape { algorithms: kept.len(), schema: &schema, objective };
        let is_subset =
            kept.is_sorted_by(|a, b| a < b) && kept.iter().all(|&algorithm| algorithm < algorithms.len());
        if !(shape.is_sound() && is_subset && shape.is_schedule(&presolver)) {
            return Err(ENVELOPE.damaged().into());
        }
        let load = BuiltinSelector::named(&config.selector)?.load;
        let selector = load(content.part(stored.selector), shape).ok_or(ENVELOPE.damaged())?;
        let pipeline = Pipeline { kept, presolver, selector };
        Ok(Self {
            scenario: stored.scenario.into(),
            algorithms,
            schema,
            objective,
            config,
            version: content.version,
            distrust,
            pipeline,
        })
    }
}

impl Policy for Model {
    fn decide(&self, seen: &Observation) -> Decision {
        self.pipeline.decide(seen)
    }
}
