//! What a collection found, for its user.

use itertools::Itertools;
use serde::Serialize;
use solvefolio_scenario::Status;

use super::Work;
use super::assemble::Placed;

/// The outcome of a collection.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// How many instances the scenario has.
    pub instances: usize,
    /// The time limit of a run.
    pub cutoff: f64,
    /// The name of the measure that is scored.
    pub scored: String,
    /// In the order of their names.
    pub solvers: Vec<Tally>,
    /// Wrong answers, contradictions, crashes and instances that were left out.
    pub warnings: Vec<String>,
}

/// How one solver's runs ended.
#[derive(Clone, Debug, Serialize)]
pub struct Tally {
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
    /// PAR10, or the mean of the qualities that it gave.
    pub mean: f64,
}

/// Counts each solver's runs, and adds a warning for each that was wrong or failed.
pub(super) fn tally<'a>(
    work: &Work,
    runs: impl Iterator<Item = &'a Placed<'a>>,
    warnings: &mut Vec<String>,
) -> Vec<Tally> {
    let by_solver =
        runs.into_group_map_by(|placed| placed.solver).into_iter().sorted_by_key(|&(name, _)| name);
    let tally = |(name, runs): (&str, Vec<&Placed>)| {
        let (wrong, honest): (Vec<&Placed>, Vec<&Placed>) = runs.iter().partition(|placed| placed.run.wrong);
        let with = |statuses: &[Status]| {
            honest.iter().copied().filter(|placed| statuses.contains(&placed.run.status)).collect_vec()
        };
        let failed = with(&[Status::Crash, Status::Other]);
        for (what, runs) in [("answered wrongly", &wrong), ("failed", &failed)] {
            if let Some(Placed { instance, run, .. }) =
                runs.iter().find(|placed| !placed.run.remark.is_empty())
            {
                let (count, instance) = (runs.len(), &work.instances[*instance].name);
                warnings.push(format!("'{name}' {what} in {count} runs, as on '{instance}': {}", run.remark));
            }
        }
        let score = |Placed { run, .. }: &Placed| match run.status {
            _ if work.portfolio.domain.maximizes().is_some() => run.quality,
            Status::Ok => Some(work.terms.clock.pick(run.cpu, run.wall)),
            _ => Some(10.0 * work.terms.cutoff),
        };
        let scores = runs.iter().copied().filter_map(score).collect_vec();
        Tally {
            name: name.into(),
            solved: with(&[Status::Ok]).len(),
            timeouts: with(&[Status::Timeout]).len(),
            memouts: with(&[Status::Memout]).len(),
            failed: failed.len(),
            wrong: wrong.len(),
            mean: scores.iter().sum::<f64>() / scores.len() as f64,
        }
    };
    by_solver.map(tally).collect()
}
