//! What a collection found, for its user.

use itertools::Itertools;
use serde::Serialize;
use solvefolio_scenario::Status;

use super::findings::InstanceFindings;
use super::work::Workbench;
use crate::Outcome;
use crate::process::one_line;

/// A warning shows so many characters from the end of a failed run's output. The journal has more.
const SHOWN_OUTPUT: usize = 300;

/// The outcome of a collection.
#[derive(Clone, Debug, Serialize)]
pub struct CollectSummary {
    /// How many instances the scenario has.
    pub instances: usize,
    /// The time limit of a run.
    pub cutoff: f64,
    /// The name of the measure that is scored.
    pub scored: String,
    /// In the order of their names.
    pub solvers: Vec<SolverTally>,
    /// Wrong answers, contradictions, crashes and instances that were left out.
    pub warnings: Vec<String>,
}

/// How one solver's runs ended.
#[derive(Clone, Debug, Serialize)]
pub struct SolverTally {
    /// The solver.
    pub name: String,
    /// Runs that count as solved.
    pub solved: usize,
    /// Runs that ran out of time.
    pub timeouts: usize,
    /// Runs that ran out of memory.
    pub memouts: usize,
    /// Runs that crashed or gave no answer that counts.
    pub failed: usize,
    /// Runs whose answer is false.
    pub wrong: usize,
    /// Runs that were stopped before the cutoff, to save the budget.
    pub capped: usize,
    /// Runs that were not made, for the same reason.
    pub unknown: usize,
    /// PAR10, or the mean of the qualities or gaps that it gave. None if it gave none, or runs are capped or unknown.
    pub mean: Option<f64>,
}

/// A run with its instance.
type Sighting<'a> = (&'a InstanceFindings<'a>, &'a Outcome);

/// Counts the runs of `solver`, and adds a warning if it was wrong or failed.
pub fn tally(
    bench: &Workbench,
    solver: usize,
    all: &[InstanceFindings],
    warnings: &mut Vec<String>,
) -> SolverTally {
    let name = &bench.solvers[solver].name;
    let mut runs: Vec<Sighting> = Vec::new();
    for findings in all {
        runs.extend(
            findings.runs.iter().filter(|run| run.solver == solver).map(|run| (findings, &run.outcome)),
        );
    }
    let (wrong, honest): (Vec<Sighting>, Vec<Sighting>) = runs.iter().partition(|(_, outcome)| outcome.wrong);
    let count = |status| honest.iter().filter(|(_, outcome)| outcome.status == status).count();
    let failed =
        honest.iter().copied().filter(|(_, run)| matches!(run.status, Status::Crash | Status::Other));
    let failed = failed.collect_vec();
    warnings.extend(warning(name, "answered wrongly", &wrong));
    warnings.extend(warning(name, "failed", &failed));

    let capped = count(Status::Capped);
    let unknown = all.len() * bench.terms.repetitions as usize - runs.len();
    let scores = runs.iter().filter_map(|&run| score(bench, run)).collect_vec();
    let has_mean = capped + unknown == 0 && !scores.is_empty();
    SolverTally {
        name: name.clone(),
        solved: count(Status::Ok),
        timeouts: count(Status::Timeout),
        memouts: count(Status::Memout),
        failed: failed.len(),
        wrong: wrong.len(),
        capped,
        unknown,
        mean: has_mean.then(|| scores.iter().sum::<f64>() / scores.len() as f64),
    }
}

fn score(bench: &Workbench, (findings, outcome): Sighting) -> Option<f64> {
    let domain = &bench.portfolio.domain;
    match domain.maximizes() {
        Some(maximize) if domain.is_relative() => Some(findings.gap(outcome.quality?, maximize)),
        Some(_) => outcome.quality,
        None if outcome.status == Status::Ok => Some(bench.terms.clock.pick(outcome.cpu, outcome.wall)),
        None => Some(10.0 * bench.terms.cutoff),
    }
}

/// Shows one of `runs`, and one that printed something if there is any.
fn warning(solver: &str, what: &str, runs: &[Sighting]) -> Option<String> {
    let (findings, outcome) = runs.iter().min_by_key(|(_, outcome)| outcome.output_end.trim().is_empty())?;
    let instance = &findings.listed.name;
    let mut text =
        format!("'{solver}' {what} in {} runs, as on '{instance}': {}", runs.len(), outcome.remark);
    let output = one_line(&outcome.output_end);
    if !output.is_empty() {
        text += "; its output ends: ";
        text.extend(output.chars().tail(SHOWN_OUTPUT));
    }
    Some(text)
}
