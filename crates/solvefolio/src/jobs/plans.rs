//! Plans in files and in words.

use itertools::Itertools;
use solvefolio_scenario::files::Output;
use solvefolio_scenario::{FeatureSchema, Instances, Plan, Slot, Step, table, write_plans};

use super::JobError;

/// Writes plans, each with its row in `instances`: as CSV, or as JSON schedules if the file ends in `.json`.
pub fn write<'a>(
    file: &Output,
    instances: &Instances,
    algorithms: &[String],
    plans: impl Iterator<Item = (usize, &'a Plan)> + Clone,
) -> Result<(), JobError> {
    let is_json = file.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    Ok(file.write(|out| match is_json {
        true => table::write_schedules(out, instances, algorithms, plans),
        false => write_plans(out, instances, algorithms, plans),
    })?)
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
