//! Data that is legal, but would make results misleading.

use itertools::Itertools;

use super::features::INSTANCES;
use super::runs;
use crate::names::listed;
use crate::{Dataset, Scenario, Scoring, Status};

/// Each suspicion, with the file that it concerns.
pub fn find(scenario: &Scenario) -> Vec<(String, String)> {
    let data = match Dataset::new(scenario, &Scoring::default()) {
        Ok(data) => data,
        Err(error) => {
            return vec![(runs::FILE.into(), format!("only `predict` can use this folder: {error}"))];
        }
    };
    let (values, costs) = (INSTANCES.file("values"), INSTANCES.file("costs"));
    let suspects = [
        (runs::FILE, early_timeouts(&data)),
        (runs::FILE, ok_but_unsolved(scenario, &data)),
        (runs::FILE, idle_algorithms(&data)),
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
    let (solved, unsolved): (Vec<f64>, Vec<f64>) =
        data.loss.iter().partition(|&&loss| data.objective.solves(loss));
    let latest = solved.iter().copied().reduce(f64::max)?;
    (solved.len().min(unsolved.len()) >= 30 && latest < cutoff / 2.0).then(|| {
        format!(
            "no run is solved after {latest:.0} s though the cutoff is {cutoff} s; was the real limit lower?"
        )
    })
}

fn ok_but_unsolved(scenario: &Scenario, data: &Dataset) -> Option<String> {
    data.objective.cutoff()?;
    let count = scenario
        .runs
        .iter()
        .filter(|run| run.status == Status::Ok && !data.objective.solves(run.values[0]))
        .count();
    (count > 0)
        .then(|| format!("{count} runs are 'ok' with no time within the cutoff; they count as unsolved"))
}

fn idle_algorithms(data: &Dataset) -> Option<String> {
    let columns = data.algorithms.iter().zip(data.loss.columns());
    let idle = columns.filter(|(_, losses)| !losses.iter().any(|&loss| data.objective.solves(loss)));
    complaint("algorithms that solve nothing", idle.map(|(name, _)| name))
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
