//! Narrowing a scenario to a lower cutoff, some algorithms, or the instances that can be solved.

use itertools::Itertools;
use solvefolio_scenario::{Dataset, Scenario, Scoring, names};

use crate::jobs::JobError;

pub fn cutoff(scenario: &mut Scenario, cutoff: f64) -> Result<(), JobError> {
    let name = &scenario.name;
    if !scenario.measures.iter().any(|measure| measure.runtime) {
        return Err(JobError::Options(format!("{name} has no runtimes for --cutoff to limit")));
    }
    let limit = scenario.cutoff.replace(cutoff).unwrap_or(f64::MAX);
    if cutoff > 0.0 && cutoff <= limit {
        return Ok(());
    }
    Err(JobError::Options(format!("--cutoff must be above 0 and at most {limit}, where {name}'s runs end")))
}

/// Keeps the `wanted` algorithms, or all if none is named, but for the `excluded` ones.
pub fn algorithms(scenario: &mut Scenario, wanted: &[String], excluded: &[String]) -> Result<(), JobError> {
    if wanted.is_empty() && excluded.is_empty() {
        return Ok(());
    }
    let mut kept = vec![wanted.is_empty(); scenario.algorithms.len()];
    for (names, keep) in [(wanted, true), (excluded, false)] {
        for name in names {
            kept[names::position(
                "algorithm",
                name.trim(),
                scenario.algorithms.iter().map(String::as_str),
            )?] = keep;
        }
    }
    if !kept.contains(&true) {
        return Err(JobError::Options(format!("--exclude leaves {} no algorithm", scenario.name)));
    }
    scenario.retain_algorithms(&kept);
    Ok(())
}

pub fn solvable(scenario: &mut Scenario, scoring: &Scoring) -> Result<(), JobError> {
    let data = Dataset::new(scenario, scoring)?;
    let rows = data.instances.rows_of(&scenario.instances);
    let kept = rows.into_iter().map(|row| data.is_solvable(row)).collect_vec();
    if !kept.contains(&true) {
        return Err(JobError::Options(format!("--solvable-only leaves {} no instance", scenario.name)));
    }
    scenario.retain_instances(&kept);
    Ok(())
}
