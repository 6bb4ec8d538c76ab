//! The online learner: its history, and when it learns from that anew.

use std::sync::Arc;

use itertools::Itertools;
use ndarray::ArrayView1;
use solvefolio_learn::derive_seed;
use solvefolio_scenario::{Distrust, FeatureSchema, Objective};

use super::experience::{Attempt, Experience};
use super::knowledge::Knowledge;
use super::settings::OnlineSettings;
use crate::shape::Shape;
use crate::{Error, Model};

/// A feature step is given up once it has cost more than this share of the cutoff on average.
const COSTLIEST_STEP: f64 = 0.03;
/// Without a half-life, little is forgotten within about this many instances of the start.
const YOUTH: f32 = 500.0;

/// A policy that improves with each [`Online::update`].
pub struct Online {
    pub(super) algorithms: Vec<String>,
    pub(super) schema: Arc<FeatureSchema>,
    pub(super) objective: Objective,
    pub(super) settings: OnlineSettings,
    pub(super) seed: u64,
    /// The feature steps that it pays for.
    pub(super) steps: Vec<usize>,
    pub(super) history: Vec<Experience>,
    /// How many of the first experiences come from a model, and have no order.
    pub(super) inherited: usize,
    pub(super) distrust: Distrust,
    pub(super) knowledge: Knowledge,
    /// How long the history was when `knowledge` was fitted.
    pub(super) fitted: usize,
}

impl Online {
    /// A learner that knows nothing yet. It starts with the default steps of `schema`.
    pub fn new(
        algorithms: Vec<String>,
        schema: Arc<FeatureSchema>,
        objective: Objective,
        settings: OnlineSettings,
        seed: u64,
    ) -> Result<Self, Error> {
        if objective.cutoff().is_none() || algorithms.is_empty() {
            return Err(Error::NotApplicable { selector: "online", needs: "runtimes" });
        }
        if settings.half_life.is_some_and(|instances| instances.is_nan() || instances < 1.0) {
            return Err(Error::Setting("the half-life must be at least one instance".into()));
        }
        let mut online = Self {
            steps: if settings.featureless { Vec::new() } else { schema.default_steps() },
            algorithms,
            schema,
            objective,
            settings,
            seed,
            history: Vec::new(),
            inherited: 0,
            distrust: Distrust::new(),
            knowledge: Knowledge::default(),
            fitted: 0,
        };
        online.refit()?;
        Ok(online)
    }

    /// A learner that starts from the runs that `model` was trained on.
    pub fn from_model(model: &Model, settings: OnlineSettings, seed: u64) -> Result<Self, Error> {
        Self::from_model_without(model, |_, _| false, settings, seed)
    }

    /// The same, without the training instances that `is_ahead` recognises by their name and features. A replay must
    /// not know the runs of the instances that it is yet to be scored on.
    pub fn from_model_without(
        model: &Model,
        is_ahead: impl Fn(&str, ArrayView1<f64>) -> bool,
        settings: OnlineSettings,
        seed: u64,
    ) -> Result<Self, Error> {
        let mut online =
            Self::new(model.algorithms.clone(), model.schema.clone(), model.objective, settings, seed)?;
        let (precedents, kept) = model.precedents()?;
        let cutoff = online.cutoff();
        for precedent in precedents.into_iter().filter(|own| !is_ahead(&own.name, own.features[..].into())) {
            let attempts = kept.iter().zip(precedent.runtimes).map(|(&algorithm, runtime)| Attempt {
                algorithm,
                seconds: runtime.unwrap_or(cutoff).max(0.0),
                solved: runtime.is_some(),
            });
            let costs = vec![0.0; model.schema.steps.len()];
            online.history.push(Experience {
                features: precedent.features,
                costs,
                attempts: attempts.collect(),
            });
        }
        online.inherited = online.history.len();
        online.distrust = model.distrust().clone();
        if !online.settings.featureless && !model.steps().is_empty() {
            online.steps = model.steps();
        }
        online.refit()?;
        Ok(online)
    }

    /// The algorithms that its plans index.
    pub fn algorithms(&self) -> &[String] {
        &self.algorithms
    }

    /// The features and steps that it indexes.
    pub fn schema(&self) -> &Arc<FeatureSchema> {
        &self.schema
    }

