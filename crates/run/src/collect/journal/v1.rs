//! Version 1 of a collection's journal lines, which is only read.

use serde::Deserialize;
use solvefolio_scenario::Status;

use super::v2::{self, StoredEntry, StoredFinding, StoredKey, StoredMeasured, StoredRun};
use crate::{Claim, Clock};

#[derive(Deserialize)]
pub struct EntryV1 {
    /// It has no `build`.
    key: StoredKey,
    cutoff: f64,
    clock: Clock,
    memory: Option<u64>,
    result: FindingV1,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FindingV1 {
    Features(Vec<StoredMeasured>),
    Run(RunV1),
}

#[derive(Deserialize)]
struct RunV1 {
    status: Status,
    cpu: f64,
    wall: f64,
    quality: Option<f64>,
    satisfiable: Option<bool>,
    wrong: bool,
    remark: String,
}

impl From<EntryV1> for StoredEntry {
    fn from(EntryV1 { key, cutoff, clock, memory, result }: EntryV1) -> Self {
        let result = match result {
            FindingV1::Features(steps) => StoredFinding::Features(steps),
            FindingV1::Run(run) => StoredFinding::Run(run.into()),
        };
        Self { version: v2::VERSION, key, limit: cutoff, clock, memory, result }
    }
}

impl From<RunV1> for StoredRun {
    fn from(RunV1 { status, cpu, wall, quality, satisfiable, wrong, remark }: RunV1) -> Self {
        let claim = satisfiable.map(|satisfiable| Claim::satisfiable(satisfiable).into());
        Self { status, cpu, wall, quality, claim, wrong, remark, output_end: String::new() }
    }
}
