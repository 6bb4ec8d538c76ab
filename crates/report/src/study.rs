//! What a report is made from.

use std::collections::BTreeMap;

use itertools::Itertools;
use solvefolio_scenario::{Dataset, Folds, Plan, Scenario, Scoring, Status};
use solvefolio_select::{Evaluation, Progress, Selector, cross_validate};

use crate::Error;

/// A scenario, and the selectors that were evaluated on it.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) data: Dataset,
    /// The name of what is scored.
    pub(crate) measure: String,
    /// How many runs of each solver ended how.
    pub(crate) statuses: Vec<BTreeMap<Status, usize>>,
    pub(crate) folds: usize,
    pub(crate) evaluations: Vec<(String, Evaluation)>,
}

impl Study {
    /// A study of the solvers alone.
    pub fn new(scenario: &Scenario, scoring: &Scoring) -> Result<Self, Error> {
        let data = Dataset::new(scenario, scoring)?;
        let is_scored = |name: &String| scoring.measure.as_ref().is_none_or(|scored| scored == name);
        let measure = scenario.measures.iter().position(|measure| is_scored(&measure.name)).unwrap_or(0);
        let mut statuses = vec![BTreeMap::new(); data.algorithms.len()];
        for run in &scenario.runs {
            let is_late = data.objective.cutoff().is_some_and(|cutoff| run.values[measure] > cutoff);
            let status = if run.status == Status::Ok && is_late { Status::Timeout } else { run.status };
            *statuses[run.algorithm].entry(status).or_default() += 1;
        }
        // A dataset has its solvers in the order of their names.
        let statuses = statuses.into_iter().zip(&scenario.algorithms).sorted_by_key(|(_, name)| *name);
        Ok(Self {
            data,
            measure: scenario.measures[measure].name.clone(),
            statuses: statuses.map(|(counts, _)| counts).collect(),
            folds: 0,
            evaluations: Vec::new(),
        })
    }

    /// The scenario as selectors see it.
    pub fn data(&self) -> &Dataset {
        &self.data
    }

    /// Whether there is anything for a selector to go by.
    pub fn has_features(&self) -> bool {
        !self.data.instances.values.is_empty()
    }

    /// Cross-validates `selector`. The report's answer is about the first, so that it is no best of many tries.
    pub fn evaluate(
        &mut self,
        name: &str,
        selector: &dyn Selector,
        folds: &Folds,
        seed: u64,
        progress: Progress,
    ) -> Result<(), Error> {
        self.evaluations.push((name.into(), cross_validate(&self.data, selector, folds, seed, progress)?));
        self.folds = folds.labels().iter().unique().count();
        Ok(())
    }

    /// The plans of the first selector, if there is one.
    pub(crate) fn plans(&self) -> &[Plan] {
        self.evaluations.first().map_or(&[], |(_, evaluation)| &evaluation.plans)
    }
}
