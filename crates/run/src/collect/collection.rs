//! What a collection is to hold, and how much of that its journal has.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;
use solvefolio_scenario::{Problem, Status};

use super::entry::{EntryKey, Finding, JournalEntry};
use super::work::Workbench;
use super::{CollectTerms, FileContent, WorkItem, journal};
use crate::{Error, Judge, Listed, Portfolio};

/// The most that it can cost to complete a collection, which is if every job reaches the cutoff.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FullCost {
    /// How many instances it has.
    pub instances: usize,
    /// How many solvers it has.
    pub solvers: usize,
    /// The time limit of a run and of a feature step.
    pub cutoff: f64,
    /// The runs that the journal lacks.
    pub runs: usize,
    /// The most seconds for those, on one core.
    pub run_seconds: f64,
    /// Likewise for the feature steps that it lacks.
    pub feature_seconds: f64,
}

/// Solvers, instances and terms, with the jobs that are done.
#[derive(Debug)]
pub struct Collection {
    pub(super) bench: Workbench,
    pub(super) judge: Judge,
    pub(super) journal_folder: PathBuf,
    /// The latest entry of each job that holds under the terms.
    entries: HashMap<EntryKey, JournalEntry>,
    /// The seconds of all entries of each job.
    costs: HashMap<EntryKey, f64>,
}

impl Collection {
    /// For the scenario in `folder`. It knows no job as done until [`read_journal`](Self::read_journal).
    pub fn new(
        portfolio: Portfolio,
        instances: Vec<Listed>,
        terms: CollectTerms,
        folder: &Path,
    ) -> Result<Self, Error> {
        let journal_folder = folder.join("journal");
        if !journal_folder.is_dir() && fs::read_dir(folder).is_ok_and(|mut files| files.next().is_some()) {
            return Err(Problem::new(folder, None, "holds other files; give a new or empty folder").into());
        }
        Ok(Self {
            judge: portfolio.judge()?,
            bench: Workbench::new(portfolio, instances, terms)?,
            journal_folder,
            entries: HashMap::new(),
            costs: HashMap::new(),
        })
    }

    /// Takes in the journal, if there is one. With `retry`, runs that broke down count as not made.
    ///
    /// A feature command that broke down is always tried again, since it has likely been mended.
    pub fn read_journal(&mut self, retry: bool) -> Result<(), Error> {
        if !self.journal_folder.is_dir() {
            return Ok(());
        }
        let needs_answers = self.bench.portfolio.reads_answers();
        for entry in journal::read_from::<JournalEntry>(&self.journal_folder, 0)? {
            let is_void = match &entry.finding {
                Finding::Features(_) => entry.broke_down(),
                Finding::Run(run) if run.status == Status::Ok => needs_answers && run.claim.is_none(),
                Finding::Run(_) => retry && entry.broke_down(),
            };
            if is_void || !entry.holds_under(&self.bench.terms) {
                self.charge(&entry);
            } else {
                self.insert(entry);
            }
        }
        Ok(())
    }

    pub(super) fn insert(&mut self, entry: JournalEntry) {
        self.charge(&entry);
        self.entries.insert(entry.key.clone(), entry);
    }

    fn charge(&mut self, entry: &JournalEntry) {
        *self.costs.entry(entry.key.clone()).or_default() += entry.seconds(self.bench.terms.clock);
    }

    /// The keys that serve for `item`, the better first.
    fn keys(&self, item: &WorkItem) -> [EntryKey; 2] {
        let key = self.bench.key(item);
        [key.clone(), EntryKey { build: None, ..key }]
    }

    pub(super) fn entry(&self, item: &WorkItem) -> Option<&JournalEntry> {
        self.keys(item).iter().find_map(|key| self.entries.get(key))
    }

    /// The terms of its runs.
    pub fn terms(&self) -> CollectTerms {
        self.bench.terms
    }

    /// The instances in the order of their names, each with its content.
    pub fn instances(&self) -> impl ExactSizeIterator<Item = (&Listed, FileContent)> {
        self.bench.instances.iter().zip(self.bench.files.iter().map(|file| file.content))
    }

    /// The job for the features of each instance.
    pub fn all_features(&self) -> Vec<WorkItem> {
        (0..self.bench.instances.len()).map(|instance| self.bench.features_of(instance)).collect()
    }

    /// Every run, to the cutoff.
    pub fn all_runs(&self) -> Vec<WorkItem> {
        (0..self.bench.instances.len()).flat_map(|instance| self.bench.runs_on(instance)).collect()
    }

    /// Whether it is known what `item` would give.
    pub fn has(&self, item: &WorkItem) -> bool {
        self.entry(item).is_some_and(|entry| entry.covers(item.limit))
    }

    /// Those of `items` that are not done, each once.
    ///
    /// They come in the order of their instances' checksums, which mixes easy and hard families: estimates of the
    /// time left are then sound, and Slurm tasks are about equally long.
    pub fn lacking(&self, items: &[WorkItem]) -> Vec<WorkItem> {
        let lacking = items.iter().filter(|item| !self.has(item));
        let longest_first = lacking.copied().sorted_by(|a, b| b.limit.total_cmp(&a.limit));
        let distinct = longest_first.unique_by(|item| self.bench.key(item));
        distinct.sorted_by_key(|item| (self.bench.files[item.instance].content, item.instance)).collect()
    }

    /// The seconds that went into `items` so far, with those of tries that were later repeated.
    pub fn spent_on(&self, items: &[WorkItem]) -> f64 {
        let keys = items.iter().flat_map(|item| self.keys(item)).unique();
        keys.filter_map(|key| self.costs.get(&key)).fold(0.0, |sum, seconds| sum + seconds)
    }

    /// The seconds that went into all jobs.
    pub fn spent(&self) -> f64 {
        let proofs = (0..self.bench.instances.len()).map(|instance| self.bench.proof_of(instance)).collect();
        self.spent_on(&[self.all_features(), self.all_runs(), proofs].concat())
    }

    /// The most that the jobs which are not done can cost.
    pub fn full_cost(&self) -> FullCost {
        let cutoff = self.bench.terms.cutoff;
        let runs = self.lacking(&self.all_runs()).len();
        let steps = self.lacking(&self.all_features()).len() * self.bench.feature_steps;
        FullCost {
            instances: self.bench.instances.len(),
            solvers: self.bench.solvers.len(),
            cutoff,
            runs,
            run_seconds: runs as f64 * cutoff,
            feature_seconds: steps as f64 * cutoff,
        }
    }

    /// Each solver that has runs of an earlier build in the journal, and none of the present one.
    pub(super) fn rebuilt(&self) -> Vec<&str> {
        let mut builds: HashMap<_, Vec<u32>> = HashMap::new();
        for key in self.entries.keys() {
            builds.entry((key.solver.as_deref(), key.setup)).or_default().extend(key.build);
        }
        let is_rebuilt = |item: &WorkItem| {
            let key = self.bench.key(item);
            let known = builds.get(&(key.solver.as_deref(), key.setup));
            known.is_some_and(|known| {
                !known.is_empty() && !known.iter().any(|&build| Some(build) == key.build)
            })
        };
        let solvers = self.bench.runs_on(0).filter(is_rebuilt).filter_map(|item| item.solver).dedup();
        solvers.map(|solver| self.bench.solvers[solver].name.as_str()).collect()
    }
}
