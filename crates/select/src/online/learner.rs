//! The online learner: its history, its plans and its stored state.

use std::sync::Arc;

use itertools::Itertools;
use ndarray::Array2;
use rand::Rng as _;
use rand_distr::{Exp1, StandardNormal};
use serde::{Deserialize, Serialize};
use solvefolio_learn::{
    Encoder, ForestSettings, Inputs, NeighbourForest, Rng, Sampling, Splits, derive_seed,
};
use solvefolio_scenario::stored::Format;
use solvefolio_scenario::{Decision, FeatureSchema, Objective, Observation, Policy, Slot};

use super::hazards::{Evidence, Hazards};
use super::{Attempt, Experience, Exploration, OnlineSettings};
use crate::schedule::{Belief, Runtimes, Weighted, thin};
use crate::{Error, Model};

const FORMAT: Format = Format { kind: "online state", signature: b"solvefolio state\n", version: 1 };
/// A belief is made of this many imagined instances.
const IMAGINED: usize = 128;
/// A feature step is given up once it has cost more than this share of the cutoff on average.
const DEAREST_STEP: f64 = 0.03;
/// The chance of an epsilon-greedy exploration, and the share of the time that it gets.
const EPSILON: f64 = 0.1;

/// How many standard deviations an upper confidence bound adds. Few are needed, since an untried algorithm
/// already counts as average, and schedules hedge.
const OPTIMISM: f64 = 0.15;
/// The least share of a belief that is about instances of which nothing is known.
const UNKNOWN_SHARE: f32 = 0.01;
/// Imagined runtimes are spread out already, so they need little blur.
const BLUR: f64 = 0.4;
/// Without a half-life, little is forgotten within about this many instances of the start.
const YOUTH: f64 = 100.0;

/// A policy that improves with each [`Online::update`].
#[derive(Serialize, Deserialize)]
pub struct Online {
    algorithms: Vec<String>,
    schema: Arc<FeatureSchema>,
    objective: Objective,
    settings: OnlineSettings,
    seed: u64,
    /// The feature steps that it pays for.
    steps: Vec<usize>,
    history: Vec<Experience>,
    /// How many of the first experiences come from a model, and have no order.
    inherited: usize,
    hazards: Hazards,
    /// Covers the first `fitted` experiences.
    forest: Option<(Encoder, NeighbourForest)>,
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
            forest: None,
            fitted: 0,
        })
    }

    /// A learner that starts from the runs that `model` was trained on.
    pub fn from_model(model: &Model, settings: OnlineSettings, seed: u64) -> Result<Self, Error> {
        let mut online =
            Self::new(model.algorithms.clone(), model.schema.clone(), model.objective, settings, seed)?;
        online.history = model.experiences()?;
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
        let fits = experience.features.len() == self.schema.features.len()
            && experience.costs.len() == self.schema.steps.len()
            && experience
                .attempts
                .iter()
                .all(|run| run.algorithm < self.algorithms.len() && run.seconds >= 0.0);
        if !fits {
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
        Ok(FORMAT.open(bytes)?)
    }

    fn cutoff(&self) -> f64 {
        self.objective.cutoff().unwrap_or(1.0)
    }

    /// How much the experience in `row` still counts.
    fn freshness(&self, row: usize) -> f64 {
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

        // Instances are alike if the same algorithms surprised on them, and they took about as long.
        let (rows, algorithms) = (self.fitted, self.algorithms.len());
        let (mut targets, unchanged) = (Array2::zeros((rows, algorithms + 1)), vec![1.0; algorithms]);
        for (seen, mut targets) in self.history.iter().zip(targets.rows_mut()) {
            let ease = self.hazards.ease(&seen.attempts, &unchanged).mean();
            seen.attempts.iter().for_each(|run| {
                targets[run.algorithm] = f64::from(run.solved) - ease * self.hazards.expected(run)
            });
            targets[algorithms] = libm::log(ease);
        }
        let values = Array2::from_shape_fn((rows, self.schema.features.len()), |(row, f)| {
            self.history[row].features[f]
        });
        let inputs = Inputs::of_columns(values.view(), &self.schema.provided_by(&self.steps))?;
        let (splits, sampling) = (Splits::Random, Sampling::Share(0.7));
        let settings = ForestSettings { trees: 40, min_leaf: 3, splits, sampling, ..Default::default() };
        let forest =
            NeighbourForest::fit(&inputs, targets.view(), &settings, derive_seed(!self.seed, rows)).0;
        self.forest = Some((inputs.encoder().clone(), forest));
        Ok(())
    }

    /// Past instances like the one with these features, weighted by likeness and freshness to a sum of 1.
    fn similar(&self, features: &[f64]) -> Weighted {
        let mut rows = match &self.forest {
            Some((encoder, forest)) => forest.neighbours(&encoder.encode(features)),
            None => (self.history.len().saturating_sub(1000)..self.history.len())
                .map(|row| (row as u32, 1.0))
                .collect(),
        };
        rows.iter_mut().for_each(|(row, weight)| *weight *= self.freshness(*row as usize) as f32);
        let total: f32 = rows.iter().map(|(_, weight)| weight).sum();
        rows.iter_mut().for_each(|(_, weight)| *weight /= total);
        rows
    }

    /// The speeds to plan with.
    fn speeds(&self, similar: &Weighted, rng: &mut Rng) -> Vec<f64> {
        let effective = 1.0 / similar.iter().map(|(_, weight)| f64::from(weight * weight)).sum::<f64>();
        let evidence: Vec<Evidence> = similar
            .iter()
            .map(|&(row, weight)| (&self.history[row as usize].attempts[..], f64::from(weight) * effective))
            .collect();
        let speeds = self.hazards.speeds(&evidence).into_iter().enumerate().map(|(algorithm, speed)| {
            let deviations = match self.settings.exploration {
                Exploration::Greedy | Exploration::EpsilonGreedy => 0.0,
                Exploration::Ucb => OPTIMISM,
                Exploration::Thompson => 2.0 * OPTIMISM * rng.sample::<f64, _>(StandardNormal),
            };
            speed.mean() * libm::exp(deviations * self.hazards.doubt(algorithm, speed).sqrt())
        });
        speeds.collect()
    }

    /// Runtimes of all algorithms on an instance like the one that saw `attempts`: as seen, or drawn where unknown.
    fn imagine(&self, attempts: &[Attempt], speeds: &[f64], rng: &mut Rng) -> Vec<f64> {
        let ease = self.hazards.ease(attempts, speeds).mean();
        let mut outlasted = vec![0.0; speeds.len()];
        attempts.iter().for_each(|run| outlasted[run.algorithm] = self.hazards.expected(run));
        let draw = |a: usize| {
            self.hazards.time_of(a, outlasted[a] + rng.sample::<f64, _>(Exp1) / (ease * speeds[a]))
        };
        let mut runtimes = (0..speeds.len()).map(draw).collect_vec();
        attempts.iter().filter(|run| run.solved).for_each(|run| runtimes[run.algorithm] = run.seconds);
        runtimes
    }
}

