//! What the page holds of each instance. Its script makes the table of instances and all dots from this.

use serde::{Serialize, Serializer};

use super::coded::CodedLists;
use crate::plot::Scale;
use crate::table::{ShownCell, Table};

#[derive(Debug, Serialize)]
pub struct InstanceData {
    /// A row for each instance, with its name first.
    #[serde(rename = "columns", serialize_with = "columns")]
    pub table: Table,
    pub solvers: Vec<String>,
    pub selectors: Vec<String>,
    /// For each instance and solver: the result, and then each run if there are several.
    pub runs: CodedLists<RunCell>,
    /// For each instance and selector.
    pub plans: CodedLists<PlanStep>,
    /// Each instance's place on the map, if there is one.
    pub map: Vec<(f64, f64)>,
    /// The solver that is better than every other on each instance.
    pub winners: Vec<Option<usize>>,
    /// Of the bars behind runs.
    pub scale: Scale,
    pub unit: String,
    pub maximize: bool,
}

/// Most runs are only a number.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum RunCell {
    Number(f64),
    Words(ShownCell),
}

/// One step of a plan, in words that follow the solver's name if it has one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct PlanStep {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solver: Option<usize>,
    pub text: String,
    pub state: StepState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StepState {
    Taken,
    Solves,
    Unreached,
    /// No step, but the heading of those of one core.
    Core,
}

/// The anchor that opens the instance in `row` of the chapter with this `prefix`.
pub fn instance_anchor(prefix: &str, row: usize) -> String {
    format!("{prefix}instance-{row}")
}

fn columns<S: Serializer>(table: &Table, serializer: S) -> Result<S::Ok, S::Error> {
    table.columns.serialize(serializer)
}
