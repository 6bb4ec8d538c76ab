//! A scenario reduced to one loss per instance and algorithm: what selectors learn from and are scored on.

use std::sync::Arc;

use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use crate::names::{self, Order};
use crate::{Error, Instances, Plan, Resources, Scenario, Status, Step};

/// What a loss means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Objective {
    /// Seconds, or `penalty` times `cutoff` for an instance that is not solved within `cutoff` (PAR-k).
    Runtime {
        /// The time limit.
        cutoff: f64,
        /// The k of PAR-k.
        penalty: f64,
    },
    /// A measure of the solution, negated if it is maximised.
    Quality {
        /// Whether losses are negated values.
        maximize: bool,
    },
}

impl Objective {
    /// The time limit of a runtime objective.
    pub fn cutoff(self) -> Option<f64> {
        match self {
            Self::Runtime { cutoff, .. } => Some(cutoff),
            Self::Quality { .. } => None,
        }
    }

    /// The loss of a failure.
    pub fn unsolved(self) -> f64 {
        match self {
            Self::Runtime { cutoff, penalty } => cutoff * penalty,
            Self::Quality { .. } => f64::INFINITY,
        }
    }

    /// Whether `loss` is that of a solved instance.
    pub fn solves(self, loss: f64) -> bool {
        loss < self.unsolved() && loss <= self.cutoff().unwrap_or(f64::INFINITY)
    }
}

/// Which measure is scored, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Scoring {
    /// The measure's name; none for the scenario's first.
    pub measure: Option<String>,
    /// The k of PAR-k, at least 1.
    pub penalty: f64,
}

impl Default for Scoring {
    fn default() -> Self {
        Self { measure: None, penalty: 10.0 }
    }
}

/// Instances with a loss for each algorithm. Instances and algorithms are in the order of their names.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The scenario's name, for display.
    pub name: String,
    /// Names, features and feature costs.
    pub instances: Instances,
    /// The columns of `loss`.
    pub algorithms: Vec<String>,
    /// One row per algorithm, and often no column.
    pub algorithm_features: Arc<Instances>,
    /// What the losses mean.
    pub objective: Objective,
    /// Shape (instances, algorithms), lower is better. Repetitions are averaged.
    pub loss: Array2<f64>,
    /// The scenario's own folds: for each repetition of cross-validation, each instance's fold.
    pub given_folds: Vec<Vec<u32>>,
}

impl Dataset {
    /// Scores the runs of `scenario`.
    ///
    /// A missing run is unsolved or, for a quality measure, as bad as the instance's worst.
    pub fn new(scenario: &Scenario, scoring: &Scoring) -> Result<Self, Error> {
        if scenario.runs.is_empty() {
            return Err(Error::Unusable(format!("{} has no algorithm runs to learn from", scenario.name)));
        }
        let known = scenario.measures.iter().map(|measure| measure.name.as_str());
        let measure =
            scoring.measure.as_ref().map_or(Ok(0), |name| names::position("measure", name, known))?;
        let objective = objective(scenario, measure, scoring.penalty)?;
        let (rows, columns) = (Order::of(&scenario.instances), Order::of(&scenario.algorithms));

        let mut loss = Array2::<f64>::zeros((rows.old.len(), columns.old.len()));
        let mut repetitions = loss.clone();
        for run in &scenario.runs {
            let value = run.values[measure];
            let value = match objective {
                Objective::Runtime { cutoff, .. } if run.status == Status::Ok && value <= cutoff => value,
                Objective::Runtime { .. } => objective.unsolved(),
                Objective::Quality { .. } if !value.is_finite() => continue,
                Objective::Quality { maximize: true } => -value,
                Objective::Quality { maximize: false } => value,
            };
            let cell = [rows.new[run.instance], columns.new[run.algorithm]];
            loss[cell] += value;
            repetitions[cell] += 1.0;
        }
        loss /= &repetitions;
        for (mut row, &instance) in loss.rows_mut().into_iter().zip(&rows.old) {
            let worst = match objective {
                Objective::Runtime { .. } => objective.unsolved(),
                Objective::Quality { .. } => row.fold(f64::NAN, |worst, &loss| worst.max(loss)),
            };
            if worst.is_nan() {
                let (name, measure) = (&scenario.instances[instance], &scenario.measures[measure].name);
                return Err(Error::Unusable(format!("no algorithm has a value of '{measure}' on '{name}'")));
            }
            row.mapv_inplace(|loss| if loss.is_nan() { worst } else { loss });
        }

        Ok(Self {
            name: scenario.name.clone(),
            instances: Instances::new(&scenario.instances, &scenario.features),
            algorithms: columns.apply(&scenario.algorithms),
            algorithm_features: Arc::new(Instances::new(&scenario.algorithms, &scenario.algorithm_features)),
            objective,
            loss,
            given_folds: scenario.folds.iter().map(|folds| rows.apply(folds)).collect(),
        })
    }

