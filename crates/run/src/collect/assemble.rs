//! From a collection's findings to a scenario.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Map, Value, json};
use solvefolio_scenario::names::listed;
use solvefolio_scenario::{Folds, GroundTruth, Measure, RunRecord, Scenario};

use super::findings::{InstanceFindings, PlacedRun};
use super::work::Workbench;
use super::{CollectSummary, Collection, summary};
use crate::portfolio::template::SEED;
use crate::{Claim, Domain, Error, Judgement};

/// How the scenario is named and split.
#[derive(Clone, Debug)]
pub struct ScenarioLayout {
    /// Its `scenario_id`.
    pub name: String,
    /// The number of folds, at most.
    pub folds: usize,
    /// Whether the instances of one folder share a fold.
    pub families: bool,
}

impl Collection {
    /// The scenario of the jobs that are done.
    pub fn assemble(&self, layout: &ScenarioLayout) -> Result<(Scenario, CollectSummary), Error> {
        let bench = &self.bench;
        let (mut all, judgement) = self.findings()?;
        let mut warnings = judgement.warnings.clone();
        let solvers = (0..bench.solvers.len())
            .map(|solver| summary::tally(bench, solver, &all, &mut warnings))
            .collect();
        if bench.portfolio.domain.maximizes().is_some() {
            warnings.extend(drop_blank(&mut all));
            if all.is_empty() {
                return Err(Error::Unusable(format!("no run gave a quality\n{}", warnings.join("\n"))));
            }
        }
        let scenario = scenario(bench, &all, judgement, layout, &mut warnings)?;
        let scored = scenario.measures[0].name.clone();
        Ok((
            scenario,
            CollectSummary { instances: all.len(), cutoff: bench.terms.cutoff, scored, solvers, warnings },
        ))
    }
}

fn scenario(
    bench: &Workbench,
    all: &[InstanceFindings],
    judgement: Judgement,
    layout: &ScenarioLayout,
    warnings: &mut Vec<String>,
) -> Result<Scenario, Error> {
    let mut runs = Vec::new();
    let mut features = bench.portfolio.feature_rows()?;
    for (instance, findings) in all.iter().enumerate() {
        runs.extend(findings.runs.iter().map(|run| record(bench, instance, findings, run)));
        features.push(&findings.features)?;
    }
    let families = all.iter().map(|findings| findings.listed.family().to_owned());
    let groups = if layout.families { families.collect() } else { Vec::new() };
    let instances = all.iter().map(|findings| findings.listed.name.clone()).collect_vec();
    warnings.extend(features.warnings(&instances));
    Ok(Scenario {
        name: layout.name.clone(),
        instances,
        algorithms: bench.portfolio.solvers.keys().cloned().collect(),
        measures: measures(bench),
        cutoff: Some(bench.terms.cutoff),
        runs,
        features: features.finish()?,
        folds: folds(all, layout, bench.terms.seed).iter().map(|folds| folds.labels().into()).collect(),
        groups,
        ground_truth: ground_truth(&bench.portfolio.domain, all, &judgement),
        distrust: judgement
            .distrust
            .into_iter()
            .filter(|(name, _)| bench.portfolio.solvers.contains_key(name))
            .collect(),
        notes: notes(bench)?,
        ..Scenario::default()
    })
}

/// The scored one comes first.
fn measures(bench: &Workbench) -> Vec<Measure> {
    let domain = &bench.portfolio.domain;
    let mut measures = Vec::new();
    if let Some(maximize) = domain.maximizes() {
        if domain.is_relative() {
            measures.push(Measure { name: "gap".into(), runtime: false, maximize: false });
        }
        measures.push(Measure { name: "quality".into(), runtime: false, maximize });
    }
    let times = bench.terms.clock.pick(["cpu_time", "wall_time"], ["wall_time", "cpu_time"]);
    measures.extend(times.map(|name| Measure { name: name.into(), runtime: true, maximize: false }));
    measures
}

/// Its values are in the order of [`measures`].
fn record(bench: &Workbench, instance: usize, findings: &InstanceFindings, run: &PlacedRun) -> RunRecord {
    let domain = &bench.portfolio.domain;
    let outcome = &run.outcome;
    let mut values = Vec::new();
    if let Some(maximize) = domain.maximizes() {
        if domain.is_relative() {
            values.push(outcome.quality.map_or(f64::NAN, |quality| findings.gap(quality, maximize)));
        }
        values.push(outcome.quality.unwrap_or(f64::NAN));
    }
    values.extend(bench.terms.clock.pick([outcome.cpu, outcome.wall], [outcome.wall, outcome.cpu]));
    RunRecord {
        instance,
        algorithm: run.solver,
        repetition: run.repetition,
        values: values.into(),
        status: outcome.status,
    }
}

/// Copies of an instance share a fold, unless there is nothing else. A lone instance has no folds.
fn folds(all: &[InstanceFindings], layout: &ScenarioLayout, seed: u64) -> Option<Folds> {
    let seeded = |groups: Vec<&str>| Folds::seeded(&groups, layout.folds, seed).ok();
    if layout.families {
        return seeded(all.iter().map(|findings| findings.listed.family()).collect());
    }
    let mut first_copy = HashMap::new();
    let originals =
        all.iter().map(|findings| *first_copy.entry(findings.content).or_insert(&*findings.listed.name));
    seeded(originals.collect())
        .or_else(|| seeded(all.iter().map(|findings| &*findings.listed.name).collect()))
}

fn notes(bench: &Workbench) -> Result<Map<String, Value>, Error> {
    let mut notes = Map::from_iter([("features_cutoff_time".into(), json!(bench.terms.cutoff))]);
    notes.extend(bench.terms.memory.map(|bytes| ("algorithm_cutoff_memory".into(), json!(bytes >> 20))));
    let mut algorithms = Map::new();
    for (name, solver) in &bench.portfolio.solvers {
        let deterministic = !solver.template(false)?.mentions(SEED);
        algorithms.insert(name.clone(), json!({ "configuration": "", "deterministic": deterministic }));
    }
    notes.insert("metainfo_algorithms".into(), algorithms.into());
    Ok(notes)
}

/// Takes out the instances on which no run gave a quality, since nothing can be scored there, and names them.
fn drop_blank(all: &mut Vec<InstanceFindings>) -> Option<String> {
    let blank = all.extract_if(.., |findings| findings.runs.iter().all(|run| run.outcome.quality.is_none()));
    let blank = blank.map(|findings| &findings.listed.name).collect_vec();
    (!blank.is_empty()).then(|| format!("left out, since no run gave a quality: {}", listed(&blank)))
}

fn ground_truth(domain: &Domain, all: &[InstanceFindings], judgement: &Judgement) -> GroundTruth {
    let (column, spell): (_, fn(&Claim) -> String) = match domain {
        Domain::Sat => ("satunsat", |claim| claim.to_string().to_uppercase()),
        _ if judgement.truths.is_empty() => return GroundTruth::default(),
        _ => ("answer", Claim::to_string),
    };
    let rows = all.iter().map(|findings| vec![judgement.truths.get(&findings.listed.path).map(spell)]);
    GroundTruth { columns: vec![column.into()], rows: rows.enumerate().collect() }
}
