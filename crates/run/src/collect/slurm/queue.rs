//! Submitting an array, and waiting for it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use solvefolio_scenario::files::{self, Output};

use super::commands::{SPARE_MEBIBYTES, Slurm, call};
use super::task::ArrayOrder;
use crate::cleanup::Duty;
use crate::collect::entry::JournalEntry;
use crate::collect::journal;
use crate::collect::work::Workbench;
use crate::process::host;
use crate::{Error, Stop, WorkItem, checksum};

/// Jobs are bundled until a task may take this many seconds, since starting one costs Slurm seconds.
const SHORTEST_TASK: f64 = 60.0;
/// Seconds per task that we ask for beyond the limits of its jobs.
const SPARE_SECONDS: f64 = 300.0;
/// Parts of the reasons for which a job does not start until someone steps in, in lower case.
const HOPELESS: [&str; 15] = [
    "accountnotallowed",
    "badconstraints",
    "dependencyneversatisfied",
    "held",
    "invalidaccount",
    "invalidqos",
    "maxmemperlimit",
    "maxwallduration",
    "partitionconfig",
    "partitiondown",
    "partitioninactive",
    "partitionnodelimit",
    "partitiontimelimit",
    "perjob",
    "qosnotallowed",
];
/// The reasons of a job that runs, or that only waits for its turn.
const ORDINARY: [&str; 4] = ["None", "Priority", "Prolog", "Resources"];
/// Its arguments are the command, so that no path passes through the shell.
const SCRIPT: &str = "#!/bin/sh\nexec \"$@\"\n";

/// The arrays of one journal, of which one at a time is under way.
pub struct Queue<'a> {
    pub journal: &'a Path,
    /// Cancels the array, as an interrupt does.
    pub stop: &'a Stop,
}

/// What waiting for an array brings.
pub enum ArrayNews<'a> {
    Polled,
    /// So many more jobs are in the journal.
    Done(usize),
    /// Tasks wait for this unusual reason.
    Waiting(&'a str),
}

/// An array that has ended.
pub struct ArrayYield {
    pub entries: Vec<JournalEntry>,
    /// What the logs say, if no job at all was finished.
    pub failure: Option<Error>,
}

