//! What a report is made from.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use itertools::Itertools;
use solvefolio_scenario::{Dataset, Folds, Observed, Scenario, Scoring, Status};
use solvefolio_select::experiment::{Contender, Experiment};
use solvefolio_select::{Progress, Selector};

use crate::Error;
use crate::terms::Terms;

/// A scenario, and the selectors that were evaluated on it.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) data: Arc<Dataset>,
    pub(crate) terms: Terms,
    /// How many runs of each solver ended how.
    pub(crate) statuses: Vec<BTreeMap<Status, usize>>,
    /// The row, solver and repetition of each failed run, with its status, in order. A dataset keeps no status.
    failures: Vec<((usize, usize), u32, Status)>,
    pub(crate) notes: Vec<String>,
    experiment: Option<Experiment>,
}

impl Study {
    /// A study of the solvers alone, until a selector is [evaluated](Self::evaluate).
    pub fn new(scenario: &Scenario, scoring: &Scoring) -> Result<Self, Error> {
        Ok(Self::on(scenario, scoring, Arc::new(Dataset::new(scenario, scoring)?)))
    }

    /// A study of an `experiment` that has scored `scenario` by `scoring`.
    pub fn of(scenario: &Scenario, scoring: &Scoring, experiment: Experiment) -> Self {
        let data = experiment.data.clone();
        Self { experiment: Some(experiment), ..Self::on(scenario, scoring, data) }
    }

    fn on(scenario: &Scenario, scoring: &Scoring, data: Arc<Dataset>) -> Self {
        let named =
            scenario.measures.iter().position(|measure| Some(&measure.name) == scoring.measure.as_ref());
        let measure = named.unwrap_or(0);
        let rows = places(&scenario.instances, &data.instances.names);
        let solvers = places(&scenario.algorithms, &data.algorithms);
        let mut statuses = vec![BTreeMap::new(); data.algorithms.len()];
        let mut failures = Vec::new();
        for run in &scenario.runs {
            let Some((row, solver)) = rows[run.instance].zip(solvers[run.algorithm]) else { continue };
            let status = match data.objective.observe(run.status, run.values[measure]) {
                observed if observed.is_open(data.objective.cutoff()) => Status::Capped,
                Observed::Censored(_) => Status::Timeout,
                Observed::Solved(_) => run.status,
                Observed::Failed(_) => {
                    let status = if run.status == Status::Ok { Status::Other } else { run.status };
                    failures.push(((row, solver), run.repetition, status));
                    status
                }
            };
            *statuses[solver].entry(status).or_default() += 1;
        }
        failures.sort_unstable();
        let terms = Terms { objective: data.objective, quality: scenario.measures[measure].name.clone() };
        Self { data, terms, statuses, failures, notes: Vec::new(), experiment: None }
    }

    /// The scenario as selectors see it.
    pub fn data(&self) -> &Dataset {
        &self.data
    }

    /// Whether there is anything for a selector to go by.
    pub fn has_features(&self) -> bool {
        !self.data.instances.values.is_empty()
    }

    /// What the selectors did, if any was evaluated.
    pub fn experiment(&self) -> Option<&Experiment> {
        self.experiment.as_ref().filter(|experiment| !experiment.entrants.is_empty())
    }

    /// Has the report say `sentence` beside its answer, such as which solvers were left out.
    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    /// Cross-validates `selector`. The report's answer is about the first, so that it is no best of many tries.
    /// All must have the same `folds` and `seed`, so that they face the same baselines.
    pub fn evaluate(
        &mut self,
        name: &str,
        selector: &dyn Selector,
        folds: &Folds,
        seed: u64,
        progress: Progress,
    ) -> Result<(), Error> {
        let experiment = match &mut self.experiment {
            Some(experiment) => experiment,
            none => none.insert(Experiment::on_folds(self.data.clone(), &[(seed, folds.clone())])?),
        };
        if !experiment.rounds.iter().map(|round| (round.seed, &round.folds[..])).eq([(seed, folds.labels())])
        {
            return Err(Error::Setting("all selectors of a study must have the same folds and seed".into()));
        }
        experiment.run(&Contender::outside(name, selector), progress)
    }

    /// The status of each failed run of one pair, in the order of their repetitions.
    pub(crate) fn failures(&self, row: usize, solver: usize) -> impl Iterator<Item = Status> {
        let start = self.failures.partition_point(|failure| failure.0 < (row, solver));
        self.failures[start..]
            .iter()
            .take_while(move |failure| failure.0 == (row, solver))
            .map(|failure| failure.2)
    }
}

/// The index of each of `names` among `kept`, if it is there.
fn places(names: &[String], kept: &[String]) -> Vec<Option<usize>> {
    let indices: HashMap<_, _> = kept.iter().zip(0..).collect();
    names.iter().map(|name| indices.get(name).copied()).collect_vec()
}
