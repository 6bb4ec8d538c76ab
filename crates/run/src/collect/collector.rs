//! Doing the jobs that a collection lacks, here or on a cluster.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::entry::JournalEntry;
use super::journal::StoredEntry;
use super::slurm::{ArrayNews, Queue};
use super::work::PROVER;
use super::{Collection, Journal, Slurm, WorkItem};
use crate::{Error, Stop};

/// A file that changes more often during one call is taken to be written by the runs themselves.
const MOST_CHANGES: usize = 5;

/// Where jobs are done.
#[derive(Clone, Debug)]
pub enum Venue {
    /// On this machine, so many at a time.
    Local(usize),
    /// As job arrays.
    Slurm(Slurm),
}

/// How a collector is getting on.
#[derive(Clone, Copy, Debug)]
pub enum CollectEvent<'a> {
    /// A stage begins, of so many jobs if that is known.
    Stage(&'a str, Option<usize>),
    /// So many more are done.
    Done(usize),
    /// Something that the user should know.
    Note(&'a str),
}

/// Fills a collection's journal, which it holds against all other processes.
pub struct Collector<'a> {
    collection: Collection,
    journal: Journal,
    venue: Venue,
    stop: &'a Stop,
    tell: &'a (dyn Fn(CollectEvent) + Sync),
    changes: HashMap<PathBuf, usize>,
    new_runs: usize,
}

impl<'a> Collector<'a> {
    /// Waits for the Slurm array of an earlier call, if one is at work, and reads the journal.
    pub fn open(
        mut collection: Collection,
        venue: Venue,
        retry: bool,
        stop: &'a Stop,
        tell: &'a (dyn Fn(CollectEvent) + Sync),
    ) -> Result<Self, Error> {
        let journal = Journal::open(&collection.journal_folder)?;
        let queue = Queue { journal: &journal.folder, stop };
        if queue.has_array() {
            tell(CollectEvent::Note("waiting for the Slurm array of an earlier call"));
            tell(CollectEvent::Stage("waiting", None));
            queue.wait(&mut |news| {
                relay(tell, news);
                Ok(())
            })?;
        }
        tell(CollectEvent::Stage("reading the journal", None));
        collection.read_journal(retry)?;
        for solver in collection.rebuilt() {
            tell(CollectEvent::Note(&format!(
                "the program of '{solver}' has changed, so its runs are made again"
            )));
        }
        Ok(Self { collection, journal, venue, stop, tell, changes: HashMap::new(), new_runs: 0 })
    }

    /// What is done so far.
    pub fn collection(&self) -> &Collection {
        &self.collection
    }

    /// How many runs of the portfolio's solvers it has made.
    pub fn new_runs(&self) -> usize {
        self.new_runs
    }

    /// Returns once all features and `runs` are in the journal. `stage` names the runs for the user.
    ///
    /// The jobs of a file that changes are done again, and so are those of Slurm tasks that die.
    pub fn fulfil(&mut self, stage: &str, runs: &[WorkItem]) -> Result<(), Error> {
        let mut failure = None;
        loop {
            let has_changed = self.refresh()?;
            if let Some(error) = failure.take().filter(|_| !has_changed) {
                return Err(error);
            }
            let features = self.collection.lacking(&self.collection.all_features());
            let runs = self.collection.lacking(runs);
            let entries = match &self.venue {
                _ if features.is_empty() && runs.is_empty() => return Ok(()),
                // Features go first: they find broken files before hours are spent on the others.
                &Venue::Local(threads) if features.is_empty() => self.run_here(stage, &runs, threads)?,
                &Venue::Local(threads) => self.run_here("features", &features, threads)?,
                Venue::Slurm(slurm) => {
                    let items = self.collection.lacking(&[features, runs].concat());
                    (self.tell)(CollectEvent::Stage("jobs on Slurm", Some(items.len())));
                    let queue = Queue { journal: &self.journal.folder, stop: self.stop };
                    let array =
                        queue.run(&self.collection.bench, &items, slurm, &|news| relay(self.tell, news))?;
                    failure = array.failure;
                    array.entries
                }
            };
            self.new_runs += entries
                .iter()
                .filter_map(|entry| entry.key.solver.as_deref())
                .filter(|&name| name != PROVER)
                .count();
            entries.into_iter().for_each(|entry| self.collection.insert(entry));
        }
    }

    fn run_here(&self, stage: &str, items: &[WorkItem], threads: usize) -> Result<Vec<JournalEntry>, Error> {
        (self.tell)(CollectEvent::Stage(stage, Some(items.len())));
        let entries = Mutex::new(Vec::new());
        let names = Mutex::new(HashSet::new());
        self.collection.bench.perform(items, threads, Some(self.stop), &|mut entry| {
            self.journal.append(&StoredEntry::from(&entry))?;
            entry.share_names(&mut names.lock().unwrap_or_else(PoisonError::into_inner));
            entries.lock().unwrap_or_else(PoisonError::into_inner).push(entry);
            (self.tell)(CollectEvent::Done(1));
            Ok(())
        })?;
        Ok(entries.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Takes in the files that have changed, and tells whether there was any.
    fn refresh(&mut self) -> Result<bool, Error> {
        let changed = self.collection.bench.refresh()?;
        for path in &changed {
            let count = self.changes.entry(path.clone()).or_default();
            *count += 1;
            if *count > MOST_CHANGES {
                let path = path.display();
                return Err(Error::Unusable(format!("{path} keeps changing; a solver must not write to it")));
            }
            (self.tell)(CollectEvent::Note(&format!(
                "{} has changed, so its runs are made again",
                path.display()
            )));
        }
        Ok(!changed.is_empty())
    }
}

fn relay(tell: &dyn Fn(CollectEvent), news: ArrayNews) {
    match news {
        ArrayNews::Polled => {}
        ArrayNews::Done(jobs) => tell(CollectEvent::Done(jobs)),
        ArrayNews::Waiting(reason) => {
            tell(CollectEvent::Note(&format!("Slurm: tasks are waiting ({reason})")))
        }
    }
}