    /// The number of instances.
    pub fn len(&self) -> usize {
        self.instances.len()
    }

    /// Whether there is no instance.
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    /// A copy of these rows, from which nothing of the others can be seen.
    pub fn subset(&self, rows: &[usize]) -> Self {
        Self {
            name: self.name.clone(),
            instances: self.instances.subset(rows),
            algorithms: self.algorithms.clone(),
            algorithm_features: self.algorithm_features.clone(),
            objective: self.objective,
            loss: self.loss.select(Axis(0), rows),
            given_folds: self
                .given_folds
                .iter()
                .map(|folds| rows.iter().map(|&r| folds[r]).collect())
                .collect(),
        }
    }

    /// A copy with only these algorithms.
    pub fn with_algorithms(&self, kept: &[usize]) -> Self {
        Self {
            algorithms: kept.iter().map(|&algorithm| self.algorithms[algorithm].clone()).collect(),
            algorithm_features: Arc::new(self.algorithm_features.subset(kept)),
            loss: self.loss.select(Axis(1), kept).as_standard_layout().into_owned(),
            ..self.clone()
        }
    }

    /// The scenario's cutoff and all of its algorithms, on `cores` cores.
    pub fn resources(&self, cores: usize) -> Resources {
        Resources::new(self.algorithms.len(), self.objective.cutoff(), cores)
    }

    /// Each instance's lowest loss.
    pub fn virtual_best(&self) -> Array1<f64> {
        self.loss.fold_axis(Axis(1), f64::INFINITY, |best, &loss| best.min(loss))
    }

    /// The algorithm with the lowest total loss on `rows`; of equals, the first.
    pub fn single_best(&self, rows: impl IntoIterator<Item = usize>) -> usize {
        let mut totals = Array1::<f64>::zeros(self.algorithms.len());
        rows.into_iter().for_each(|row| totals += &self.loss.row(row));
        (0..totals.len()).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0)
    }

    /// The loss of following `plan` on the instance in `row`: that of its best core.
    pub fn play(&self, row: usize, plan: &Plan) -> f64 {
        plan.cores.iter().map(|steps| self.play_core(row, steps)).fold(self.objective.unsolved(), f64::min)
    }

    /// The loss of following `steps` on one core.
    pub fn play_core(&self, row: usize, steps: &[Step]) -> f64 {
        if self.objective.cutoff().is_none() {
            let first_run = steps.iter().find_map(Step::slot);
            return first_run.map_or(self.objective.unsolved(), |slot| self.loss[[row, slot.algorithm]]);
        }
        let (clock, solved) = self
            .trace(row, steps)
            .fold((0.0, false), |(clock, _), (_, seconds, solved)| (clock + seconds, solved));
        if solved { clock } else { self.objective.unsolved() }
    }

    /// The `steps` that are reached on the instance in `row`, each with the seconds that it takes and whether it
    /// solves the instance within the cutoff. A failed run is charged its whole budget, even if it crashed.
    pub fn trace(&self, row: usize, steps: &[Step]) -> impl Iterator<Item = (Step, f64, bool)> {
        let cutoff = self.objective.cutoff().unwrap_or(f64::INFINITY);
        steps.iter().scan(Some(0.0), move |clock, &step| {
            let (seconds, solves) = match step {
                Step::Features(step) => {
                    (self.instances.costs[[row, step]], self.instances.presolved[[row, step]])
                }
                Step::Run(slot) => {
                    let (runtime, budget) =
                        (self.loss[[row, slot.algorithm]], slot.budget.unwrap_or(f64::INFINITY));
                    let solves = runtime <= budget && self.objective.solves(runtime);
                    (if solves { runtime } else { budget }, solves)
                }
            };
            let start = clock.take()?;
            let in_time = start + seconds <= cutoff;
            *clock = (in_time && !solves).then_some(start + seconds);
            Some((step, if in_time { seconds } else { cutoff - start }, solves && in_time))
        })
    }
}

fn objective(scenario: &Scenario, measure: usize, penalty: f64) -> Result<Objective, Error> {
    let unusable = |why: &str| Err(Error::Unusable(format!("{}: {why}", scenario.name)));
    match (scenario.measures.get(measure), scenario.cutoff) {
        (None, _) => unusable("no performance measure is named"),
        (Some(measure), _) if !measure.runtime => Ok(Objective::Quality { maximize: measure.maximize }),
        _ if !(1.0..f64::INFINITY).contains(&penalty) => unusable("the k of PAR-k must be at least 1"),
        (_, Some(cutoff)) if cutoff > 0.0 && cutoff.is_finite() => Ok(Objective::Runtime { cutoff, penalty }),
        _ => unusable("runtimes need a positive algorithm_cutoff_time"),
    }
}
