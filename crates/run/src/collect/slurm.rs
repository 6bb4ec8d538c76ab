//! Doing a collection's jobs as a Slurm job array, whose tasks write to the same journal.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Problem, files, limits};

use super::journal::Journal;
use super::{Collection, Job, Work};
use crate::cleanup::Duty;
use crate::portfolio::host;
use crate::process::capture;
use crate::{Error, Limits, checksum};

/// Jobs are bundled until a task may take this many seconds, since starting one costs Slurm seconds.
const SHORTEST_TASK: f64 = 60.0;
/// Seconds per task, and MiB, that we ask for beyond the limits of the runs.
const SPARE_SECONDS: f64 = 300.0;
const SPARE_MEBIBYTES: u64 = 512;
/// Reasons for which `squeue` shows a job that will never start.
const HOPELESS: [&str; 4] = ["PartitionTimeLimit", "PartitionConfig", "MaxWallDuration", "BadConstraints"];
/// Its arguments are the command, so that no path passes through the shell.
const SCRIPT: &str = "#!/bin/sh\nexec \"$@\"\n";

/// How job arrays are submitted.
#[derive(Clone, Debug, Default)]
pub struct Slurm {
    /// More options for `sbatch`. They overrule ours.
    pub options: Vec<String>,
    /// The most tasks in an array, where that must be below the cluster's limit.
    pub tasks: Option<usize>,
}

/// What the tasks of one array read. It lives only as long as the array.
#[derive(Serialize, Deserialize)]
struct Order {
    work: Work,
    journal: Journal,
    batch: u32,
    tasks: Vec<Vec<Job>>,
}

impl Collection {
    /// Whether an array that an earlier call submitted may still be at work.
    pub fn has_slurm_array(&self) -> bool {
        self.marker().exists()
    }

    /// Holds the name of the array under way. It is written before the array exists, so none is ever lost.
    fn marker(&self) -> PathBuf {
        self.journal.0.join("slurm-array")
    }

    /// Waits for the array under way, if there is one, and calls `poll` now and then. An interrupt cancels it.
    pub fn await_slurm_array(&self, poll: &mut dyn FnMut() -> Result<(), Error>) -> Result<(), Error> {
        if !self.has_slurm_array() {
            return Ok(());
        }
        let name = format!("--name={}", files::read_text(&self.marker(), 1024)?);
        let cancel = {
            let name = name.clone();
            move || _ = call("scancel", &[&name])
        };
        let _duty = Duty::new(cancel.clone());
        let mut pause = Duration::from_millis(500);
        loop {
            let ask = || call("squeue", &["--noheader", "--all", "--format=%r", &name]);
            // A busy controller drops a request now and then.
            let reasons = ask().or_else(|_| ask()).or_else(|_| ask()).map_err(|error| {
                Error::Unusable(format!(
                    "{error}; if the array has ended, delete {}",
                    self.marker().display()
                ))
            })?;
            poll()?;
            if let Some(reason) =
                reasons.lines().find(|line| HOPELESS.iter().any(|reason| line.contains(reason)))
            {
                cancel();
                return Err(Error::Slurm(format!(
                    "the array cannot start ({reason}); set its time or partition with --sbatch"
                )));
            } else if reasons.trim().is_empty() {
                return fs::remove_file(self.marker()).map_err(Error::io(&self.marker()));
            }
            // The controller serves the whole cluster, so long arrays are polled rarely.
            sleep(pause);
            pause = pause.mul_f64(1.1).min(Duration::from_secs(30));
        }
    }

    /// Does `jobs` on the cluster, and tells `progress` how many are done.
    ///
    /// The jobs of tasks that die are submitted again, for as long as each array finishes some.
    pub fn run_on_slurm(
        &self,
        mut jobs: Vec<Job>,
        slurm: &Slurm,
        progress: &dyn Fn(usize),
    ) -> Result<(), Error> {
        jobs.sort_by_key(|job| (job.key.content, job.instance));
        let total = jobs.len();
        while !jobs.is_empty() {
            let (batch, submitted) = (self.journal.next_batch()?, jobs.len());
            let folder = self.submit(&jobs, batch, slurm)?;
            self.await_slurm_array(&mut || {
                let entries = self.journal.read(batch)?;
                jobs.retain(|job| !entries.contains_key(&job.key));
                progress(total - jobs.len());
                Ok(())
            })?;
            if jobs.len() == submitted {
                let logs = fs::read_dir(&folder).into_iter().flatten().flatten().map(|file| file.path());
                let logs = logs.filter(|path| path.extension().is_some_and(|extension| extension == "log"));
                let said =
                    logs.filter_map(|log| files::read_text(&log, 1 << 16).ok()).find(|text| !text.is_empty());
                let (folder, said) = (folder.display(), said.unwrap_or_default());
                return Err(Error::Slurm(format!(
                    "{submitted} jobs did not finish; see the logs in {folder}\n{}",
                    said.trim_end()
                )));
            } else if jobs.is_empty() {
                let _ = fs::remove_dir_all(folder);
            }
        }
        Ok(())
    }

