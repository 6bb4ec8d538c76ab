//! Telling what a play did.

use serde_json::{Value, json};
use solvefolio_run::{Record, Tried};
use solvefolio_scenario::Status;

/// A finished play, with the names of its algorithms.
#[derive(Default)]
pub struct Account {
    pub record: Record,
    pub algorithms: Vec<String>,
    /// What the user should know besides, such as which solvers are not installed.
    pub notes: Vec<String>,
}

impl Account {
    /// The run whose result counts.
    pub fn winner(&self) -> Option<&Tried> {
        self.record.winner.map(|index| &self.record.runs[index])
    }

    /// One line for each note, feature step and run.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let ending =
            |status: Status, remark: &str| if remark.is_empty() { status.to_string() } else { remark.into() };
        let steps = self.record.steps.iter().map(move |step| {
            format!(
                "features {}: {} after {:.3} s",
                step.step,
                ending(step.status, &step.remark),
                step.seconds
            )
        });
        let runs = self.record.runs.iter().map(move |Tried { algorithm, outcome, .. }| {
            let quality = outcome.quality.map(|quality| format!(", quality {quality}")).unwrap_or_default();
            let (name, ending) = (&self.algorithms[*algorithm], ending(outcome.status, &outcome.remark));
            format!("run {name}: {ending} after {:.3} s{quality}", outcome.wall)
        });
        self.notes.iter().cloned().chain(steps).chain(runs)
    }

    /// The JSON that `solve` and `run` have in common.
    pub fn json(&self) -> Value {
        let steps = self
            .record
            .steps
            .iter()
            .map(|step| json!({ "step": step.step, "status": step.status, "seconds": step.seconds }));
        let runs = self.record.runs.iter().map(|Tried { algorithm, budget, outcome }| {
            json!({
                "solver": self.algorithms[*algorithm],
                "budget": budget,
                "status": outcome.status,
                "cpu": outcome.cpu,
                "wall": outcome.wall,
                "remark": outcome.remark,
            })
        });
        json!({
            "solver": self.winner().map(|run| &self.algorithms[run.algorithm]),
            "seconds": self.record.seconds,
            "features": steps.collect::<Value>(),
            "runs": runs.collect::<Value>(),
            "notes": self.notes,
        })
    }
}
