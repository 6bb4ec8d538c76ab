//! From journal entries to a scenario, with contradictions between solvers settled.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde_json::json;
use solvefolio_scenario::names::{Interner, listed};
use solvefolio_scenario::{Folds, GroundTruth, Measure, RunRecord, Scenario, Status};

use super::journal::{Entry, Finding, Key, Run};
use super::{Job, Summary, Terms, Work, summary};
use crate::portfolio::template::SEED;
use crate::{Clock, Domain, Error, Listed, Measured, Solver};

/// How the scenario is named and split.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Its `scenario_id`.
    pub name: String,
    /// The number of folds, at most.
    pub folds: usize,
    /// Whether the instances of one folder share a fold.
    pub families: bool,
}

/// A run, with its place in the scenario.
pub struct Placed<'a> {
    pub instance: usize,
    pub solver: &'a str,
    pub repetition: u32,
    pub run: Run,
}

/// All that is known of one instance.
struct Findings<'a> {
    listed: &'a Listed,
    features: Vec<Measured>,
    runs: Vec<Placed<'a>>,
}

pub fn assemble(
    work: &Work,
    jobs: &[Job],
    entries: &HashMap<Key, Entry>,
    layout: &Layout,
) -> Result<(Scenario, Summary), Error> {
    let mut all = gather(work, jobs, entries)?;
    let mut warnings = refute_false_unsat(&mut all);
    let solvers = summary::tally(work, all.iter().flat_map(|findings| &findings.runs), &mut warnings);
    warnings.extend(failed_features(&all));
    if work.portfolio.domain.maximizes().is_some() {
        warnings.extend(drop_blank(&mut all));
        if all.is_empty() {
            return Err(Error::Unusable(format!("no run gave a quality\n{}", warnings.join("\n"))));
        }
    }
    let scenario = scenario(work, &all, layout)?;
    let scored = scenario.measures[0].name.clone();
    Ok((scenario, Summary { instances: all.len(), cutoff: work.terms.cutoff, scored, solvers, warnings }))
}

fn scenario(work: &Work, all: &[Findings], layout: &Layout) -> Result<Scenario, Error> {
    let Work { portfolio, terms: Terms { cutoff, clock, memory, seed, .. }, .. } = work;
    let quality = portfolio.domain.maximizes();
    let algorithms: Interner = portfolio.solvers.keys().collect();
    let mut runs = Vec::new();
    for (instance, findings) in all.iter().enumerate() {
        for &Placed { solver, repetition, run: Run { status, cpu, wall, quality: value, .. }, .. } in
            &findings.runs
        {
            let algorithm = algorithms.get(solver).expect("jobs come from the portfolio");
            let value = quality.map(|_| value.unwrap_or(f64::NAN));
            let values = value.into_iter().chain(clock.pick([cpu, wall], [wall, cpu])).collect();
            runs.push(RunRecord { instance, algorithm, repetition, values, status });
        }
    }
    let listed = all.iter().map(|findings| findings.listed);
    let groups = listed.clone().map(|listed| if layout.families { listed.family() } else { &listed.name });
    // A lone instance has no folds.
    let folds = Folds::seeded(&groups.collect_vec(), layout.folds, *seed).ok();
    let features = all.iter().map(|findings| findings.features.clone()).collect_vec();
    let mut notes = serde_json::Map::from_iter([("features_cutoff_time".into(), json!(cutoff))]);
    notes.extend(memory.map(|bytes| ("algorithm_cutoff_memory".into(), json!(bytes >> 20))));
    let describe = |(name, solver): (&String, &Solver)| {
        Ok((
            name.clone(),
            json!({ "configuration": "", "deterministic": !solver.template(false)?.mentions(SEED) }),
        ))
    };
    notes.insert(
        "metainfo_algorithms".into(),
        portfolio.solvers.iter().map(describe).collect::<Result<_, Error>>()?,
    );
    Ok(Scenario {
        name: layout.name.clone(),
        instances: listed.map(|listed| listed.name.clone()).collect(),
        algorithms: algorithms.names().into(),
        measures: measures(quality, *clock),
        cutoff: Some(*cutoff),
        runs,
        features: portfolio.feature_table(&features)?,
        folds: folds.iter().map(|folds| folds.labels().into()).collect(),
        ground_truth: if portfolio.domain == Domain::Sat { ground_truth(all) } else { Default::default() },
        notes,
        ..Scenario::default()
    })
}

