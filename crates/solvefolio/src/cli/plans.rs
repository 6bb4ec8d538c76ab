//! Plans in files and in words.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use solvefolio_scenario::{FeatureSchema, Instances, Plan, Slot, Step, files, table, write_plans};

use crate::cli::output;

/// Writes plans, each with its row in `instances`: as CSV, or as JSON schedules if `path` ends in `.json`.
pub fn write<'a>(
    path: &Path,
    instances: &Instances,
    algorithms: &[String],
    plans: impl Iterator<Item = (usize, &'a Plan)> + Clone,
) -> Result<()> {
    let write = |out: &mut dyn std::io::Write| match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("json") => {
            table::write_schedules(out, instances, algorithms, plans)
        }
        _ => write_plans(out, instances, algorithms, plans),
    };
    Ok(output::busy("writing", || files::write_atomically(path, write))?)
}

/// One core's steps, such as "clasp for 2 s, then features Pre + Basic, then kissat".
pub fn describe(steps: &[Step], schema: &FeatureSchema, algorithms: &[String]) -> String {
    let name = |step: &Step| match *step {
        Step::Features(step) => schema.steps[step].name.clone(),
        Step::Run(Slot { algorithm, budget: Some(seconds), .. }) => {
            format!("{} for {seconds} s", algorithms[algorithm])
        }
        Step::Run(Slot { algorithm, budget: None, .. }) => algorithms[algorithm].clone(),
    };
    let stages = steps.chunk_by(|a, b| matches!((a, b), (Step::Features(_), Step::Features(_))));
    let label = |stage: &[Step]| if matches!(stage[0], Step::Features(_)) { "features " } else { "" };
    stages.map(|stage| format!("{}{}", label(stage), stage.iter().map(name).join(" + "))).join(", then ")
}
