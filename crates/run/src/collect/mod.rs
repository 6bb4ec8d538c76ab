//! Running all solvers on all instances, resumably, to make a scenario.

mod assemble;
mod faithful;
mod journal;
mod slurm;
mod summary;
mod work;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Problem, aslib};

use crate::{Clock, Error, Listed, Portfolio};
pub use assemble::Layout;
use journal::{Entry, Journal};
pub use slurm::{Slurm, run_slurm_task};
pub use summary::{Summary, Tally};
pub use work::Job;
use work::Work;

/// The terms of every run of a collection.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// Seconds for a run, and for a feature step.
    pub cutoff: f64,
    /// The time that is limited and scored.
    pub clock: Clock,
    /// Resident bytes for a run.
    pub memory: Option<u64>,
    /// How often each solver runs on each instance.
    pub repetitions: u32,
    /// The seed of the first repetition; those of the others follow it.
    pub seed: u64,
}

impl Terms {
    fn seed_of(&self, repetition: u32) -> u64 {
        self.seed.wrapping_add(u64::from(repetition) - 1)
    }
}

/// A scenario folder that is being filled. Only one process at a time can hold it.
#[derive(Debug)]
pub struct Collection {
    work: Work,
    jobs: Vec<Job>,
    folder: PathBuf,
    journal: Journal,
    _lock: File,
}

impl Collection {
    /// Begins a collection in `folder`, or takes up the one that is there.
    pub fn open(
        portfolio: Portfolio,
        instances: Vec<Listed>,
        terms: Terms,
        folder: &Path,
    ) -> Result<Self, Error> {
        for solver in portfolio.solvers.values() {
            portfolio.locate(solver)?;
        }
        portfolio.features.check(&portfolio.domain)?;
        portfolio
            .features
            .template()
            .map(|template| template.locate(portfolio.folder.as_deref()))
            .transpose()?;
        let journal = Journal(std::path::absolute(folder).map_err(Error::io(folder))?.join("journal"));
        if !journal.0.is_dir() && fs::read_dir(folder).is_ok_and(|mut files| files.next().is_some()) {
            return Err(Problem::new(folder, None, "holds other files; give a new or empty folder").into());
        }
        let work = Work { portfolio, instances, terms };
        let jobs = work.jobs()?;
        let path = journal.0.join("lock");
        let lock =
            fs::create_dir_all(&journal.0).and_then(|()| File::create(&path)).map_err(Error::io(folder))?;
        // Some cluster file systems have no locks. That is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Problem::new(folder, None, "another `collect` is at work here").into());
        }
        Ok(Self { work, jobs, folder: folder.into(), journal, _lock: lock })
    }

    /// The feature jobs and the runs that the journal lacks. With `retry`, also the runs that broke down.
    ///
    /// A feature command that broke down is always tried again, since it has likely been mended.
    pub fn pending(&self, retry: bool) -> Result<(Vec<Job>, Vec<Job>), Error> {
        let entries = self.journal.read(0)?;
        let done = |job: &Job| {
            let retry = retry || job.key.solver.is_none();
            let serves =
                |entry: &Entry| entry.holds_under(&self.work.terms) && !(retry && entry.broke_down());
            entries.get(&job.key).is_some_and(serves)
        };
        let pending = self.jobs.iter().filter(|job| !done(job)).unique_by(|job| &job.key);
        Ok(pending.cloned().partition(|job| job.key.solver.is_none()))
    }

    /// Does `jobs` on this machine, `threads` at a time, and calls `progress` after each.
    pub fn run_locally(
        &self,
        jobs: &[Job],
        threads: usize,
        progress: &(dyn Fn() + Sync),
    ) -> Result<(), Error> {
        let writer = self.journal.writer(self.journal.next_batch()?, 0);
        self.work.perform(jobs, threads, &|entry| writer.append(&entry).map(|()| progress()))
    }

    /// Writes the scenario beside the journal.
    pub fn finish(&self, layout: &Layout) -> Result<Summary, Error> {
        let (scenario, summary) = assemble::assemble(&self.work, &self.jobs, &self.journal.read(0)?, layout)?;
        aslib::write(&scenario, &self.folder)?;
        Ok(summary)
    }
}
