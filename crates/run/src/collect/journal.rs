//! The journal: one line of JSON per finished job, so that a kill loses only the jobs under way.
//!
//! Every process appends to a file of its own, which is safe on network file systems too. A file's name
//! begins with the number of its batch, and later batches overrule earlier ones.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Problem, Status, files, limits};

use super::Terms;
use crate::{Clock, Error, Measured, Outcome, features};

pub const VERSION: u32 = 1;

/// What a job was. An entry serves again only for the same file content and the same command.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    /// Without its folder, so that instances can move.
    pub file: String,
    pub content: Content,
    /// None for the features.
    pub solver: Option<String>,
    pub repetition: u32,
    /// A checksum of the command and of how its result is read.
    pub setup: u32,
}

/// Tells whether a file has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Content {
    pub crc32: u32,
    pub bytes: u64,
}

/// A finished job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub version: u32,
    pub key: Key,
    pub cutoff: f64,
    pub clock: Clock,
    pub memory: Option<u64>,
    pub result: Finding,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Finding {
    Features(Vec<Measured>),
    Run(Run),
}

/// The stored part of an [`Outcome`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub status: Status,
    pub cpu: f64,
    pub wall: f64,
    pub quality: Option<f64>,
    pub satisfiable: Option<bool>,
    pub wrong: bool,
    pub remark: String,
}

impl From<Outcome> for Run {
    fn from(Outcome { status, cpu, wall, quality, answer, wrong, remark, .. }: Outcome) -> Self {
        Self { status, cpu, wall, quality, satisfiable: features::satisfiable(&answer), wrong, remark }
    }
}

impl Entry {
    /// Whether the job would end alike under `terms`. One that hit a limit may not, if that limit is now wider.
    pub fn holds_under(&self, terms: &Terms) -> bool {
        let holds = |status| match status {
            Status::Timeout => self.clock == terms.clock && self.cutoff >= terms.cutoff,
            Status::Memout => self.memory.unwrap_or(u64::MAX) >= terms.memory.unwrap_or(u64::MAX),
            _ => true,
        };
        self.statuses().into_iter().all(holds)
    }

    /// Whether a program crashed, gave up or was wrong.
    pub fn broke_down(&self) -> bool {
        self.statuses().into_iter().any(|status| matches!(status, Status::Crash | Status::Other))
    }

    fn has_valid_times(&self) -> bool {
        match &self.result {
            Finding::Features(steps) => steps.iter().all(|step| step.seconds >= 0.0),
            Finding::Run(run) => run.cpu.min(run.wall) >= 0.0,
        }
    }

    fn statuses(&self) -> Vec<Status> {
        match &self.result {
            Finding::Features(steps) => steps.iter().map(|step| step.status).collect(),
            Finding::Run(run) => vec![run.status],
        }
    }
}

/// The folder of journal files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Journal(pub PathBuf);

impl Journal {
    /// All that is named after a batch, in order.
    fn batches(&self) -> Result<Vec<(u32, PathBuf)>, Error> {
        let listing = fs::read_dir(&self.0).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let numbered = listing.map_err(Error::io(&self.0))?.into_iter().filter_map(|file| {
            Some((file.file_name().to_str()?.split(['-', '.']).next()?.parse().ok()?, file.path()))
        });
        Ok(numbered.sorted().collect())
    }

    /// A number above those of all batches so far.
    pub fn next_batch(&self) -> Result<u32, Error> {
        Ok(self.batches()?.last().map_or(1, |(last, _)| last.saturating_add(1)))
    }

    /// The latest entry of each job, from batch `first` on.
    pub fn read(&self, first: u32) -> Result<HashMap<Key, Entry>, Error> {
        let mut entries = HashMap::new();
        for (batch, path) in self.batches()? {
            if batch >= first && path.extension().is_some_and(|extension| extension == "jsonl") {
                let found = parse(&files::read_bytes(&path, limits::TABLE_BYTES)?, &path)?;
                entries.extend(found.into_iter().map(|entry| (entry.key.clone(), entry)));
            }
        }
        Ok(entries)
    }

    /// A writer for one `task` of a `batch`. Its file appears with the first entry.
    pub fn writer(&self, batch: u32, task: usize) -> Writer {
        Writer { path: self.0.join(format!("{batch:04}-{task}.jsonl")), file: Mutex::default() }
    }
}

fn parse(bytes: &[u8], path: &Path) -> Result<Vec<Entry>, Problem> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    // A last line without its end was being written when its process died.
    let lines =
        bytes.split_inclusive(|&byte| byte == b'\n').zip(1..).filter(|(line, _)| line.ends_with(b"\n"));
    let entry = |(line, number): (&[u8], usize)| {
        let message = match serde_json::from_slice(line) {
            Ok(entry @ Entry { version: VERSION, .. }) if entry.has_valid_times() => return Ok(entry),
            _ => match serde_json::from_slice(line) {
                Ok(Versioned { version }) if version != VERSION => {
                    format!("unknown journal version {version}")
                }
                _ => "damaged entry; delete this line to have its job run again".into(),
            },
        };
        Err(Problem::new(path, number, message))
    };
    lines.filter(|(line, _)| !line.trim_ascii().is_empty()).map(entry).collect()
}

/// Appends entries from any thread.
pub struct Writer {
    path: PathBuf,
    file: Mutex<Option<File>>,
}

impl Writer {
    /// Returns once the entry is on the disk.
    pub fn append(&self, entry: &Entry) -> Result<(), Error> {
        // A solver whose input was just cleaned away has not crashed.
        crate::cleanup::halt_if_interrupted();
        let write = || {
            let mut line = serde_json::to_vec(entry)?;
            line.push(b'\n');
            let mut slot = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            // After a failed write the file is not put back, so nothing ever follows a torn line.
            let mut file = slot.take().map_or_else(|| File::create_new(&self.path), Ok)?;
            file.write_all(&line)?;
            let unsynced = slot.insert(file).try_clone()?;
            drop(slot);
            unsynced.sync_data()
        };
        write().map_err(Error::io(&self.path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = include_str!("../../testdata/journal-1.jsonl");

    fn read(text: &str) -> Result<Vec<Entry>, Problem> {
        parse(text.as_bytes(), Path::new("j"))
    }

    #[test]
    fn a_file_of_version_1_keeps_its_whole_lines_wherever_it_is_cut() {
        for cut in 0..=VERSION_1.len() {
            assert_eq!(read(&VERSION_1[..cut]).unwrap().len(), VERSION_1[..cut].matches('\n').count());
        }
    }

    #[test]
    fn a_timeout_is_run_again_only_under_a_wider_limit() {
        let entries = read(VERSION_1).unwrap();
        let holding = |cutoff, clock| {
            let terms = Terms { cutoff, clock, memory: None, repetitions: 1, seed: 1 };
            entries.iter().map(|entry| entry.holds_under(&terms)).collect_vec()
        };
        assert_eq!(holding(5.0, Clock::Wall), [true, true, true]);
        assert_eq!(holding(11.0, Clock::Wall), [true, true, false]);
        assert_eq!(holding(5.0, Clock::Cpu), [true, true, false]);
    }

    #[test]
    fn damage_is_named_with_its_line() {
        assert_eq!(
            read(&format!("{VERSION_1}{{\"version\":2}}\n")).unwrap_err().to_string(),
            "j:4: unknown journal version 2"
        );
        assert_eq!(read(&VERSION_1.replace("0.6", "-0.6")).unwrap_err().line, Some(2));
    }
}
