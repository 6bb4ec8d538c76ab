//! Plans as the JSON schedules of the 2017 Open Algorithm Selection Challenge:
//! `{"instance": ["step", ["algorithm", 30], "algorithm"]}`.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use itertools::Itertools;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::json::parse_json;
use crate::names::{self, Interner};
use crate::{Error, FeatureSchema, Instances, Plan, Problem, Slot, Step, files};

const SIZE_LIMIT: u64 = 512 << 20;
/// Parsed JSON takes many times the room of its text, so schedules are parsed one at a time, up to this size.
const SCHEDULE_LIMIT: usize = 1 << 20;

/// Writes the schedule of each plan, given with its row in `instances`. The format knows only one core.
pub fn write_schedules<'a>(
    out: &mut dyn io::Write,
    instances: &Instances,
    algorithms: &[String],
    plans: impl Iterator<Item = (usize, &'a Plan)> + Clone,
) -> io::Result<()> {
    if plans.clone().any(|(_, plan)| plan.cores.len() > 1) {
        return Err(io::Error::other("JSON schedules are for one core; write plans for several as CSV"));
    }
    let entry = |step: &Step| match *step {
        Step::Features(step) => json!(instances.schema.steps[step].name),
        Step::Run(Slot { algorithm, budget: None, .. }) => json!(algorithms[algorithm]),
        Step::Run(Slot { algorithm, budget: Some(seconds), .. }) => json!([algorithms[algorithm], seconds]),
    };
    let lines = plans.map(|(row, plan)| {
        let schedule: Value = plan.cores.iter().flatten().map(entry).collect();
        format!("  {}: {schedule}", json!(instances.names[row]))
    });
    writeln!(out, "{{\n{}\n}}", lines.format(",\n"))
}

/// Reads schedules as plans, each with its row in `instances`. Not every instance needs to have one.
pub fn read_schedules(
    path: &Path,
    instances: &Instances,
    algorithms: &[String],
) -> Result<Vec<(usize, Plan)>, Error> {
    parse(path, &files::read_text(path, SIZE_LIMIT)?, instances, algorithms)
}

pub(super) fn parse(
    path: &Path,
    text: &str,
    instances: &Instances,
    algorithms: &[String],
) -> Result<Vec<(usize, Plan)>, Error> {
    let schedules: BTreeMap<String, &RawValue> = parse_json(path, text)?;
    if schedules.is_empty() {
        return Err(Problem::new(path, None, "there is no schedule").into());
    }
    let rows: Interner = instances.names.iter().collect();
    let read = |(name, schedule): (&String, &&RawValue)| {
        let fault = |cause: String| {
            let line = text.find(&json!(name).to_string()).map(|at| text[..at].matches('\n').count() + 1);
            Error::from(Problem::new(path, line, format!("the schedule of '{name}': {cause}")))
        };
        let row = rows.get(name).ok_or_else(|| fault("the scenario has no such instance".into()))?;
        if schedule.get().len() > SCHEDULE_LIMIT {
            return Err(fault(format!("it is longer than the limit of {} MiB", SCHEDULE_LIMIT >> 20)));
        }
        let schedule = serde_json::from_str(schedule.get()).map_err(|error| fault(error.to_string()))?;
        Ok((row, Plan { cores: vec![steps(&schedule, &instances.schema, algorithms).map_err(fault)?] }))
    };
    schedules.iter().map(read).collect()
}

fn steps(schedule: &Value, schema: &FeatureSchema, algorithms: &[String]) -> Result<Vec<Step>, String> {
    let known = || algorithms.iter().chain(schema.steps.iter().map(|step| &step.name)).map(String::as_str);
    let mut paid = vec![false; schema.steps.len()];
    let step = |entry: &Value| {
        let (name, budget) = match entry.as_array().map(Vec::as_slice) {
            Some([Value::String(name), budget]) if budget.as_f64().is_some_and(|seconds| seconds >= 0.0) => {
                (name.as_str(), budget.as_f64())
            }
            _ => (
                entry.as_str().ok_or_else(|| format!("{entry} is neither a name nor [name, seconds]"))?,
                None,
            ),
        };
        let index = names::position("algorithm or feature step", name, known()).map_err(|e| e.to_string())?;
        let Some(step) = index.checked_sub(algorithms.len()) else {
            return Ok(Step::Run(Slot { algorithm: index, budget, favourite: false }));
        };
        if let Some(&needed) = schema.steps[step].requires.iter().find(|&&needed| !paid[needed]) {
            return Err(format!("the step '{name}' needs '{}' before it", schema.steps[needed].name));
        }
        paid[step] = true;
        Ok(Step::Features(step))
    };
    schedule.as_array().ok_or("it is not a list")?.iter().map(step).collect()
}
