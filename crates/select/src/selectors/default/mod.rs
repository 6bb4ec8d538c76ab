//! The default selector: a pre-solver, the feature steps that pay, then a schedule made for the instance.

mod ablation;
mod memory;
mod steps;
mod stored;

use itertools::Itertools;
use rayon::prelude::*;
use solvefolio_learn::OutOfBag;
use solvefolio_learn::stored::StoredForm;
use solvefolio_scenario::stored::Sealed;
use solvefolio_scenario::{Dataset, Decision, Observation, Plan, Played, Policy, Schedule, Step};

pub use self::ablation::{Ablated, Part};
use self::memory::TrainingMemory;
use self::steps::StepChoice;
use self::stored::{AdaptiveV1, AdaptiveV3};
use crate::about::nothing;
use crate::method::{Method, Precedent};
use crate::schedule::{
    BELIEF_ROWS, BLUR, Belief, Runtimes, before_features, presolver_before, thin, uniform,
};
use crate::shape::Shape;
use crate::similarity::{self, Similarity};
use crate::training::Training;
use crate::view::View;
use crate::{About, Error, Explanation};

/// While training, a schedule is searched on only about this many instances.
const TRIAL_ROWS: usize = 32;
/// The most that the pre-solver may take, as a share of the cutoff.
const PRESOLVER_SHARE: f64 = 0.05;
/// A belief is surer than it should be, and skipping a step that was needed costs a timeout. So the expected
/// regret counts this many times against the price of more features.
const CAUTION: f64 = 3.0;
/// The pre-solver is fitted on at most this many instances.
const PRESOLVER_ROWS: usize = 1000;

pub struct Adaptive {
    presolver: Schedule,
    /// Each has the steps of the one before it, and more.
    levels: Vec<Level>,
    runtimes: Runtimes,
    memory: TrainingMemory,
}

struct Level {
    view: View,
    similarity: Similarity,
    /// The share of the regret that the next level is expected to remove.
    gain: f64,
    /// What the next level's steps would add to the loss on each training instance.
    prices: Vec<f64>,
}

impl Method for Adaptive {
    const ABOUT: About = About {
        name: "default",
        summary: "A schedule for each instance, from the runs on the instances that a forest finds similar",
        settings: &["steps", "blur", "shrinkage", "trees", "feature-share", "min-leaf"],
        lacks: nothing,
    };

    type Stored<'a> = AdaptiveV3<'a>;

    fn fit(training: &Training) -> Result<Self, Error> {
        Self::fit_without(training, None)
    }

    fn restore(content: Sealed) -> Result<Self, Error> {
        Ok(match content.version {
            1 | 2 => content.decode::<AdaptiveV1>()?.migrate(),
            _ => content.decode::<AdaptiveV3>()?.restore(),
        })
    }

    fn fits(&self, shape: Shape) -> bool {
        let rows = self.memory.loss.nrows();
        let fits = |level: &Level| {
            level.view.width_for(shape).is_some() && level.similarity.fits(rows) && level.prices.len() == rows
        };
        self.memory.fits(shape)
            && shape.is_schedule(&self.presolver)
            && !self.levels.is_empty()
            && self.levels.iter().all(fits)
            && (shape.objective.cutoff().is_none() || self.runtimes.fits(shape, rows))
    }

    fn steps(&self) -> Vec<usize> {
        self.levels[self.levels.len() - 1].view.steps.clone()
    }

    fn explain(&self, features: &[f64], plan: &Plan) -> Option<Explanation> {
        let paid = |level: &&Level| {
            level.view.steps.iter().all(|&step| plan.cores[0].contains(&Step::Features(step)))
        };
        let Level { view, similarity, .. } = self.levels.iter().rfind(paid)?;
        let point = view.encode(features);
        let mut rows = similarity.weights(&point);
        let ranking = self.memory.ranking(&rows);
        let mut chance = None;
        if let Some(cutoff) = self.memory.objective.cutoff() {
            rows = self.runtimes.rows_like(&rows, similarity.rows(), usize::MAX);
            chance = Some(Belief::new(&self.runtimes, &rows, cutoff).chance(plan));
        }
        let forecast = |algorithm| {
            let results = rows.iter().map(|&(row, weight)| (self.result(row, algorithm), weight));
            self.memory.forecast(algorithm, results.collect())
        };
        Some(Explanation {
            chance,
            algorithms: ranking.into_iter().map(forecast).collect(),
            similar: self.memory.most_similar(&similarity.neighbours(&point)),
            unfamiliar: self.memory.is_unfamiliar(features),
        })
    }

    fn strangeness(&self, features: &[f64]) -> f64 {
        self.memory.strangeness(features)
    }

    fn precedents(&self) -> Option<Vec<Precedent>> {
        let algorithms = self.memory.loss.ncols();
        let precedent = |(instance, features): (usize, Vec<f64>)| {
            // One draw stands for an instance that has several, in turn.
            let row = (instance * self.draws() + instance % self.draws()) as u32;
            let runtimes = (0..algorithms).map(|algorithm| self.result(row, algorithm)).collect();
            Precedent { name: self.memory.instances[instance].clone(), features, runtimes }
        };
        Some(self.memory.sample().map(precedent).collect())
    }
}

