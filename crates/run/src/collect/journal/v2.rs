//! Version 2 of a collection's journal lines. It adds the solver's build, any domain's answer, and a failure's output.

use serde::{Deserialize, Serialize};
use solvefolio_scenario::Status;

use super::LineFault;
use crate::collect::entry::{EntryKey, Finding, JournalEntry};
use crate::{Claim, Clock, Evidence, FileContent, Measured, Outcome};

pub const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct StoredEntry {
    pub(super) version: u32,
    pub(super) key: StoredKey,
    pub(super) limit: f64,
    pub(super) clock: Clock,
    pub(super) memory: Option<u64>,
    pub(super) result: StoredFinding,
}

#[derive(Serialize, Deserialize)]
pub struct StoredKey {
    file: String,
    content: FileContent,
    solver: Option<String>,
    repetition: u32,
    setup: u32,
    build: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredFinding {
    Features(Vec<StoredMeasured>),
    Run(StoredRun),
}

#[derive(Serialize, Deserialize)]
pub struct StoredMeasured {
    step: String,
    status: Status,
    seconds: f64,
    values: Vec<(String, Option<f64>)>,
    satisfiable: Option<bool>,
    remark: String,
}

/// The part of an [`Outcome`] that a journal keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredRun {
    pub(super) status: Status,
    pub(super) cpu: f64,
    pub(super) wall: f64,
    pub(super) quality: Option<f64>,
    pub(super) claim: Option<StoredClaim>,
    pub(super) wrong: bool,
    pub(super) remark: String,
    pub(super) output_end: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredClaim {
    verdict: Option<String>,
    objective: Option<f64>,
    maximize: bool,
    evidence: StoredEvidence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredEvidence {
    Refuted(String),
    Unchecked,
    Checker,
    Witness,
}

impl TryFrom<StoredEntry> for JournalEntry {
    type Error = LineFault;

    fn try_from(
        StoredEntry { key, limit, clock, memory, result, .. }: StoredEntry,
    ) -> Result<Self, LineFault> {
        let finding = match result {
            StoredFinding::Features(steps) if steps.iter().all(|step| step.seconds >= 0.0) => {
                Finding::Features(steps.into_iter().map(Measured::from).collect())
            }
            StoredFinding::Run(run) if run.cpu.min(run.wall).min(limit) >= 0.0 => Finding::Run(run.into()),
            _ => return Err(LineFault::Damaged),
        };
        let StoredKey { file, content, solver, repetition, setup, build } = key;
        let key = EntryKey { file, content, solver, repetition, setup, build };
        Ok(Self { key, limit, clock, memory, finding })
    }
}

impl From<&JournalEntry> for StoredEntry {
    fn from(&JournalEntry { ref key, limit, clock, memory, ref finding }: &JournalEntry) -> Self {
        let result = match finding {
            Finding::Features(steps) => {
                StoredFinding::Features(steps.iter().cloned().map(Into::into).collect())
            }
            Finding::Run(outcome) => StoredFinding::Run(outcome.into()),
        };
        let EntryKey { file, content, solver, repetition, setup, build } = key.clone();
        let key = StoredKey { file, content, solver, repetition, setup, build };
        Self { version: VERSION, key, limit, clock, memory, result }
    }
}

impl From<Measured> for StoredMeasured {
    fn from(Measured { step, status, seconds, values, satisfiable, remark }: Measured) -> Self {
        let values = values.into_iter().map(|(name, value)| (name.to_string(), value)).collect();
        Self { step, status, seconds, values, satisfiable, remark }
    }
}

impl From<StoredMeasured> for Measured {
    fn from(StoredMeasured { step, status, seconds, values, satisfiable, remark }: StoredMeasured) -> Self {
        let values = values.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Self { step, status, seconds, values, satisfiable, remark }
    }
}

impl From<&Outcome> for StoredRun {
    fn from(outcome: &Outcome) -> Self {
        Self {
            status: outcome.status,
            cpu: outcome.cpu,
            wall: outcome.wall,
            quality: outcome.quality,
            claim: outcome.claim.clone().map(Into::into),
            wrong: outcome.wrong,
            remark: outcome.remark.clone(),
            output_end: outcome.output_end.clone(),
        }
    }
}

impl From<StoredRun> for Outcome {
    fn from(StoredRun { status, cpu, wall, quality, claim, wrong, remark, output_end }: StoredRun) -> Self {
        let claim = claim.map(Into::into);
        Self { status, cpu, wall, quality, claim, wrong, remark, output_end, ..Self::default() }
    }
}

impl From<Claim> for StoredClaim {
    fn from(Claim { verdict, objective, maximize, evidence }: Claim) -> Self {
        let evidence = match evidence {
            Evidence::Refuted(reason) => StoredEvidence::Refuted(reason),
            Evidence::Unchecked => StoredEvidence::Unchecked,
            Evidence::Checker => StoredEvidence::Checker,
            Evidence::Witness => StoredEvidence::Witness,
        };
        Self { verdict, objective, maximize, evidence }
    }
}

impl From<StoredClaim> for Claim {
    fn from(StoredClaim { verdict, objective, maximize, evidence }: StoredClaim) -> Self {
        let evidence = match evidence {
            StoredEvidence::Refuted(reason) => Evidence::Refuted(reason),
            StoredEvidence::Unchecked => Evidence::Unchecked,
            StoredEvidence::Checker => Evidence::Checker,
            StoredEvidence::Witness => Evidence::Witness,
        };
        Self { verdict, objective, maximize, evidence }
    }
}
