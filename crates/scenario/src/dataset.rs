//! A scenario in one measure: what selectors learn from and are scored on.

use std::sync::Arc;

use itertools::Itertools;
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use crate::names::{self, Order};
use crate::objective::LARGEST_LOSS;
use crate::{
    Coverage, Distrust, Error, Instances, Objective, Observations, Observed, Resources, Scenario, Scoring,
};

/// Instances with what each algorithm was seen to do on them. Both are in the order of their names.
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
    /// Each pair's mean loss, of shape (instances, algorithms); lower is better. It follows from [`Self::runs`],
    /// which is what plans are scored on, so change it only through [`Self::with_losses`].
    ///
    /// A run that is unknown or capped counts as a failure here. Selectors get data in which those are estimated.
    pub loss: Array2<f64>,
    /// The scenario's own folds: for each repetition of cross-validation, each instance's fold.
    pub given_folds: Vec<Vec<u32>>,
    /// Each instance's family, whose members share a fold wherever folds are drawn. Empty if none is given.
    pub groups: Vec<String>,
    /// Handed on to models, for live play. No selector reads it.
    pub distrust: Distrust,
    /// The share of the pairs whose runs are estimates, in data that was completed for a selector. Otherwise zero.
    pub estimated: f64,
    runs: Observations,
    /// Kept, since every fold and every baseline asks for it.
    coverage: Coverage,
    /// The lowest loss that an unknown run is taken to have, and the loss of a failure.
    pub(crate) extremes: [f64; 2],
}

impl Dataset {
    /// Takes the runs of `scenario` in the measure that `scoring` names.
    pub fn new(scenario: &Scenario, scoring: &Scoring) -> Result<Self, Error> {
        if scenario.runs.is_empty() {
            return Err(Error::Unusable(format!("{} has no algorithm runs to learn from", scenario.name)));
        }
        let known = scenario.measures.iter().map(|measure| measure.name.as_str());
        let measure =
            scoring.measure.as_ref().map_or(Ok(0), |name| names::position("measure", name, known))?;
        let objective = Objective::of(scenario, measure, scoring.penalty)?;
        let rows = Order::of(&scenario.instances);
        let columns = Order::of(&scenario.algorithms);
        let runs = observe(scenario, measure, objective, &rows, &columns);
        if objective.cutoff().is_none() {
            check_values(&runs, &scenario.name, &scenario.measures[measure].name)?;
        }
        let instances = Instances::new(&scenario.instances, &scenario.features);
        Ok(Self {
            name: scenario.name.clone(),
            algorithm_features: Arc::new(Instances::new(&scenario.algorithms, &scenario.algorithm_features)),
            given_folds: scenario.folds.iter().map(|folds| rows.apply(folds)).collect(),
            groups: rows.old.iter().filter_map(|&row| scenario.groups.get(row).cloned()).collect(),
            distrust: scenario.distrust.clone(),
            ..Self::from_runs(instances, columns.apply(&scenario.algorithms), objective, runs)
        })
    }

    /// Data without a name, folds or features of algorithms. `runs` has a row for each of `instances`, and may
    /// be empty of observations.
    pub fn from_runs(
        instances: Instances,
        algorithms: Vec<String>,
        objective: Objective,
        runs: Observations,
    ) -> Self {
        assert_eq!(runs.dim(), (instances.len(), algorithms.len()), "a row of runs for each instance");
        let mut data = Self {
            name: String::new(),
            groups: Vec::new(),
            instances,
            algorithm_features: Arc::new(Instances::new(&algorithms, &Default::default())),
            algorithms,
            objective,
            loss: Array2::zeros((0, 0)),
            given_folds: Vec::new(),
            distrust: Distrust::new(),
            estimated: 0.0,
            extremes: extremes(objective, &runs),
            coverage: runs.coverage(objective.cutoff()),
            runs,
        };
        data.loss = if data.runs.has_one_each() {
            let losses = data.runs.iter().map(|run| run.solution().unwrap_or(data.extremes[1]));
            Array2::from_shape_vec(data.runs.dim(), losses.collect()).expect("one run for each pair")
        } else {
            Array2::from_shape_fn(data.runs.dim(), |(row, algorithm)| data.mean_loss(row, algorithm))
        };
        data
    }

    /// What was observed.
    pub fn runs(&self) -> &Observations {
        &self.runs
    }

    /// How many runs are unknown or capped.
    pub fn coverage(&self) -> Coverage {
        self.coverage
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
        let pick = |labels: &Vec<u32>| rows.iter().map(|&row| labels[row]).collect();
        let runs = self.runs.select(rows, &Vec::from_iter(0..self.algorithms.len()));
        Self {
            given_folds: self.given_folds.iter().map(pick).collect(),
            groups: rows.iter().filter_map(|&row| self.groups.get(row).cloned()).collect(),
            ..self.rebuilt(self.instances.subset(rows), self.algorithms.clone(), runs)
        }
    }

