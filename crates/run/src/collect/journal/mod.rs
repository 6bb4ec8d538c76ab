//! The journal: one line of JSON per finished job, so that a kill loses only the jobs under way.
//!
//! Every process appends to a file of its own, which is safe on network file systems too. A file's name
//! begins with the number of its batch, and later batches overrule earlier ones.

mod v1;
mod v2;

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::Problem;

use super::entry::JournalEntry;
use crate::Error;
pub(super) use v2::StoredEntry;
pub use v2::StoredRun;

/// A longer line is damaged. The longest honest one holds what a feature command printed.
const LINE_BYTES: u64 = 64 << 20;

/// Waiting for the disk after each of many short runs would take longer than making them again after a power cut.
const SYNC_INTERVAL: Duration = Duration::from_millis(50);

/// What a journal's lines hold. Each is a JSON object with a `version`.
pub trait JournalLine: Sized {
    /// Reads a line of any known `version`.
    fn parse(version: u32, line: &[u8]) -> Result<Self, LineFault>;
}

/// Why a line cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineFault {
    /// A later release wrote it.
    #[error("unknown journal version")]
    UnknownVersion,
    /// It is not what its version promises.
    #[error("damaged entry; delete this line to have its job run again")]
    Damaged,
}

impl From<serde_json::Error> for LineFault {
    fn from(_: serde_json::Error) -> Self {
        Self::Damaged
    }
}

impl JournalLine for JournalEntry {
    fn parse(version: u32, line: &[u8]) -> Result<Self, LineFault> {
        let stored: StoredEntry = match version {
            1 => serde_json::from_slice::<v1::EntryV1>(line)?.into(),
            v2::VERSION => serde_json::from_slice(line)?,
            _ => return Err(LineFault::UnknownVersion),
        };
        stored.try_into()
    }
}

/// A folder of journal files, open for appending from any thread.
#[derive(Debug)]
pub struct Journal {
    pub(super) folder: PathBuf,
    /// Our own file, which appears with the first line.
    path: PathBuf,
    file: Mutex<Option<File>>,
    /// When the file was last sent to the disk.
    synced: Mutex<Option<Instant>>,
    _lock: Option<File>,
}

impl Journal {
    /// Opens or makes the journal in `folder`. Only one process at a time can hold it.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let folder = &std::path::absolute(folder).map_err(Error::io(folder))?;
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let lock = File::create(folder.join("lock")).map_err(Error::io(folder))?;
        // Some cluster file systems have no locks. That is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(
                Problem::new(folder, None, "another `collect` or `configure` is using this folder").into()
            );
        }
        let mut journal = Self::of_task(folder, next_batch(folder)?, 0);
        journal._lock = Some(lock);
        Ok(journal)
    }

    /// For one `task` of a `batch` that the journal's holder has handed out.
    pub(super) fn of_task(folder: &Path, batch: u32, task: usize) -> Self {
        let path = folder.join(format!("{batch:04}-{task}.jsonl"));
        Self { folder: folder.into(), path, file: Mutex::default(), synced: Mutex::default(), _lock: None }
    }

    /// All lines, the oldest first.
    pub fn read<T: JournalLine>(&self) -> Result<Vec<T>, Error> {
        read_from(&self.folder, 0)
    }

    /// Returns once the line would survive a kill. Unless another has just been, it is also on the disk by then.
    pub fn append(&self, line: &impl Serialize) -> Result<(), Error> {
        // A solver whose input was just cleaned away has not crashed.
        crate::cleanup::halt_if_interrupted();
        self.write(line).map_err(Error::io(&self.path))
    }

    fn write(&self, line: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(line)?;
        line.push(b'\n');
        let mut slot = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        // After a failed write the file is not put back, so nothing ever follows a torn line.
        let mut file = slot.take().map_or_else(|| File::create_new(&self.path), Ok)?;
        file.write_all(&line)?;
        let unsynced = slot.insert(file).try_clone()?;
        drop(slot);
        let mut synced = self.synced.lock().unwrap_or_else(PoisonError::into_inner);
        if synced.is_some_and(|synced| synced.elapsed() < SYNC_INTERVAL) {
            return Ok(());
        }
        *synced = Some(Instant::now());
        drop(synced);
        unsynced.sync_data()
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Ok(Some(file)) = self.file.get_mut() {
            let _ = file.sync_data();
        }
    }
}

