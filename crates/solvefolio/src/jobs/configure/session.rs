//! What the three searches share: the program on its instances, the journal, and an output that follows the search.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use solvefolio_configure::{Program, SearchJournal, Subset, Workload};
use solvefolio_learn::derive_seed;
use solvefolio_learn::search::{Budget, Search, Target};
use solvefolio_run::Stop;
use solvefolio_scenario::files::{InputFiles, Output};

use super::ProgramOptions;
use crate::jobs::limits::until_cancelled;
use crate::jobs::tune::{SearchBudget, is_replaceable};
use crate::jobs::{JobError, Monitor};
use crate::library::Library;

/// Measured times never repeat. Qualities can, so there the number of challengers must not depend on the threads.
const PARALLEL_FOR_QUALITY: usize = 4;

/// A search under way.
pub struct Searching<'a> {
    pub program: &'a Program,
    pub train: &'a [PathBuf],
    pub test: &'a [PathBuf],
    pub repeats: usize,
    pub seed: u64,
    /// The program on the instances of `train` and then of `test`, so that a wrong answer on either counts.
    pub workload: Workload<'a>,
    pub journal: &'a SearchJournal,
    pub stop: &'a Stop,
    pub monitor: &'a dyn Monitor,
    budget: Budget,
    output: Option<Output>,
    /// Whether the output is a file from before, which yields only to a gain over the default.
    spares_output: AtomicBool,
}

/// Checks the options, opens the instances and the journal, and calls `work`.
pub fn with_search<T>(
    options: &ProgramOptions,
    budget: SearchBudget,
    output: Option<&Path>,
    monitor: &dyn Monitor,
    work: impl FnOnce(&Searching) -> Result<T, JobError>,
) -> Result<T, JobError> {
    let program = options.program()?;
    let (train, test) = options.split(&program.setting)?;
    let files = [&train[..], &test].concat();
    let mut inputs =
        InputFiles::of(&files).and([&options.space]).and(&options.portfolio).and(&options.command);
    let output = inputs.optional_output(output)?;
    program.setting.locate(&program.solver)?;

    let lasting = output.as_ref().filter(|output| is_replaceable(output)).map(Output::path);
    let folder = lasting.map_or_else(|| journal_in_cache(options), journal_beside);
    let (journal, is_temporary) = match SearchJournal::open(&folder) {
        Ok(journal) => (journal, lasting.is_none()),
        Err(error) if lasting.is_some() => return Err(error.into()),
        Err(error) => {
            monitor.note(&format!("warning: this search has no journal, so it cannot resume: {error}"));
            (SearchJournal::in_memory(), false)
        }
    };
    if journal.runs() > 0 {
        let runs = journal.runs();
        monitor.note(&format!(
            "resuming from {runs} runs in {}; delete that folder to start anew",
            folder.display()
        ));
    }
    let spares_output = AtomicBool::new(lasting.is_some_and(Path::exists));
    until_cancelled(monitor, |stop| {
        monitor.stage("reading", None);
        let ProgramOptions { repeats, seed, .. } = *options;
        let result = work(&Searching {
            program: &program,
            train: &train,
            test: &test,
            repeats,
            seed,
            workload: Workload::open(&program, &files, repeats, derive_seed(seed, 0), stop, &journal)?,
            journal: &journal,
            stop,
            monitor,
            budget: budget.with_run_time(options.run_time),
            output,
            spares_output,
        });
        if is_temporary && result.is_ok() && !stop.is_raised() {
            // A journal that stays behind does no harm.
            let _ = std::fs::remove_dir_all(&folder);
        }
        result
    })
}

fn journal_beside(output: &Path) -> PathBuf {
    let mut name = output.as_os_str().to_owned();
    name.push(".journal");
    name.into()
}

/// A folder that the same command finds again, with any budget.
fn journal_in_cache(options: &ProgramOptions) -> PathBuf {
    let ProgramOptions { space, instances, command, solver, seed, .. } = options;
    let search = (std::env::current_dir().ok(), space, instances, command, solver, seed);
    let name = format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(search));
    Library::from_env().cache.with_file_name("configure").join(name)
}

impl Searching<'_> {
    /// The tasks to search on.
    pub fn training(&self) -> Subset<'_> {
        Subset::new(&self.workload, 0..self.train.len() * self.repeats)
    }

    /// The tasks to score on.
    pub fn held_out(&self) -> Subset<'_> {
        Subset::new(&self.workload, self.train.len() * self.repeats..self.workload.instances())
    }

    pub fn search(&self) -> Search<'_> {
        let search = Search::new(&self.program.parameters.space, self.budget, self.seed);
        let parallel =
            if self.program.is_timed() { rayon::current_num_threads() } else { PARALLEL_FOR_QUALITY };
        Search { parallel, supervisor: &self.workload, ..search }
    }

    /// Has `write` put the best so far into the output, so that a kill loses nothing. Gives whether it was written.
    ///
    /// While a resumed search goes through its journal, the output already holds something later.
    pub fn checkpoint(&self, is_gain: bool, write: impl FnOnce(&Output) -> Result<(), JobError>) -> bool {
        let is_due = self.journal.new_runs() > 0
            && self.workload.works()
            && (is_gain || self.workload.suspects() > 0 || !self.spares_output.load(Ordering::Relaxed));
        let Some(output) = self.output.as_ref().filter(|output| is_due && is_replaceable(output)) else {
            return false;
        };
        self.spares_output.store(false, Ordering::Relaxed);
        write(output).is_ok()
    }

    /// Has `write` put the result into the output. A failure must not cost the result, so it is given as text.
    ///
    /// A search that was interrupted on its way through the journal leaves the output as it is.
    pub fn deliver(&self, write: impl FnOnce(&Output) -> Result<(), JobError>) -> Option<String> {
        let output = self.output.as_ref()?;
        let is_behind = self.stop.is_raised() && self.journal.runs() > 0 && self.journal.new_runs() == 0;
        if is_behind && output.path().is_file() {
            return None;
        }
        write(output).err().map(|error| error.to_string())
    }
}