    /// A copy with only these algorithms.
    pub fn with_algorithms(&self, kept: &[usize]) -> Self {
        let algorithms = kept.iter().map(|&algorithm| self.algorithms[algorithm].clone()).collect();
        let runs = self.runs.select(&Vec::from_iter(0..self.len()), kept);
        Self {
            algorithm_features: Arc::new(self.algorithm_features.subset(kept)),
            ..self.rebuilt(self.instances.clone(), algorithms, runs)
        }
    }

    /// A copy with other runs of the same algorithms on the same instances.
    pub fn with_runs(&self, runs: Observations) -> Self {
        self.rebuilt(self.instances.clone(), self.algorithms.clone(), runs)
    }

    /// A copy with one run for each of these losses. A runtime past the cutoff is a timeout, and NaN is unknown.
    pub fn with_losses(&self, loss: &Array2<f64>) -> Self {
        self.with_runs(Observations::from_fn(loss.nrows(), loss.ncols(), |row, algorithm| {
            match (loss[[row, algorithm]], self.objective.cutoff()) {
                (loss, _) if loss.is_nan() => None,
                (loss, _) if self.objective.solves(loss) => Some(Observed::Solved(loss)),
                (_, Some(cutoff)) => Some(Observed::Censored(cutoff)),
                (_, None) => Some(Observed::Failed(0.0)),
            }
        }))
    }

    fn rebuilt(&self, instances: Instances, algorithms: Vec<String>, runs: Observations) -> Self {
        Self {
            name: self.name.clone(),
            algorithm_features: self.algorithm_features.clone(),
            given_folds: self.given_folds.clone(),
            groups: self.groups.clone(),
            distrust: self.distrust.clone(),
            estimated: self.estimated,
            ..Self::from_runs(instances, algorithms, self.objective, runs)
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

    /// Whether some run is known to solve the instance in `row`.
    pub fn is_solvable(&self, row: usize) -> bool {
        let mut runs = (0..self.algorithms.len()).flat_map(|algorithm| self.runs.of(row, algorithm));
        runs.any(|observed| observed.solution().is_some())
    }

    /// The algorithm with the lowest total of [`Self::loss`] on `rows`; of equals, the first.
    pub fn single_best(&self, rows: impl IntoIterator<Item = usize>) -> usize {
        let mut totals = Array1::<f64>::zeros(self.algorithms.len());
        rows.into_iter().for_each(|row| totals += &self.loss.row(row));
        totals.iter().position_min_by(|a, b| a.total_cmp(b)).unwrap_or(0)
    }
}

fn observe(
    scenario: &Scenario,
    measure: usize,
    objective: Objective,
    rows: &Order,
    columns: &Order,
) -> Observations {
    let algorithms = columns.old.len();
    let pair_of = |index: u32| {
        let run = &scenario.runs[index as usize];
        rows.new[run.instance] * algorithms + columns.new[run.algorithm]
    };
    // A counting sort, since comparing tens of millions of runs would take most of the time of reading them.
    let indices = 0..scenario.runs.len() as u32;
    let mut starts = vec![0u32; rows.old.len() * algorithms + 1];
    indices.clone().for_each(|index| starts[pair_of(index)] += 1);
    (1..starts.len()).for_each(|pair| starts[pair] += starts[pair - 1]);
    let mut order = vec![0; scenario.runs.len()];
    for index in indices.rev() {
        let start = &mut starts[pair_of(index)];
        *start -= 1;
        order[*start as usize] = index;
    }
    if starts.array_windows().any(|[start, end]| end - start > 1) {
        order
            .par_chunk_by_mut(|&a, &b| pair_of(a) == pair_of(b))
            .for_each(|pair| pair.sort_by_key(|&index| scenario.runs[index as usize].repetition));
    }
    Observations::from_fn(rows.old.len(), algorithms, |row, algorithm| {
        let pair = row * algorithms + algorithm;
        let own = &order[starts[pair] as usize..starts[pair + 1] as usize];
        own.iter().map(|&index| {
            let run = &scenario.runs[index as usize];
            objective.observe(run.status, run.values[measure])
        })
    })
}

fn values(runs: &Observations) -> impl Iterator<Item = f64> {
    runs.iter().filter_map(Observed::solution)
}

fn check_values(runs: &Observations, scenario: &str, measure: &str) -> Result<(), Error> {
    match values(runs).map(f64::abs).reduce(f64::max) {
        None => Err(Error::Unusable(format!("{scenario}: no run has a value of '{measure}'"))),
        Some(largest) if largest > LARGEST_LOSS => Err(Error::Unusable(format!(
            "{scenario}: '{measure}' reaches {largest:e}, and values past 1e100 cannot be averaged; \
             scale it, or leave the value out where it stands for a failure"
        ))),
        Some(_) => Ok(()),
    }
}

/// A quality measure has no penalty of its own, so a failure is as far below the worst value as that is below the best.
fn extremes(objective: Objective, runs: &Observations) -> [f64; 2] {
    if objective.cutoff().is_some() {
        return [0.0, objective.unsolved()];
    }
    let (best, worst) = values(runs).minmax().into_option().unwrap_or_default();
    let margin = if worst > best { worst - best } else { worst.abs().max(1.0) };
    [best, worst + margin]
}
