//! The online learner: its history, what it fits to that, and its stored state.

use std::sync::Arc;

use itertools::Itertools;
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use solvefolio_learn::{Encoder, ForestSettings, Inputs, NeighbourForest, Sampling, Splits, derive_seed};
use solvefolio_scenario::stored::Format;
use solvefolio_scenario::{FeatureSchema, Objective};

use super::hazards::Hazards;
use super::{Experience, Likeness, OnlineSettings};
use crate::shape::Shape;
use crate::{Error, Model, similarity};

const FORMAT: Format = Format { kind: "online state", signature: b"solvefolio state\n", version: 1 };
/// A feature step is given up once it has cost more than this share of the cutoff on average.
const DEAREST_STEP: f64 = 0.03;

/// Without a half-life, little is forgotten within about this many instances of the start.
const YOUTH: f64 = 100.0;

/// A policy that improves with each [`Online::update`].
#[derive(Serialize, Deserialize)]
pub struct Online {
    algorithms: Vec<String>,
    schema: Arc<FeatureSchema>,
    pub(super) objective: Objective,
    pub(super) settings: OnlineSettings,
    pub(super) seed: u64,
    /// The feature steps that it pays for.
    pub(super) steps: Vec<usize>,
    pub(super) history: Vec<Experience>,
    /// How many of the first experiences come from a model, and have no order.
    inherited: usize,
    /// The model's own way of finding similar ones among those.
    pub(super) likeness: Option<Likeness>,
    pub(super) hazards: Hazards,
    /// Covers the first `fitted` experiences.
    pub(super) forest: Option<(Encoder, NeighbourForest)>,
    fitted: usize,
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
        let cutoff =
            objective.cutoff().ok_or(Error::NotApplicable { selector: "online", needs: "runtimes" })?;
        if settings.half_life.is_some_and(|instances| instances.is_nan() || instances < 1.0) {
            return Err(Error::Setting("the half-life must be at least one instance".into()));
        }
        Ok(Self {
            steps: if settings.featureless { Vec::new() } else { schema.default_steps() },
            hazards: Hazards::fit(&[], algorithms.len(), cutoff),
            algorithms,
            schema,
            objective,
            settings,
            seed,
            history: Vec::new(),
            inherited: 0,
            likeness: None,
            forest: None,
            fitted: 0,
        })
    }

    /// A learner that starts from the runs that `model` was trained on.
    pub fn from_model(model: &Model, settings: OnlineSettings, seed: u64) -> Result<Self, Error> {
        let mut online =
            Self::new(model.algorithms.clone(), model.schema.clone(), model.objective, settings, seed)?;
        let (history, likeness) = model.experiences()?;
        (online.history, online.likeness) = (history, Some(likeness));
        online.inherited = online.history.len();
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

    /// The index of the algorithm `name`, which joins as an unknown quantity if it is new.
    pub fn add_algorithm(&mut self, name: &str) -> usize {
        self.algorithms.iter().position(|known| known == name).unwrap_or_else(|| {
            self.algorithms.push(name.into());
            self.refit_hazards();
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
        // Refitting at every 5% of growth keeps the amortised cost of an update logarithmic.
        if self.history.len()
            > self.fitted
                + (self.fitted / 20).min(self.settings.half_life.map_or(usize::MAX, |h| h as usize / 2))
        {
            self.refit()?;
        }
        Ok(())
    }

    /// The content of a state file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.seal(self)?)
    }

    /// Reads the content of a state file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Some(FORMAT.open(bytes)?).filter(Self::is_sound).ok_or(FORMAT.damaged())?)
    }

    fn can_have_had(&self, Experience { features, costs, attempts }: &Experience) -> bool {
        (features.len(), costs.len()) == (self.schema.features.len(), self.schema.steps.len())
            && attempts.iter().all(|run| run.algorithm < self.algorithms.len() && run.seconds >= 0.0)
    }

    fn is_sound(&self) -> bool {
        let shape =
            Shape { algorithms: self.algorithms.len(), schema: &self.schema, objective: self.objective };
        let fits_history = |(encoder, forest): &(Encoder, NeighbourForest)| {
            encoder.width_for(self.schema.features.len()).is_some() && forest.rows() == self.fitted
        };
        let fits_inherited =
            |own: &Likeness| own.view.width_for(shape).is_some() && own.similarity.fits(self.inherited);
        shape.is_sound()
            && shape.has_steps(&self.steps)
            && self.settings.half_life.is_none_or(|instances| instances >= 1.0)
            && self.inherited.max(self.fitted) <= self.history.len()
            && self.history.iter().all(|experience| self.can_have_had(experience))
            && self.hazards.fits(shape)
            && self.forest.as_ref().is_none_or(fits_history)
            && self.likeness.as_ref().is_none_or(fits_inherited)
    }

    pub(super) fn cutoff(&self) -> f64 {
        self.objective.cutoff().unwrap_or(1.0)
    }

    /// How much the experience in `row` still counts.
    pub(super) fn freshness(&self, row: usize) -> f64 {
        let (then, now) = ((row + 1).max(self.inherited) as f64, self.history.len() as f64);
        match self.settings.half_life {
            Some(half_life) => libm::exp2((then - now) / half_life).max(1e-9),
            None => ((then + YOUTH) / (now + YOUTH)).powi(2),
        }
    }

    fn refit_hazards(&mut self) {
        let history =
            self.history.iter().enumerate().map(|(row, seen)| (&seen.attempts[..], self.freshness(row)));
        self.hazards = Hazards::fit(&history.collect_vec(), self.algorithms.len(), self.cutoff());
    }

    fn refit(&mut self) -> Result<(), Error> {
        self.refit_hazards();
        self.fitted = self.history.len();
        let (own, cutoff) = (&self.history[self.inherited..], self.cutoff());
        let cost = |step: usize| {
            own.iter().map(|seen| seen.costs[step].min(cutoff)).sum::<f64>() / own.len().max(20) as f64
        };
        let cheap = |&step: &usize| {
            self.schema.with_requirements(&[step]).into_iter().all(|s| cost(s) <= DEAREST_STEP * cutoff)
        };
        self.steps = self.steps.iter().copied().filter(cheap).collect();
        if self.steps.is_empty() {
            self.forest = None;
            return Ok(());
        }

        // Instances are alike if the same algorithms solved them, and they took about as long.
        let (rows, algorithms) = (self.fitted, self.algorithms.len());
        let (mut targets, unchanged) = (Array2::zeros((rows, algorithms + 1)), vec![1.0; algorithms]);
        for (seen, mut targets) in self.history.iter().zip(targets.rows_mut()) {
            let ease = self.hazards.ease(&seen.attempts, &unchanged).mean();
            seen.attempts.iter().for_each(|run| targets[run.algorithm] = f64::from(run.solved));
            targets[algorithms] = libm::log(ease);
        }
        let values = Array2::from_shape_fn((rows, self.schema.features.len()), |(row, f)| {
            self.history[row].features[f]
        });
        let inputs = Inputs::of_columns(values.view(), &self.schema.provided_by(&self.steps))?;
        let (splits, sampling) = (Splits::Random, Sampling::Share(0.7));
        let settings = ForestSettings {
            trees: 40,
            min_leaf: 3,
            feature_share: similarity::feature_share(&inputs, 0.7),
            splits,
            sampling,
            ..Default::default()
        };
        let forest =
            NeighbourForest::fit(&inputs, targets.view(), &settings, derive_seed(!self.seed, rows)).0;
        self.forest = Some((inputs.encoder().clone(), forest));
        Ok(())
    }
}
