//! A finished job, and when it can stand in for a new one.

use std::collections::HashSet;
use std::sync::Arc;

use solvefolio_scenario::Status;

use super::CollectTerms;
use crate::{Clock, FileContent, Measured, Outcome};

/// What a job was. An entry serves again only for the same file content, command and program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntryKey {
    /// Without its folder, so that instances can move.
    pub file: String,
    pub content: FileContent,
    /// None for the features.
    pub solver: Option<String>,
    pub repetition: u32,
    /// A checksum of the command and of how its result is read.
    pub setup: u32,
    /// A checksum of the program; none if the entry cannot tell, and serves for any.
    pub build: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct JournalEntry {
    pub key: EntryKey,
    /// The seconds that it was given.
    pub limit: f64,
    pub clock: Clock,
    pub memory: Option<u64>,
    pub finding: Finding,
}

#[derive(Clone, Debug)]
pub enum Finding {
    Features(Vec<Measured>),
    Run(Outcome),
}

impl JournalEntry {
    /// Whether it tells anything under `terms`. A timeout on another clock does not, nor a memout with less memory.
    pub fn holds_under(&self, terms: &CollectTerms) -> bool {
        let has_more_memory = terms.memory.unwrap_or(u64::MAX) > self.memory.unwrap_or(u64::MAX);
        let is_void = (self.ended(Status::Timeout) && self.clock != terms.clock)
            || (self.ended(Status::Memout) && has_more_memory);
        !is_void
    }

    /// Whether it tells what the job would do in `limit` seconds.
    pub fn covers(&self, limit: f64) -> bool {
        self.limit >= limit || !self.ended(Status::Timeout)
    }

    /// Whether a program crashed, gave up or was wrong.
    pub fn broke_down(&self) -> bool {
        self.ended(Status::Crash) || self.ended(Status::Other)
    }

    /// What it cost.
    pub fn seconds(&self, clock: Clock) -> f64 {
        match &self.finding {
            Finding::Features(steps) => steps.iter().map(|step| step.seconds).sum(),
            Finding::Run(outcome) => clock.pick(outcome.cpu, outcome.wall),
        }
    }

    /// Lets its features use the `known` copies of their names. Starting a solver takes longer the more memory we hold.
    pub fn share_names(&mut self, known: &mut HashSet<Arc<str>>) {
        let Finding::Features(steps) = &mut self.finding else { return };
        for (name, _) in steps.iter_mut().flat_map(|step| &mut step.values) {
            match known.get(name) {
                Some(shared) => *name = shared.clone(),
                None => _ = known.insert(name.clone()),
            }
        }
    }

    fn ended(&self, status: Status) -> bool {
        match &self.finding {
            Finding::Features(steps) => steps.iter().any(|step| step.status == status),
            Finding::Run(outcome) => outcome.status == status,
        }
    }
}