    /// Submits one array, and gives the folder of its logs.
    fn submit(&self, jobs: &[Job], batch: u32, slurm: &Slurm) -> Result<PathBuf, Error> {
        let limit =
            array_limit(&call("scontrol", &["show", "config"])?)?.min(slurm.tasks.unwrap_or(usize::MAX));
        let terms = self.work.terms;
        let size = jobs.len().div_ceil(limit.max(1)).max((SHORTEST_TASK / terms.cutoff) as usize);
        let tasks = jobs.chunks(size).map(<[Job]>::to_vec).collect_vec();
        // Jobs take longer than their cutoff, by the time to read the instance and to check the answer.
        let minutes = ((size as f64 * (1.2 * terms.cutoff + 5.0) + SPARE_SECONDS) / 60.0).ceil();
        let name = format!("solvefolio-{:08x}", checksum(&(SystemTime::now(), std::process::id())));
        let folder = self.journal.0.join(format!("{batch:04}-slurm"));
        let (order_file, script) = (folder.join("order.json"), folder.join("task.sh"));

        let mut arguments = vec![
            format!("--time={minutes}"),
            "--cpus-per-task=1".into(),
            format!("--chdir={}", folder.display()),
            "--output=%a.log".into(),
        ];
        arguments.extend(terms.memory.map(|bytes| format!("--mem={}M", (bytes >> 20) + SPARE_MEBIBYTES)));
        arguments.extend(slurm.options.iter().cloned());
        arguments.extend([
            format!("--array=0-{}", tasks.len() - 1),
            format!("--job-name={name}"),
            "--no-requeue".into(),
        ]);
        arguments.extend(
            [&script, &host(), Path::new("slurm-task"), &order_file].map(|path| path.display().to_string()),
        );

        let mut order = Order { work: self.work.clone(), journal: self.journal.clone(), batch, tasks };
        order.work.portfolio.folder = order.work.portfolio.folder.or(std::env::current_dir().ok());
        fs::create_dir(&folder).and_then(|()| fs::write(&script, SCRIPT)).map_err(Error::io(&folder))?;
        files::write_atomically(&order_file, |out| Ok(serde_json::to_writer(out, &order)?))?;
        files::write_atomically(&self.marker(), |out| out.write_all(name.as_bytes()))?;
        call("sbatch", &arguments)?;
        Ok(folder)
    }
}

/// Does the jobs of task number `task` of the array that `order` describes.
pub fn run_slurm_task(order: &Path, task: usize) -> Result<(), Error> {
    let damaged = |cause: String| Problem::new(order, None, cause);
    let Order { work, journal, batch, tasks } =
        serde_json::from_slice(&files::read_bytes(order, limits::TABLE_BYTES)?)
            .map_err(|error| damaged(error.to_string()))?;
    let jobs = tasks.get(task).ok_or_else(|| damaged(format!("has no task {task}")))?;
    let writer = journal.writer(batch, task);
    work.perform(jobs, 1, &|entry| {
        // Slurm ends a task by signalling all its processes. A solver that was hit just before us did not crash.
        if entry.broke_down() {
            sleep(Duration::from_millis(500));
        }
        writer.append(&entry)
    })
}

/// The most tasks that an array may have, from the output of `scontrol show config`.
fn array_limit(configuration: &str) -> Result<usize, Error> {
    let setting = |key: &str| {
        let value = configuration.split_once(key)?.1.trim_start_matches([' ', '=']);
        value.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let limit = setting("MaxArraySize").into_iter().chain(setting("max_array_tasks")).min();
    limit.filter(|&limit| limit > 0).ok_or_else(|| Error::Slurm("this cluster allows no job arrays".into()))
}

/// Runs one of Slurm's commands, and gives its output.
fn call(program: &str, arguments: &[impl AsRef<str>]) -> Result<String, Error> {
    let mut command = Command::new(program);
    command.args(arguments.iter().map(AsRef::as_ref));
    // These would hide our array from `squeue`, or make `scancel` skip it.
    let filters = std::env::vars_os().map(|(key, _)| key);
    for key in filters
        .filter(|key| ["SQUEUE_", "SCANCEL_"].iter().any(|start| key.to_string_lossy().starts_with(start)))
    {
        command.env_remove(key);
    }
    let (exit, output) = capture(command, Limits::default(), 16 << 20)?;
    match exit.code() {
        Some(0) => Ok(output.into_text()),
        _ => Err(Error::Slurm(format!("{program} failed with {}", exit.failure().1))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_array_limit_is_the_lower_of_two_settings() {
        assert_eq!(array_limit("MailProg = x\nMaxArraySize            = 1001\n").unwrap(), 1001);
        let both = "MaxArraySize = 100001\nSchedulerParameters = defer,max_array_tasks=500,bf_continue\n";
        assert_eq!(array_limit(both).unwrap(), 500);
        assert!(array_limit("MaxArraySize = 0\n").is_err());
    }
}