impl Policy for Online {
    fn decide(&self, seen: &Observation) -> Decision {
        if !seen.has_paid(&self.steps) {
            return Decision::Compute(self.steps.clone());
        }
        let mut rng = solvefolio_learn::rng(self.seed, self.history.len());
        if self.settings.exploration == Exploration::EpsilonGreedy
            && seen.failed().is_empty()
            && rng.gen_bool(EPSILON)
        {
            let available = seen.available().iter().positions(|&available| available);
            let budget = EPSILON * seen.remaining().unwrap_or(0.0);
            let algorithm = rand::seq::IteratorRandom::choose(available, &mut rng);
            return Decision::Run(vec![
                algorithm.map(|algorithm| Slot::timed(algorithm, budget)).into_iter().collect(),
            ]);
        }
        let similar = self.similar(seen.features());
        let speeds = self.speeds(&similar, &mut rng);
        let (mut runtimes, mut weights) = (Vec::new(), Vec::new());
        let past = thin(similar, IMAGINED)
            .into_iter()
            .map(|(row, weight)| (&self.history[row as usize].attempts[..], weight));

        let unknown = UNKNOWN_SHARE.max(1.0 / (1.0 + self.history.len() as f32));
        for (attempts, weight) in
            past.map(|(attempts, weight)| (attempts, weight * (1.0 - unknown))).chain([(&[][..], unknown)])
        {
            let copies = (weight * IMAGINED as f32).ceil();
            for _ in 0..copies as usize {
                runtimes.extend(self.imagine(attempts, &speeds, &mut rng));
                weights.push((weights.len() as u32, weight / copies));
            }
        }
        let runtimes =
            Array2::from_shape_vec((weights.len(), speeds.len()), runtimes).expect("one per algorithm");
        let runtimes = Runtimes::new(runtimes.view(), self.objective, BLUR);
        Decision::Run(Belief::seen(&runtimes, &weights, seen).schedules_for(seen))
    }
}
