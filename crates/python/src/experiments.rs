//! Evaluating, comparing, tuning and reporting. Results go to Python as the JSON of the command line.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::json;
use solvefolio_learn::search::Budget;
use solvefolio_report::{Report, Study};
use solvefolio_scenario::{Dataset, Folds, Losses, files};
use solvefolio_select::tune::Tuner;
use solvefolio_select::{self as select, Entry, Evaluation, Selector};

use crate::error::Result;
use crate::job::Job;
use crate::plans::Plans;
use crate::scenario::Scenario;
use crate::spec::Spec;

/// What every experiment takes.
#[derive(Clone, Copy, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    seed: u64,
    repetition: usize,
    threads: Option<usize>,
}

fn tuner(spec: &Spec, trials: usize, seconds: Option<f64>) -> Result<Tuner> {
    let budget = Budget { trials, time: seconds.unwrap_or(f64::INFINITY), ..Budget::UNLIMITED };
    Ok(Tuner::new(spec.built_in()?, budget))
}

fn cross_validate(
    job: &Job,
    data: &Dataset,
    selector: &dyn Selector,
    options: Options,
) -> Result<Evaluation> {
    let folds = Folds::of(data, options.repetition, options.seed)?;
    Ok(select::cross_validate(data, selector, &folds, options.seed, &|| job.progress())?)
}

/// Those of `specs` that can be trained on `data`.
fn applicable<'a>(specs: &'a [Spec], data: &Dataset) -> Vec<&'a Spec> {
    let applies =
        |spec: &&Spec| Entry::named(&spec.config.selector).is_ok_and(|entry| entry.about.applies_to(data));
    specs.iter().filter(applies).collect()
}

/// The scores; each instance's loss under the selector, single best and virtual best; and the plans.
#[pyfunction]
pub fn evaluate(
    py: Python,
    scenario: &Scenario,
    spec: Spec,
    trials: Option<usize>,
    options: Options,
) -> Result<(String, [Vec<f64>; 3], Plans)> {
    let data = scenario.data.clone();
    Job::run(py, options.threads, move |job| {
        let Evaluation { plans, losses, scores } = match trials {
            Some(trials) => cross_validate(job, &data, &tuner(&spec, trials, None)?, options)?,
            None => cross_validate(job, &data, &spec.on(job, &data), options)?,
        };
        let Losses { selector, single_best, virtual_best, .. } = losses;
        let plans = Plans::new(&data, data.instances.clone(), plans);
        Ok((serde_json::to_string(&scores)?, [selector, single_best, virtual_best], plans))
    })
}

#[pyfunction]
pub fn compare(
    py: Python,
    scenarios: Vec<PyRef<Scenario>>,
    specs: Vec<Spec>,
    options: Options,
) -> Result<String> {
    let datasets: Vec<Arc<_>> = scenarios.iter().map(|scenario| scenario.data.clone()).collect();
    Job::run(py, options.threads, move |job| {
        let mut results = Vec::new();
        for data in &datasets {
            let evaluate = |spec: &Spec| cross_validate(job, data, &spec.on(job, data), options);
            let losses =
                applicable(&specs, data).into_iter().map(|spec| Ok((&*spec.name, evaluate(spec)?.losses)));
            results.push((&**data, losses.collect::<Result<Vec<_>>>()?));
        }
        let borrowed = results
            .iter()
            .map(|(data, row)| (*data, row.iter().map(|(name, losses)| (*name, losses)).collect()));
        Ok(serde_json::to_string(&select::compare(&borrowed.collect::<Vec<_>>(), options.seed))?)
    })
}

#[pyfunction]
pub fn tune(
    py: Python,
    scenario: &Scenario,
    spec: Spec,
    trials: usize,
    seconds: Option<f64>,
    options: Options,
) -> Result<String> {
    let data = scenario.data.clone();
    Job::run(py, options.threads, move |job| {
        let tuned = tuner(&spec, trials, seconds)?.tune(&data, options.seed, &|_| job.progress())?;
        let (settings, importance) = (tuned.config.settings(), &tuned.importance);
        Ok(json!({"settings": settings, "trials": tuned.trials, "importance": importance}).to_string())
    })
}

/// Writes the page, and gives its verdicts.
#[pyfunction]
pub fn report(
    py: Python,
    scenarios: Vec<PyRef<Scenario>>,
    specs: Vec<Spec>,
    path: PathBuf,
    options: Options,
) -> Result<Vec<String>> {
    let scenarios: Vec<_> =
        scenarios.iter().map(|scenario| (scenario.recorded.clone(), scenario.scoring.clone())).collect();
    let report = Job::run(py, options.threads, move |job| {
        let mut studies = Vec::new();
        for (scenario, scoring) in &scenarios {
            let mut study = Study::new(scenario, scoring)?;
            let (data, has_features) = (study.data().clone(), study.has_features());
            for spec in applicable(&specs, &data).into_iter().filter(|_| has_features) {
                let folds = Folds::of(&data, options.repetition, options.seed)?;
                study.evaluate(&spec.name, &spec.on(job, &data), &folds, options.seed, &|| job.progress())?;
            }
            studies.push(study);
        }
        Ok(Report::new(&studies, options.seed)?)
    })?;
    py.detach(|| files::Output::replacing(path).write_all(report.html()))?;
    Ok(report.verdicts())
}
