//! The journal of a search's runs.
//!
//! A search depends only on its seed and on what its runs gave. So it needs no stored state: to resume, it starts
//! again, and is answered from the journal until it asks for a run that is new.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use solvefolio_run::{Clock, FileContent, Journal, JournalLine, LineFault, Outcome, StoredRun};
use solvefolio_scenario::Status;

use crate::Error;

const VERSION: u32 = 1;

/// What was run. A line serves again only if all of this is the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RunKeyV1 {
    /// Without its folder, so that instances can move.
    pub file: String,
    pub content: FileContent,
    pub arguments: Vec<String>,
    pub seed: u64,
    /// A checksum of the command and of how its result is read.
    pub setup: u32,
    /// A checksum of the program.
    pub build: u32,
}

/// What a run was allowed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct AllowanceV1 {
    pub seconds: f64,
    pub clock: Clock,
    pub memory: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct SearchLineV1 {
    version: u32,
    key: RunKeyV1,
    allowed: AllowanceV1,
    /// The seconds of searching since the line before.
    gap: f64,
    run: StoredRun,
}

/// A run, with the terms of its line.
struct PastRun {
    allowed: AllowanceV1,
    /// What it has yet to add to the clock.
    gap: Duration,
    outcome: Outcome,
}

impl JournalLine for SearchLineV1 {
    fn parse(version: u32, line: &[u8]) -> Result<Self, LineFault> {
        if version != VERSION {
            return Err(LineFault::UnknownVersion);
        }
        let line: Self = serde_json::from_slice(line)?;
        let Outcome { cpu, wall, .. } = line.run.clone().into();
        if (0.0..1e9).contains(&line.gap) && cpu.min(wall) >= 0.0 {
            Ok(line)
        } else {
            Err(LineFault::Damaged)
        }
    }
}

impl PastRun {
    /// A run that hit a limit may end otherwise under a wider one.
    fn holds_under(&self, now: AllowanceV1) -> bool {
        match self.outcome.status {
            Status::Timeout => self.allowed.clock == now.clock && self.allowed.seconds >= now.seconds,
            Status::Memout => self.allowed.memory.unwrap_or(u64::MAX) >= now.memory.unwrap_or(u64::MAX),
            _ => true,
        }
    }
}

/// Remembers runs, and keeps a clock that counts the time which they took when they were made.
pub struct SearchJournal {
    disk: Option<Journal>,
    book: Mutex<Book>,
}

struct Book {
    /// In the order in which they were made, so that a resumed search gets the answer that it got before.
    runs: HashMap<RunKeyV1, Vec<PastRun>>,
    /// Lines that are not yet on the disk.
    held_back: Vec<SearchLineV1>,
    /// The clock stood at `spent` at the moment `since`.
    spent: Duration,
    since: Instant,
    new_runs: usize,
    failure: Option<solvefolio_run::Error>,
}

impl SearchJournal {
    /// A journal that lasts only as long as this process.
    pub fn in_memory() -> Self {
        let book = Book {
            runs: HashMap::new(),
            held_back: Vec::new(),
            spent: Duration::ZERO,
            since: Instant::now(),
            new_runs: 0,
            failure: None,
        };
        Self { disk: None, book: Mutex::new(book) }
    }

    /// Begins a journal in `folder`, or takes up the one that is there. Only one process at a time can hold it.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let disk = Journal::open(folder)?;
        let lines = disk.read::<SearchLineV1>()?;
        let journal = Self { disk: Some(disk), ..Self::in_memory() };
        for SearchLineV1 { key, allowed, gap, run, .. } in lines {
            let run = PastRun { allowed, gap: Duration::from_secs_f64(gap), outcome: run.into() };
            journal.book().runs.entry(key).or_default().push(run);
        }
        Ok(journal)
    }

    fn book(&self) -> MutexGuard<'_, Book> {
        self.book.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many runs it holds.
    pub fn runs(&self) -> usize {
        self.book().runs.values().map(Vec::len).sum()
    }

    /// How many of them this process has made.
    pub fn new_runs(&self) -> usize {
        self.book().new_runs
    }

    pub(super) fn now(&self) -> Duration {
        let book = self.book();
        book.spent + book.since.elapsed()
    }

    /// An earlier run that would end alike under these limits.
    pub(super) fn recall(&self, key: &RunKeyV1, allowed: AllowanceV1) -> Option<Outcome> {
        let book = &mut *self.book();
        let run = book.runs.get_mut(key)?.iter_mut().find(|run| run.holds_under(allowed))?;
        // The gap includes the search's own work, which has just been done again and must not count twice.
        let gap = std::mem::take(&mut run.gap);
        if !gap.is_zero() {
            book.spent += gap;
            book.since = Instant::now();
        }
        Some(run.outcome.clone())
    }

    /// Returns once the run is on the disk. A failure to write ends no search, and is kept for [`Self::warning`].
    pub(super) fn record(&self, key: RunKeyV1, allowed: AllowanceV1, outcome: &Outcome, works: bool) {
        let run = StoredRun::from(outcome);
        let mut book = self.book();
        let gap = std::mem::replace(&mut book.since, Instant::now()).elapsed();
        book.spent += gap;
        book.new_runs += 1;
        // By way of the stored form, which drops a model of perhaps millions of variables.
        let past = PastRun { allowed, gap: Duration::ZERO, outcome: run.clone().into() };
        book.runs.entry(key.clone()).or_default().push(past);
        book.held_back.push(SearchLineV1 { version: VERSION, key, allowed, gap: gap.as_secs_f64(), run });
        // A program that has never worked may lack something that the key does not show, such as a library.
        // Its crashes must not outlive the repair.
        if !works {
            return;
        }
        let lines = std::mem::take(&mut book.held_back);
        let disk = self.disk.as_ref().filter(|_| book.failure.is_none());
        drop(book);
        if let Some(Err(error)) = disk.map(|disk| lines.iter().try_for_each(|line| disk.append(line))) {
            self.book().failure.get_or_insert(error);
        }
    }

    pub(super) fn warning(&self) -> Option<String> {
        self.book().failure.as_ref().map(|error| format!("the journal lacks the later runs: {error}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_version_1_is_read_and_written_alike() {
        let text = include_str!("../../testdata/journal-1.jsonl").trim_end();
        let line = SearchLineV1::parse(1, text.as_bytes()).unwrap();
        assert_eq!(serde_json::to_string(&line).unwrap(), text);
        assert_eq!(Outcome::from(line.run).quality, Some(11.0));
    }
}
