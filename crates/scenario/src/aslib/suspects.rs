//! Data that is legal, but would make results misleading.

use itertools::Itertools;

use super::features::INSTANCES;
use super::runs;
use crate::names::listed;
use crate::schema::SATZILLA_MARKERS;
use crate::{Dataset, Observed, Scenario, Scoring, Status, copies};

/// What would make results on `scenario` misleading, each after the file of an ASlib folder that it concerns.
pub fn suspicions(scenario: &Scenario, scoring: &Scoring) -> Vec<(String, String)> {
    let data = match Dataset::new(scenario, scoring) {
        Ok(data) => data,
        Err(error) => {
            return vec![(runs::FILE.into(), format!("only `predict` can use this folder: {error}"))];
        }
    };
    let values = INSTANCES.file("values");
    let costs = INSTANCES.file("costs");
    let suspects = [
        (runs::FILE, early_timeouts(&data)),
        (runs::FILE, ok_but_unsolved(scenario, &data)),
        (runs::FILE, idle_algorithms(&data)),
        (&values, copied_instances(&data)),
        (&values, results_among_features(&data)),
        (&values, marker_like_values(&data)),
        (&values, uninformative_features(&data)),
        (&values, missing_although_ok(scenario)),
        (&costs, unrecorded_costs(scenario, &data)),
        (&costs, times_among_features(&data)),
    ];
    suspects.into_iter().filter_map(|(file, message)| Some((file.into(), message?))).collect()
}

/// Among many runs, some end close to the real time limit.
fn early_timeouts(data: &Dataset) -> Option<String> {
    let cutoff = data.objective.cutoff()?;
    let solved = data.runs().iter().filter_map(Observed::solution);
    let timeouts = || data.runs().iter().filter(|&run| run == Observed::Censored(cutoff)).count();
    let latest = solved.clone().reduce(f64::max)?;
    (latest < cutoff / 2.0 && solved.count().min(timeouts()) >= 30).then(|| {
        format!(
            "no run is solved after {latest:.0} s though the cutoff is {cutoff} s; was the real limit lower?"
        )
    })
}

fn ok_but_unsolved(scenario: &Scenario, data: &Dataset) -> Option<String> {
    let cutoff = data.objective.cutoff().filter(|_| scenario.measures[0].runtime)?;
    let count = scenario.runs.iter().filter(|run| run.status == Status::Ok && run.values[0] > cutoff).count();
    (count > 0).then(|| format!("{count} runs are 'ok' after the cutoff; they count as unsolved"))
}

fn idle_algorithms(data: &Dataset) -> Option<String> {
    let idle = (0..data.algorithms.len()).filter(|&algorithm| solved_runs(data, algorithm).next().is_none());
    complaint("algorithms that solve nothing", idle.map(|algorithm| &data.algorithms[algorithm]))
}

/// The row and the loss of each run of `algorithm` that solved its instance.
fn solved_runs(data: &Dataset, algorithm: usize) -> impl Iterator<Item = (usize, f64)> {
    let runs = (0..data.len()).flat_map(move |row| data.runs().of(row, algorithm).map(move |run| (row, run)));
    runs.filter_map(|(row, run)| Some((row, run.solution()?)))
}

fn copied_instances(data: &Dataset) -> Option<String> {
    let copies = copies(data);
    let first = copies.first()?.iter().map(|&row| &data.instances.names[row]).collect_vec();
    let consequence = match data.given_folds.first() {
        Some(folds) if copies.iter().any(|rows| !rows.iter().map(|&row| folds[row]).all_equal()) => {
            "the given folds split some, which leaks test instances into training; --folds 10 draws folds that do not"
        }
        _ => "they share a fold",
    };
    Some(format!(
        "{} sets of instances look like copies of each other, such as {}; {consequence}",
        copies.len(),
        listed(&first)
    ))
}