/// All in `folder` that is named after a batch, in order.
fn batches(folder: &Path) -> Result<Vec<(u32, PathBuf)>, Error> {
    let listing = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let numbered = listing.map_err(Error::io(folder))?.into_iter().filter_map(|file| {
        Some((file.file_name().to_str()?.split(['-', '.']).next()?.parse().ok()?, file.path()))
    });
    Ok(numbered.sorted().collect())
}

/// A number above those of all batches so far.
pub(super) fn next_batch(folder: &Path) -> Result<u32, Error> {
    Ok(batches(folder)?.last().map_or(1, |(last, _)| last.saturating_add(1)))
}

/// The lines from batch `first` on, the oldest first.
pub(super) fn read_from<T: JournalLine>(folder: &Path, first: u32) -> Result<Vec<T>, Error> {
    let mut lines = Vec::new();
    for (batch, path) in batches(folder)? {
        if batch >= first && path.extension().is_some_and(|extension| extension == "jsonl") {
            let file = File::open(&path).map_err(Error::io(&path))?;
            lines.extend(parse(BufReader::new(file), &path)?);
        }
    }
    Ok(lines)
}

fn parse<T: JournalLine>(mut file: impl BufRead, path: &Path) -> Result<Vec<T>, Error> {
    let mut parsed = Vec::new();
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        let length = file.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).map_err(Error::io(path))?;
        // A last line without its end was being written when its process died.
        if !line.ends_with(b"\n") && (length as u64) < LINE_BYTES {
            break;
        }
        if !line.trim_ascii().is_empty() {
            parsed.push(parse_line(&line).map_err(|message| Problem::new(path, number, message))?);
        }
    }
    Ok(parsed)
}

fn parse_line<T: JournalLine>(line: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct LineVersion {
        version: u32,
    }
    let LineVersion { version } = serde_json::from_slice(line).map_err(|_| LineFault::Damaged.to_string())?;
    T::parse(version, line).map_err(|fault| match fault {
        LineFault::UnknownVersion => format!("{fault} {version}"),
        LineFault::Damaged => fault.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use solvefolio_scenario::Status;

    use super::*;
    use crate::Claim;
    use crate::collect::entry::Finding;

    const VERSION_1: &str = include_str!("../../../testdata/journal-1.jsonl");
    const VERSION_2: &str = include_str!("../../../testdata/journal-2.jsonl");

    fn read(text: &str) -> Result<Vec<JournalEntry>, Error> {
        parse(text.as_bytes(), Path::new("j"))
    }

    #[test]
    fn a_file_keeps_its_whole_lines_wherever_it_is_cut() {
        let text = [VERSION_1, VERSION_2].concat();
        for cut in 0..=text.len() {
            assert_eq!(read(&text[..cut]).unwrap().len(), text[..cut].matches('\n').count());
        }
    }

    #[test]
    fn version_1_opens_whole() {
        let entries = read(VERSION_1).unwrap();
        let [Finding::Features(steps), Finding::Run(fast), Finding::Run(slow)] =
            [0, 1, 2].map(|line| &entries[line].finding)
        else {
            panic!("{entries:?}")
        };
        assert_eq!(steps[0].values, [("nvars".into(), Some(3.0)), ("gone".into(), None)]);
        assert_eq!((fast.cpu, fast.wall, &fast.claim), (0.5, 0.6, &Some(Claim::satisfiable(true))));
        assert_eq!((slow.status, entries[2].limit, entries[2].memory), (Status::Timeout, 10.0, Some(1000)));
        assert!(entries.iter().all(|entry| entry.key.build.is_none()));
    }

    #[test]
    fn version_2_is_written_as_it_was_read() {
        for (entry, line) in read(VERSION_2).unwrap().iter().zip_eq(VERSION_2.lines()) {
            assert_eq!(serde_json::to_string(&StoredEntry::from(entry)).unwrap(), line);
        }
    }

    #[test]
    fn damage_is_named_with_its_line() {
        let message = |text: &str| read(text).unwrap_err().to_string();
        assert_eq!(message(&format!("{VERSION_1}{{\"version\":3}}\n")), "j:4: unknown journal version 3");
        assert!(message(&VERSION_1.replace("0.6", "-0.6")).starts_with("j:2: damaged"));
    }
}