impl Adaptive {
    /// How many rows of runtimes each training instance has.
    fn draws(&self) -> usize {
        self.memory.objective.cutoff().map_or(1, |_| self.runtimes.rows() / self.memory.loss.nrows())
    }

    /// The runtime or loss of `algorithm` in one of those rows, unless it fails.
    fn result(&self, row: u32, algorithm: usize) -> Option<f64> {
        if self.draws() > 1 {
            return self.runtimes.seconds(row, algorithm);
        }
        // With one row, the mean is the run itself, and more exact.
        Some(self.memory.loss[[row as usize, algorithm]]).filter(|&loss| self.memory.objective.solves(loss))
    }

    fn fit_without(training: &Training, without: Option<Part>) -> Result<Self, Error> {
        let data = training.data;
        let targets = similarity::targets(data);
        let mut choices = match &training.config.steps {
            Some(names) => vec![StepChoice { steps: data.instances.schema.named_steps(names)?, gain: 0.0 }],
            None => steps::choose(data, targets.view(), training.seed)?,
        };

        if without == Some(Part::Levels) {
            choices.drain(..choices.len() - 1);
        }
        let mut runtimes = Runtimes::of(data, training.config.blur.unwrap_or(BLUR));
        if without != Some(Part::Stretch) {
            runtimes = runtimes.stretched();
        }
        let mut levels = Vec::new();
        let mut first_runs = Schedule::new();
        for (index, own) in choices.iter().enumerate() {
            let (view, inputs) = View::of_steps(training, own.steps.clone())?;
            let (similarity, out_of_bag) = Similarity::fit(training, &inputs, targets.view());
            let next = choices.get(index + 1).unwrap_or(own);
            let prices = (steps::price(data, &next.steps) - steps::price(data, &own.steps)).to_vec();
            levels.push(Level { view, similarity, gain: own.gain, prices });
            if index == 0 && without != Some(Part::Presolver) {
                first_runs = presolver(data, &levels[0], &out_of_bag, &runtimes);
            }
        }
        let memory = TrainingMemory::new(data, &levels[levels.len() - 1].view.steps);
        Ok(Self { presolver: first_runs, levels, runtimes, memory })
    }
}

/// A pre-solver earns its time by sparing easy instances the features. It is fitted to what the selector does on
/// each training instance out of bag, and the selector in turn knows that it failed.
fn presolver(data: &Dataset, level: &Level, out_of_bag: &OutOfBag, runtimes: &Runtimes) -> Schedule {
    let share = 2.0 * steps::price(data, &level.view.steps).mean().unwrap_or(0.0) / runtimes.cutoff;
    if share < 1e-3 {
        return Schedule::new();
    }
    let rows = uniform(data.len(), PRESOLVER_ROWS).iter().map(|&(row, _)| row as usize).collect_vec();
    let algorithms = (0..data.algorithms.len()).collect_vec();
    let best = data.virtual_best();
    let time_taken = |&row: &usize| {
        let similar = level.similarity.weights_out_of_bag(out_of_bag, row);
        let mut belief =
            Belief::new(runtimes, &runtimes.rows_like(&similar, data.len(), TRIAL_ROWS), runtimes.cutoff);
        let cost = level.view.steps.iter().map(|&step| data.instances.costs[[row, step]]).sum();
        belief.spend(cost);
        let runs = belief.best_schedules(&algorithms, 1).into_iter().flatten().map(Step::Run);
        let plan =
            Plan { cores: vec![level.view.steps.iter().copied().map(Step::Features).chain(runs).collect()] };
        // A pre-solver fitted to the selector's few timeouts would only remember them, so it competes on time alone.
        let time =
            |played: Played| played.weight * if played.solved { played.loss } else { cost + best[row] };
        data.plays(row, &plan).map(time).sum()
    };
    let after: Vec<f64> = rows.par_iter().map(time_taken).collect();
    presolver_before(&data.subset(&rows), |row, _| Some(after[row]), share.min(PRESOLVER_SHARE))
}

impl Policy for Adaptive {
    fn decide(&self, seen: &Observation) -> Decision {
        if let Some(decision) = before_features(&self.presolver, seen) {
            return decision;
        }
        let index = self.levels.iter().rposition(|level| seen.has_paid(&level.view.steps)).unwrap_or(0);
        let level = &self.levels[index];
        level.view.decide(seen, |point| {
            let similar = level.similarity.weights(&point);
            if seen.remaining().and(self.memory.objective.cutoff()).is_none() {
                return seen.run_best(self.memory.ranking(&similar));
            }
            let rows = self.runtimes.rows_like(&similar, level.prices.len(), BELIEF_ROWS);
            let belief = Belief::seen(&self.runtimes, &rows, seen);
            let mut schedules = belief.schedules_for(seen);
            let price: f64 = thin(similar, BELIEF_ROWS)
                .iter()
                .map(|&(row, weight)| f64::from(weight) * level.prices[row as usize])
                .sum();
            if let Some(next) = self.levels.get(index + 1)
                && CAUTION * level.gain * belief.regret(&schedules[0]) > price
            {
                return Decision::Compute(next.view.steps.clone());
            }
            belief.mark_favourite(&mut schedules[0]);
            Decision::Run(schedules)
        })
    }
}