/// A feature that equals a result is known only after the run that it is to predict.
fn results_among_features(data: &Dataset) -> Option<String> {
    const SAMPLE: usize = 200;
    let own = (0..data.algorithms.len()).map(|algorithm| {
        let runs = solved_runs(data, algorithm).dedup_by(|a, b| a.0 == b.0);
        (format!("'{}'", data.algorithms[algorithm]), runs.take(SAMPLE).collect_vec())
    });
    let best = data.virtual_best().into_iter().enumerate().filter(|&(row, _)| data.is_solvable(row));
    let mut results = own.chain([("the virtual best".into(), best.take(SAMPLE).collect())]).collect_vec();
    results.retain(|(_, runs)| runs.iter().unique_by(|(_, loss)| loss.to_bits()).count() > 2);
    let columns = data.instances.schema.features.iter().zip(data.instances.values.columns());
    let leaks = columns.filter_map(|(feature, values)| {
        let equals =
            |&(row, loss): &(usize, f64)| (values[row].abs() - loss.abs()).abs() <= 1e-6 * loss.abs();
        let (whose, _) = results.iter().find(|(_, runs)| runs.iter().all(equals))?;
        Some(format!("'{}' equals the result of {whose}", feature.name))
    });
    let leaks = leaks.take(10).join(", ");
    (!leaks.is_empty())
        .then(|| format!("{leaks}, which no selector could know; leave it out with --column ignore=NAME"))
}

fn marker_like_values(data: &Dataset) -> Option<String> {
    let columns = data.instances.schema.features.iter().zip(data.instances.values.columns());
    let marked = columns.filter(|(_, values)| values.iter().any(|value| SATZILLA_MARKERS.contains(value)));
    complaint(
        "-512 and -1024 mean 'missing' only among SATzilla's features, and count as numbers in",
        marked.map(|(feature, _)| &feature.name),
    )
}

fn uninformative_features(data: &Dataset) -> Option<String> {
    let columns = data.instances.schema.features.iter().zip(data.instances.values.columns());
    let constant = columns.filter(|(_, values)| values.iter().map(|value| value.to_bits()).all_equal());
    complaint("features that are constant or always missing", constant.map(|(feature, _)| &feature.name))
}

fn missing_although_ok(scenario: &Scenario) -> Option<String> {
    let steps = scenario.features.schema.steps.iter().enumerate().filter(|(index, step)| {
        let mut ok = scenario.features.records.iter().filter(|record| record.statuses[*index] == Status::Ok);
        ok.any(|record| step.provides.iter().any(|&feature| record.values[feature].is_nan()))
    });
    complaint("steps that say 'ok' but leave features missing", steps.map(|(_, step)| &step.name))
}

fn unrecorded_costs(scenario: &Scenario, data: &Dataset) -> Option<String> {
    let mut costs = scenario.features.records.iter().flat_map(|record| &record.costs).peekable();
    (data.objective.cutoff().is_some() && costs.peek().is_some() && costs.all(|cost| cost.is_nan()))
        .then(|| "no feature cost is recorded, so selectors get their features for free".into())
}

/// Extractors report their own running time as features; far less than that should not be charged.
fn times_among_features(data: &Dataset) -> Option<String> {
    let instances = &data.instances;
    let columns = instances.schema.features.iter().zip(instances.values.columns());
    let (names, times): (Vec<_>, Vec<f64>) = columns
        .filter(|(feature, _)| feature.name.to_lowercase().ends_with("time"))
        .map(|(feature, values)| (&feature.name, values.iter().filter(|value| **value > 0.0).sum::<f64>()))
        .unzip();
    let count = data.len() as f64;
    let (reported, charged) = (times.iter().sum::<f64>() / count, instances.costs.sum() / count);
    (data.objective.cutoff().is_some() && reported > 10.0 * charged).then(|| {
        format!(
            "{} look like feature times, {reported:.2} per instance in all, but only {charged:.2} s are charged",
            listed(&names)
        )
    })
}

fn complaint<'a>(what: &str, names: impl Iterator<Item = &'a String>) -> Option<String> {
    let names = names.collect_vec();
    (!names.is_empty()).then(|| format!("{what}: {}", listed(&names)))
}
