//! One task of an array, on a node.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Problem, files, limits};

use crate::collect::journal::StoredEntry;
use crate::collect::work::Workbench;
use crate::{Error, Journal, WorkItem};

/// What the tasks of one array read. It lives only as long as the array.
#[derive(Serialize, Deserialize)]
pub struct ArrayOrder {
    pub bench: Workbench,
    pub journal: PathBuf,
    pub batch: u32,
    pub tasks: Vec<Vec<WorkItem>>,
}

/// Does the jobs of task number `task` of the array that the file `order` describes.
pub fn run_slurm_task(order: &Path, task: usize) -> Result<(), Error> {
    let damaged = |cause: String| Problem::new(order, None, cause);
    let ArrayOrder { mut bench, journal, batch, tasks } =
        serde_json::from_slice(&files::read_bytes(order, limits::TABLE_BYTES)?)
            .map_err(|error| damaged(error.to_string()))?;
    let items = tasks.get(task).ok_or_else(|| damaged(format!("has no task {task}")))?;
    bench.adopt(items, &order.metadata().map_err(Error::io(order))?);
    let journal = Journal::of_task(&journal, batch, task);
    bench.perform(items, 1, None, &|entry| {
        // Slurm ends a task by signalling all its processes. A solver that was hit just before us did not crash.
        if entry.broke_down() {
            sleep(Duration::from_millis(500));
        }
        journal.append(&StoredEntry::from(&entry))
    })
}