    /// What it learns to lower.
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// The feature steps that its plans ask for.
    pub fn steps(&self) -> &[usize] {
        &self.steps
    }

    /// How many instances it has learned from, not counting those of a model.
    pub fn instances_seen(&self) -> usize {
        self.history.len() - self.inherited
    }

    /// How many of a model's training instances it started from.
    pub fn instances_inherited(&self) -> usize {
        self.inherited
    }

    /// How many instances `algorithm` has solved, those of a model included.
    pub fn successes(&self, algorithm: usize) -> usize {
        let attempts = self.history.iter().flat_map(|seen| &seen.attempts);
        attempts.filter(|attempt| attempt.solved && attempt.algorithm == algorithm).count()
    }

    /// For each algorithm, the kinds of answer that it was caught giving wrongly. Only live play reads them.
    pub fn distrust(&self) -> &Distrust {
        &self.distrust
    }

    /// The same, to add to.
    pub fn distrust_mut(&mut self) -> &mut Distrust {
        &mut self.distrust
    }

    /// The index of the algorithm `name`, which joins as an unknown quantity if it is new.
    pub fn add_algorithm(&mut self, name: &str) -> usize {
        self.algorithms.iter().position(|known| known == name).unwrap_or_else(|| {
            self.algorithms.push(name.into());
            self.knowledge.add_algorithm();
            self.algorithms.len() - 1
        })
    }

    /// Learns from one more instance.
    pub fn update(&mut self, mut experience: Experience) -> Result<(), Error> {
        if !self.can_have_had(&experience) {
            return Err(Error::Setting(
                "the experience is not of this learner's features and algorithms".into(),
            ));
        }
        // Of several runs of an algorithm, the one that solved or else the longest says all.
        experience.attempts.sort_by(|a, b| b.solved.cmp(&a.solved).then(b.seconds.total_cmp(&a.seconds)));
        experience.attempts = experience.attempts.into_iter().unique_by(|run| run.algorithm).collect();
        self.history.push(experience);
        // Refitting at every 5% of growth keeps the mean cost of an update from growing with the stream.
        let patience = self.settings.half_life.map_or(usize::MAX, |instances| instances as usize / 2);
        if self.history.len() > self.fitted + (self.fitted / 20).min(patience) {
            self.refit()?;
        }
        Ok(())
    }

    pub(super) fn can_have_had(&self, Experience { features, costs, attempts }: &Experience) -> bool {
        (features.len(), costs.len()) == (self.schema.features.len(), self.schema.steps.len())
            && attempts.iter().all(|run| run.algorithm < self.algorithms.len() && run.seconds >= 0.0)
    }

    pub(super) fn shape(&self) -> Shape<'_> {
        Shape { algorithms: self.algorithms.len(), schema: &self.schema, objective: self.objective }
    }

    pub(super) fn cutoff(&self) -> f64 {
        self.objective.cutoff().unwrap_or(1.0)
    }

    /// How much the experience in `row` still counts.
    fn freshness(&self, row: usize) -> f32 {
        let then = (row + 1).max(self.inherited) as f32;
        let now = self.history.len() as f32;
        match self.settings.half_life {
            Some(half_life) => libm::exp2f((then - now) / half_life as f32).max(1e-9),
            // A model's complete runs are worth many partial ones, so they fade slowly.
            None if row < self.inherited => ((then + YOUTH) / (now + YOUTH)).sqrt(),
            None => ((then + YOUTH) / (now + YOUTH)).powi(2),
        }
    }

    pub(super) fn refit(&mut self) -> Result<(), Error> {
        let own = &self.history[self.inherited..];
        let cutoff = self.cutoff();
        // The first few instances must not decide that alone.
        let mean_cost = |step: usize| {
            own.iter().map(|seen| seen.costs[step].min(cutoff)).sum::<f64>() / own.len().max(20) as f64
        };
        self.steps.retain(|&step| {
            let needed = self.schema.with_requirements(&[step]);
            needed.into_iter().all(|step| mean_cost(step) <= COSTLIEST_STEP * cutoff)
        });
        self.fitted = self.history.len();
        let freshness = (0..self.fitted).map(|row| self.freshness(row)).collect();
        let seed = derive_seed(!self.seed, self.fitted);
        self.knowledge = Knowledge::fit(&self.history, freshness, self.shape(), &self.steps, seed)?;
        Ok(())
    }
}