impl Queue<'_> {
    /// Whether an array that an earlier call submitted may still be at work.
    pub fn has_array(&self) -> bool {
        self.marker().exists()
    }

    /// Holds the name of the array under way and, on a second line, its clusters. It is written before the array
    /// exists, so none is ever lost.
    fn marker(&self) -> PathBuf {
        self.journal.join("slurm-array")
    }

    /// Submits `items` as one array, and waits for it.
    pub fn run(
        &self,
        bench: &Workbench,
        items: &[WorkItem],
        slurm: &Slurm,
        tell: &dyn Fn(ArrayNews),
    ) -> Result<ArrayYield, Error> {
        let batch = journal::next_batch(self.journal)?;
        let folder = self.journal.join(format!("{batch:04}-slurm"));
        self.submit(bench, items, batch, &folder, slurm)?;
        let mut entries = Vec::new();
        self.wait(&mut |news| {
            if let ArrayNews::Polled = news {
                let before = entries.len();
                entries = journal::read_from(self.journal, batch)?;
                tell(ArrayNews::Done(entries.len().saturating_sub(before)));
            }
            tell(news);
            Ok(())
        })?;
        if entries.len() == items.len() {
            let _ = fs::remove_dir_all(&folder);
        }
        let failure = entries.is_empty().then(|| failure_in(&folder, items.len()));
        Ok(ArrayYield { entries, failure })
    }

    /// Waits for the array under way.
    pub fn wait(&self, hear: &mut dyn FnMut(ArrayNews) -> Result<(), Error>) -> Result<(), Error> {
        let marker = files::read_text(&self.marker(), 1 << 16)?;
        let selection = ["--name", "--clusters"]
            .iter()
            .zip(marker.lines())
            .map(|(flag, value)| format!("{flag}={value}"));
        let selection = selection.collect_vec();
        let _duty = Duty::new({
            let selection = selection.clone();
            move || _ = call("scancel", &selection)
        });
        let mut shown = HashSet::new();
        let mut pause: f64 = 0.5;
        loop {
            let reasons = self.reasons(&selection)?;
            hear(ArrayNews::Polled)?;
            if reasons.is_empty() {
                return fs::remove_file(self.marker()).map_err(Error::io(&self.marker()));
            }
            // Tasks that run are left to finish.
            if reasons.iter().all(|reason| HOPELESS.iter().any(|part| reason.to_lowercase().contains(part))) {
                call("scancel", &selection)?;
                return Err(Error::Slurm(format!(
                    "the array cannot start ({}), and was cancelled; set its partition, time or memory with --sbatch",
                    reasons.join(", ")
                )));
            }
            for reason in reasons.into_iter().filter(|reason| !ORDINARY.contains(&reason.as_str())) {
                if shown.insert(reason.clone()) {
                    hear(ArrayNews::Waiting(&reason))?;
                }
            }
            if self.stop.is_raised_within(pause) {
                call("scancel", &selection)?;
                return Err(Error::Interrupted);
            }
            // The controller serves the whole cluster, so long arrays are polled rarely.
            pause = (1.1 * pause).min(30.0);
        }
    }

    /// Why the array's tasks wait; none once all have ended.
    fn reasons(&self, selection: &[String]) -> Result<Vec<String>, Error> {
        let arguments = [&["--noheader", "--all", "--format=%r"].map(String::from), selection].concat();
        let ask = || call("squeue", &arguments);
        // A busy controller drops a request now and then.
        let listing = ask().or_else(|_| ask()).or_else(|_| ask()).map_err(|error| {
            Error::Unusable(format!("{error}; if the array has ended, delete {}", self.marker().display()))
        })?;
        let lines =
            listing.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("CLUSTER:"));
        Ok(lines.unique().map(String::from).collect())
    }

    fn submit(
        &self,
        bench: &Workbench,
        items: &[WorkItem],
        batch: u32,
        folder: &Path,
        slurm: &Slurm,
    ) -> Result<(), Error> {
        let tasks = bundle(items, slurm.most_tasks()?);
        let name = format!("solvefolio-{:08x}", checksum(&(SystemTime::now(), std::process::id())));
        let order_file = folder.join("order.json");
        let script = folder.join("task.sh");

        let mut arguments = vec![
            format!("--time={}", tasks.iter().map(|task| minutes_for(task)).max().unwrap_or(1)),
            "--cpus-per-task=1".into(),
            format!("--chdir={}", folder.display()),
            "--output=%a.log".into(),
        ];
        if let Some(bytes) = bench.terms.memory.filter(|_| !slurm.names_memory()) {
            arguments.push(format!("--mem={}M", (bytes >> 20) + SPARE_MEBIBYTES));
        }
        arguments.extend(slurm.options.iter().cloned());
        arguments.push(format!("--array=0-{}", tasks.len() - 1));
        arguments.push(format!("--job-name={name}"));
        arguments.push("--no-requeue".into());
        arguments.extend([&script, &host().program].map(|path| path.display().to_string()));
        arguments.extend(host().arguments.iter().cloned());
        arguments.extend(["slurm-task".into(), order_file.display().to_string()]);

        let mut order = ArrayOrder { bench: bench.clone(), journal: self.journal.into(), batch, tasks };
        order.bench.portfolio.folder = order.bench.portfolio.folder.or(std::env::current_dir().ok());
        fs::create_dir(folder).and_then(|()| fs::write(&script, SCRIPT)).map_err(Error::io(folder))?;
        Output::replacing(order_file).write(|out| Ok(serde_json::to_writer(out, &order)?))?;
        Output::replacing(self.marker()).write_all([name].into_iter().chain(slurm.clusters()).join("\n"))?;
        call("sbatch", &arguments).map(drop)
    }
}

/// Splits `items` into at most `most` tasks, whose limits add up to about the same.
fn bundle(items: &[WorkItem], most: usize) -> Vec<Vec<WorkItem>> {
    let total: f64 = items.iter().map(|item| item.limit).sum();
    let share = (total / most as f64).max(SHORTEST_TASK);
    let mut before = 0.0;
    // A job belongs to the task in whose share of the total its middle lies.
    let tasks = items.iter().copied().chunk_by(|item| {
        before += item.limit;
        ((before - item.limit / 2.0) / share) as usize
    });
    tasks.into_iter().map(|(_, task)| task.collect()).collect()
}

fn minutes_for(task: &[WorkItem]) -> u64 {
    // Jobs take longer than their limit, by the time to read the instance and to check the answer.
    let seconds: f64 = task.iter().map(|item| 1.2 * item.limit + 5.0).sum();
    ((seconds + SPARE_SECONDS) / 60.0).ceil() as u64
}

/// The error for an array with these logs, which finished none of its `jobs`.
fn failure_in(logs: &Path, jobs: usize) -> Error {
    let files = fs::read_dir(logs).into_iter().flatten().flatten().map(|file| file.path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "log"));
    let said = files.filter_map(|log| files::read_text(&log, 1 << 16).ok()).find(|text| !text.is_empty());
    let said = said.unwrap_or_default();
    Error::Slurm(format!(
        "{jobs} jobs did not finish; see the logs in {}\n{}",
        logs.display(),
        said.trim_end()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_are_few_enough_and_about_equally_long() {
        let item = |limit| WorkItem { instance: 0, solver: Some(0), repetition: 1, limit };
        let items = [1.0, 100.0, 5.0, 20.0].map(item).repeat(50);
        for most in [1, 3, 7, 1000] {
            let tasks = bundle(&items, most);
            assert!(tasks.len() <= most && tasks.concat() == items);
            let longest =
                tasks.iter().map(|task| task.iter().map(|item| item.limit).sum()).fold(0.0, f64::max);
            assert!(longest <= (6300.0 / most as f64).max(SHORTEST_TASK) + 100.0);
        }
    }
}