/// Takes out the instances on which no run gave a quality, since nothing can be scored there, and names them.
fn drop_blank(all: &mut Vec<Findings>) -> Option<String> {
    let is_blank = |findings: &mut Findings| findings.runs.iter().all(|placed| placed.run.quality.is_none());
    let blank = all.extract_if(.., is_blank).map(|findings| &findings.listed.name).collect_vec();
    (!blank.is_empty()).then(|| format!("left out, since no run gave a quality: {}", listed(&blank)))
}

fn failed_features(all: &[Findings]) -> Option<String> {
    let mut failures = all.iter().filter_map(|findings| {
        let step = findings.features.iter().find(|step| !step.remark.is_empty())?;
        Some(format!("as on '{}': {}", findings.listed.name, step.remark))
    });
    let first = failures.next()?;
    Some(format!("the feature command failed on {} instances, {first}", 1 + failures.count()))
}

fn gather<'a>(
    work: &'a Work,
    jobs: &'a [Job],
    entries: &HashMap<Key, Entry>,
) -> Result<Vec<Findings<'a>>, Error> {
    let Terms { cutoff, clock, .. } = work.terms;
    let mut all = work
        .instances
        .iter()
        .map(|listed| Findings { listed, features: Vec::new(), runs: Vec::new() })
        .collect_vec();
    for Job { instance, key } in jobs {
        match (entries.get(key).map(|entry| entry.result.clone()), &key.solver) {
            (Some(Finding::Features(steps)), None) => all[*instance].features = steps,
            (Some(Finding::Run(mut run)), Some(solver)) => {
                // The run may date from a longer cutoff, and a killed one overshoots a little.
                let seconds = clock.pick(&mut run.cpu, &mut run.wall);
                if run.quality.is_none() && (run.status == Status::Timeout || *seconds > cutoff) {
                    (*seconds, run.status) = (cutoff, Status::Timeout);
                }
                all[*instance].runs.push(Placed {
                    instance: *instance,
                    solver,
                    repetition: key.repetition,
                    run,
                });
            }
            _ => {
                return Err(Error::Unusable(format!(
                    "jobs on '{}' are still to be done",
                    all[*instance].listed.name
                )));
            }
        }
    }
    Ok(all)
}

impl Findings<'_> {
    fn claims(&self, satisfiable: bool) -> bool {
        let claims = self.features.iter().map(|step| step.satisfiable);
        claims.chain(self.runs.iter().map(|placed| placed.run.satisfiable)).contains(&Some(satisfiable))
    }
}

/// A checked model refutes every UNSAT on its instance. The other UNSAT answers of a refuted solver cannot be
/// checked and are void too: a selector would learn to trust them.
fn refute_false_unsat(all: &mut [Findings]) -> Vec<String> {
    let mut refuted: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for findings in all.iter_mut().filter(|findings| findings.claims(true)) {
        for placed in findings.runs.iter_mut().filter(|placed| placed.run.satisfiable == Some(false)) {
            placed.run.wrong = true;
            placed.run.remark = "said UNSATISFIABLE, but a model was found and checked".into();
            refuted.entry(placed.solver).or_default().push(&findings.listed.name);
        }
    }
    for Placed { solver, run, .. } in all.iter_mut().flat_map(|findings| &mut findings.runs) {
        if run.satisfiable == Some(false) && refuted.contains_key(solver) {
            (run.status, run.satisfiable) = (Status::Other, None);
        }
    }
    let warning = |(solver, mut names): (&str, Vec<&str>)| {
        names.dedup();
        format!(
            "'{solver}' contradicts a checked model of {}; none of its UNSAT answers counts",
            listed(&names)
        )
    };
    refuted.into_iter().map(warning).collect()
}

fn measures(quality: Option<bool>, clock: Clock) -> Vec<Measure> {
    let quality = quality.map(|maximize| Measure { name: "quality".into(), runtime: false, maximize });
    let times = clock.pick(["cpu_time", "wall_time"], ["wall_time", "cpu_time"]);
    quality
        .into_iter()
        .chain(times.map(|name| Measure { name: name.into(), runtime: true, maximize: false }))
        .collect()
}

fn ground_truth(all: &[Findings]) -> GroundTruth {
    let truth = |findings: &Findings| {
        [(true, "SAT"), (false, "UNSAT")]
            .into_iter()
            .find(|&(claim, _)| findings.claims(claim))
            .map(|(_, word)| word.into())
    };
    GroundTruth {
        columns: vec!["satunsat".into()],
        rows: all.iter().map(|findings| vec![truth(findings)]).enumerate().collect(),
    }
}
