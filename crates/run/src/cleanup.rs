//! Temporary folders, and other things to undo when we are interrupted.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::Error;

type Duties = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

fn duties() -> MutexGuard<'static, Duties> {
    static DUTIES: Mutex<Duties> = Mutex::new(BTreeMap::new());
    DUTIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Something to do if we are interrupted while this lives.
#[derive(Debug)]
pub(crate) struct Duty(u64);

impl Duty {
    pub fn new(action: impl FnOnce() + Send + 'static) -> Self {
        let mut duties = duties();
        let number = duties.last_key_value().map_or(0, |(last, _)| last + 1);
        duties.insert(number, Box::new(action));
        Self(number)
    }
}

impl Drop for Duty {
    fn drop(&mut self) {
        duties().remove(&self.0);
    }
}

/// Removes temporary files and cancels Slurm jobs, and then calls `exit`, which must end the process.
///
/// Solvers need no such help: their keepers end them as soon as we are gone.
pub fn clean_up_and(exit: impl FnOnce()) {
    // The lock is held to the end, so that other threads begin nothing new.
    let mut duties = duties();
    std::mem::take(&mut *duties).into_values().for_each(|action| action());
    exit();
}

/// Never returns once cleaning up has begun.
pub(crate) fn halt_if_interrupted() {
    drop(duties());
}

/// On Ctrl-C or SIGTERM, calls `last_words`, cleans up, and dies of that signal.
pub fn clean_up_on_signals(last_words: impl FnOnce() + Send + 'static) {
    // Without a handler the signal still ends us, and only temporary files stay behind.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            last_words();
            clean_up_and(|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    });
}

/// Fails if the temporary folder is full, since a solver that could not write there is not to blame.
pub(crate) fn ensure_room() -> Result<(), Error> {
    // A trial also finds a quota, or a lack of inodes.
    let trial = tempfile::tempfile().and_then(|mut file| file.write_all(&[1; 1 << 14]));
    trial.map_err(|cause| Error::NoRoom(cause.to_string()))
}

/// A temporary folder that is removed on an interrupt too.
#[derive(Debug)]
pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    _duty: Duty,
}

impl Scratch {
    pub fn new() -> Result<Self, Error> {
        let folder =
            tempfile::TempDir::with_prefix("solvefolio-").map_err(Error::io(&std::env::temp_dir()))?;
        let path = folder.path().to_owned();
        Ok(Self { folder, _duty: Duty::new(move || _ = std::fs::remove_dir_all(path)) })
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }
}
