//! The jobs on scenarios in memory, with selectors that may be written in Python.

use std::path::PathBuf;

use pyo3::prelude::*;
use solvefolio::jobs::compare::{CompareOptions, compare_on};
use solvefolio::jobs::evaluate::{EvaluateOptions, evaluate_on};
use solvefolio::jobs::experiment::{Contender, Contest, Experiment};
use solvefolio::jobs::online::{OnlineOptions, online_on};
use solvefolio::jobs::report::{ReportOptions, report_on};
use solvefolio::jobs::score::{ScoreOptions, score_on};
use solvefolio::jobs::settings::SelectorsOptions;
use solvefolio::jobs::train::{TrainOptions, train_on};
use solvefolio::jobs::tune::{TuneOptions, tune_on};
use solvefolio_scenario::Losses;
use solvefolio_scenario::files::InputFiles;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::options::parse;
use crate::plans::Plans;
use crate::scenario::PyScenario;
use crate::spec::Spec;

/// Each instance's loss under the selector, the single best and the virtual best.
type LossColumns = [Vec<f64>; 3];

/// Refuses `outputs` that would replace a file from which a scenario was read. A job knows only its first one's.
fn protect<'a>(
    scenarios: impl IntoIterator<Item = &'a PyScenario>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let mut inputs = InputFiles::of(scenarios.into_iter().flat_map(|scenario| scenario.source.files()));
    outputs.into_iter().try_for_each(|path| Ok(inputs.output(path).map(drop)?))
}

/// The result; each seed's losses; and the first seed's plans.
#[pyfunction]
pub fn evaluate(
    py: Python,
    scenario: PyScenario,
    test: Option<PyScenario>,
    spec: Spec,
    keywords: &str,
    threads: Option<usize>,
) -> Result<(String, Vec<LossColumns>, Plans)> {
    let mut options = EvaluateOptions { source: scenario.source.clone(), ..parse(keywords)? };
    if options.tune.is_some() {
        spec.check_built_in()?;
    }
    spec.apply_to(&mut options.selector);
    protect(&test, options.plans.iter().chain(&options.protocol.losses).chain(&options.runs))?;
    Call::run(py, threads, move |call| {
        let test = test.as_ref().map(|test| &*test.data);
        let experiment =
            options.protocol.experiment(scenario.data, test, &options.source, options.seed, call)?;
        let contender =
            if spec.is_built_in() { options.contender()? } else { spec.contender(call, &experiment) };
        let mut result = evaluate_on(experiment, &contender, &options, call)?;
        let json = serde_json::to_string(&result)?;

        let mut evaluations = result.experiment.entrants.remove(0).evaluations;
        let data = &result.experiment.data;
        let plans = Plans::new(data, data.instances.clone(), std::mem::take(&mut evaluations[0].plans));
        let columns = evaluations.into_iter().map(|evaluation| {
            let Losses { selector, single_best, virtual_best, .. } = evaluation.losses;
            [selector, single_best, virtual_best]
        });
        Ok((json, columns.collect(), plans))
    })
}

/// Those of `specs`, and those of the files that `options` name.
fn contenders<'a>(
    specs: &'a [Spec],
    options: &SelectorsOptions,
    call: &'a Call,
    experiment: &Experiment,
) -> Result<Vec<Contender<'a>>> {
    let of_files = options.configs(&[])?.into_iter().map(|(name, config)| Contender::built_in(name, config));
    Ok(specs.iter().map(|spec| spec.contender(call, experiment)).chain(of_files).collect())
}

#[pyfunction]
pub fn compare(
    py: Python,
    scenarios: Vec<PyScenario>,
    test: Option<PyScenario>,
    specs: Vec<Spec>,
    keywords: &str,
    threads: Option<usize>,
) -> Result<String> {
    let options: CompareOptions = parse(keywords)?;
    protect(scenarios.iter().chain(&test), &options.protocol.losses)?;
    Call::run(py, threads, move |call| {
        let test = test.as_ref().map(|test| &*test.data);
        let mut contests = Vec::new();
        for PyScenario { data, source, .. } in scenarios {
            let experiment = options.protocol.experiment(data, test, &source, options.seed, call)?;
            contests.push(Contest {
                contenders: contenders(&specs, &options.selectors, call, &experiment)?,
                experiment,
            });
        }
        Ok(serde_json::to_string(&compare_on(contests, &options, call)?)?)
    })
}

#[pyfunction]
pub fn report(
    py: Python,
    scenarios: Vec<PyScenario>,
    test: Option<PyScenario>,
    specs: Vec<Spec>,
    keywords: &str,
    threads: Option<usize>,
) -> Result<String> {
    let mut options: ReportOptions = parse(keywords)?;
    protect(scenarios.iter().chain(&test), options.protocol.losses.iter().chain([&options.output]))?;
    Call::run(py, threads, move |call| {
        let test = test.map(|test| test.recorded()).transpose()?;
        let mut subjects = Vec::new();
        for scenario in scenarios {
            options.source = scenario.source.clone();
            let mut subject =
                options.subject(scenario.recorded()?, test.clone(), scenario.source.scoring(), call)?;
            if let Some(contest) = &mut subject.contest {
                contest.contenders = contenders(&specs, &options.selectors, call, &contest.experiment)?;
            }
            subjects.push(subject);
        }
        Ok(serde_json::to_string(&report_on(subjects, &options, call)?)?)
    })
}

/// Does the job of this `name`, which takes no selector from Python. Only `score` has a `training` scenario.
#[pyfunction]
pub fn run_on(
    py: Python,
    name: String,
    scenario: PyScenario,
    training: Option<PyScenario>,
    spec: Option<Spec>,
    keywords: String,
    threads: Option<usize>,
) -> Result<String> {
    spec.iter().try_for_each(Spec::check_built_in)?;
    Call::run(py, threads, move |call| {
        let source = scenario.source.clone();
        Ok(match name.as_str() {
            "online" => {
                let options = OnlineOptions { source, ..parse(&keywords)? };
                serde_json::to_string(&online_on(&*scenario.recorded()?, &options, call)?)?
            }
            "score" => {
                let options = ScoreOptions { source, ..parse(&keywords)? };
                let training = training.as_ref().map(|training| &*training.data);
                serde_json::to_string(&score_on(scenario.data, training, &options, call)?)?
            }
            "train" => {
                let mut options = TrainOptions { source, ..parse(&keywords)? };
                spec.iter().for_each(|spec| spec.apply_to(&mut options.selector));
                serde_json::to_string(&train_on(&scenario.data, &options, call)?)?
            }
            "tune" => {
                let mut options = TuneOptions { source, ..parse(&keywords)? };
                spec.iter().for_each(|spec| spec.apply_to(&mut options.selector));
                serde_json::to_string(&tune_on(&scenario.data, &options, call)?)?
            }
            _ => return Err(Error::value(format!("there is no job '{name}'"))),
        })
    })
}
