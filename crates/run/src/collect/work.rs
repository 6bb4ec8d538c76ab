//! The jobs of a collection, and doing them on this machine.

use std::fs::Metadata;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::Problem;

use super::entry::{EntryKey, Finding, JournalEntry};
use super::faithful::rule_out_full_disk;
use super::{Build, CollectTerms, Watched};
use crate::{Error, Instance, Listed, Portfolio, RunSetup, Solver, Stop, checksum, undisturbed};

pub const PROVER: &str = "builtin-cadical --verify";

/// All features of one instance, or one run on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkItem {
    /// An index into the instances, in the order of their names.
    pub instance: usize,
    /// Likewise for the solvers, after which comes the one that checks its proofs; none for the features.
    pub solver: Option<usize>,
    /// Counted from 1.
    pub repetition: u32,
    /// Seconds, at most the cutoff.
    pub limit: f64,
}

/// All that is needed to do any job, here or on a cluster's node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Workbench {
    pub portfolio: Portfolio,
    pub instances: Vec<Listed>,
    pub terms: CollectTerms,
    /// One per instance.
    pub files: Vec<Watched>,
    pub solvers: Vec<KeyedSolver>,
    /// Settles a disputed UNSAT, since it says so only after checking its own proof. It is no part of the scenario.
    prover: KeyedSolver,
    /// How many steps a job for features has, each with the cutoff as its limit.
    pub feature_steps: usize,
    feature_build: Build,
    feature_setup: u32,
}

/// A solver, with what its entries are known by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeyedSolver {
    pub name: String,
    solver: Solver,
    build: Build,
    /// One per repetition.
    setups: Vec<u32>,
}

/// An instance that is opened by the first job to need it, and closed after the last.
type SharedInstance = Arc<Mutex<Option<Arc<Instance>>>>;

/// Takes each entry as soon as it is known.
pub type Keep<'a> = &'a (dyn Fn(JournalEntry) -> Result<(), Error> + Sync);

impl Workbench {
    /// Reads all instances and programs.
    pub fn new(portfolio: Portfolio, instances: Vec<Listed>, terms: CollectTerms) -> Result<Self, Error> {
        let mut solvers = Vec::new();
        for (name, solver) in &portfolio.solvers {
            let seeds = (1..=terms.repetitions).map(|repetition| terms.seed_of(repetition));
            solvers.push(KeyedSolver {
                name: name.clone(),
                solver: solver.clone(),
                build: portfolio.build_of(solver)?,
                setups: seeds.map(|seed| portfolio.setup_of(solver, terms.cutoff, seed)).try_collect()?,
            });
        }
        portfolio.features.check(&portfolio.domain)?;
        let schema = portfolio.features.builtin(&portfolio.domain)?;
        let steps = schema.steps.iter().map(|step| &step.name).collect_vec();
        Ok(Self {
            feature_steps: steps.len() + usize::from(portfolio.features.template().is_some()),
            feature_setup: checksum(&(&portfolio.features, &schema.extractor, steps)),
            feature_build: feature_build(&portfolio)?,
            files: instances.iter().map(|listed| Watched::new(&listed.path)).try_collect()?,
            solvers,
            prover: KeyedSolver {
                name: PROVER.into(),
                solver: Solver::preset("builtin-cadical")?.with_args(["--verify".into()]),
                build: Build::default(),
                setups: vec![0],
            },
            portfolio,
            instances,
            terms,
        })
    }

    /// Reads again the instances and programs that have changed, and names them.
    pub fn refresh(&mut self) -> Result<Vec<PathBuf>, Error> {
        let mut changed = Vec::new();
        for file in self.files.iter_mut().filter(|file| file.check().is_err()) {
            changed.push(file.path.clone());
            *file = Watched::new(&file.path)?;
        }
        for keyed in &mut self.solvers {
            if let Err(Error::Changed(path)) = keyed.build.check() {
                changed.push(path);
                keyed.build = self.portfolio.build_of(&keyed.solver)?;
            }
        }
        if let Err(Error::Changed(path)) = self.feature_build.check() {
            changed.push(path);
            self.feature_build = feature_build(&self.portfolio)?;
        }
        Ok(changed.into_iter().unique().collect())
    }

    /// Prepares for `items` on a node, which may have its own copies of files such as the shell.
    pub fn adopt(&mut self, items: &[WorkItem], order: &Metadata) {
        let builds = self.solvers.iter_mut().map(|keyed| &mut keyed.build).chain([&mut self.feature_build]);
        builds.flat_map(|build| &mut build.files).for_each(|file| file.adopt(order));
        items.iter().for_each(|item| self.files[item.instance].adopt(order));
    }

    pub fn features_of(&self, instance: usize) -> WorkItem {
        WorkItem { instance, solver: None, repetition: 1, limit: self.terms.cutoff }
    }

    pub fn proof_of(&self, instance: usize) -> WorkItem {
        WorkItem { solver: Some(self.solvers.len()), ..self.features_of(instance) }
    }

    fn solver_of(&self, item: &WorkItem) -> Option<&KeyedSolver> {
        Some(self.solvers.get(item.solver?).unwrap_or(&self.prover))
    }

    pub fn runs_on(&self, instance: usize) -> impl Iterator<Item = WorkItem> + use<> {
        let limit = self.terms.cutoff;
        let runs = (0..self.solvers.len()).cartesian_product(1..=self.terms.repetitions);
        runs.map(move |(solver, repetition)| WorkItem { instance, solver: Some(solver), repetition, limit })
    }

    pub fn key(&self, item: &WorkItem) -> EntryKey {
        let name = &self.instances[item.instance].name;
        let keyed = self.solver_of(item);
        EntryKey {
            file: name.rsplit('/').next().unwrap_or(name).into(),
            content: self.files[item.instance].content,
            solver: keyed.map(|keyed| keyed.name.clone()),
            repetition: item.repetition,
            setup: keyed.map_or(self.feature_setup, |keyed| keyed.setups[item.repetition as usize - 1]),
            build: Some(self.build(item).checksum),
        }
    }

    fn build(&self, item: &WorkItem) -> &Build {
        self.solver_of(item).map_or(&self.feature_build, |keyed| &keyed.build)
    }

    /// Does `items` on `threads` threads, but for those whose instance or program has changed.
    ///
    /// A broken instance does not hold up the others, so that the error can name them all.
    pub fn perform(
        &self,
        items: &[WorkItem],
        threads: usize,
        stop: Option<&Stop>,
        keep: Keep,
    ) -> Result<(), Error> {
        let queue = Mutex::new(items.chunk_by(|a, b| a.instance == b.instance).flat_map(|items| {
            let shared = SharedInstance::default();
            items.iter().map(move |item| (item, shared.clone()))
        }));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let worker = |_| {
            let mut problems: Vec<Problem> = Vec::new();
            while let Some((item, shared)) = next() {
                match self.entry(item, &shared, stop).and_then(keep) {
                    Ok(()) | Err(Error::Changed(_)) => {}
                    Err(Error::File(solvefolio_scenario::Error::Invalid(found))) => problems.extend(found),
                    Err(error) => {
                        while next().is_some() {}
                        return Err(error);
                    }
                }
            }
            Ok(problems)
        };
        let workers = 0..threads.clamp(1, items.len().max(1));
        let problems: Vec<_> = crate::side_by_side(workers, worker).into_iter().flatten_ok().try_collect()?;
        let problems =
            problems.into_iter().sorted_by_key(|problem| problem.file.clone()).dedup().collect_vec();
        if problems.is_empty() { Ok(()) } else { Err(solvefolio_scenario::Error::Invalid(problems).into()) }
    }

    fn entry(
        &self,
        item: &WorkItem,
        shared: &SharedInstance,
        stop: Option<&Stop>,
    ) -> Result<JournalEntry, Error> {
        self.check(item, stop)?;
        let finding = match self.solver_of(item) {
            None => self.measure(item),
            Some(keyed) => self.run(&keyed.solver, item, shared, stop),
        };
        // A change also explains an error, such as that of a file half written.
        self.check(item, stop)?;
        let CollectTerms { clock, memory, .. } = self.terms;
        Ok(JournalEntry { key: self.key(item), limit: item.limit, clock, memory, finding: finding? })
    }

    /// Fails if what `item` gives now is not to be kept.
    fn check(&self, item: &WorkItem, stop: Option<&Stop>) -> Result<(), Error> {
        if stop.is_some_and(Stop::is_raised) {
            return Err(Error::Interrupted);
        }
        self.files[item.instance].check()?;
        self.build(item).check()
    }

    fn measure(&self, item: &WorkItem) -> Result<Finding, Error> {
        let limits = self.terms.clock.limits(Some(item.limit), self.terms.memory);
        let steps =
            undisturbed(|| self.portfolio.measure_under(&self.instances[item.instance].path, limits))?;
        steps.iter().try_for_each(|step| rule_out_full_disk(step.status, &step.remark))?;
        Ok(Finding::Features(steps))
    }

    fn run(
        &self,
        solver: &Solver,
        item: &WorkItem,
        shared: &SharedInstance,
        stop: Option<&Stop>,
    ) -> Result<Finding, Error> {
        let mut slot = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let instance = match &*slot {
            Some(instance) => instance.clone(),
            None => Arc::new(Instance::open(&self.instances[item.instance].path, &self.portfolio.domain)?),
        };
        *slot = Some(instance.clone());
        drop(slot);
        let attempt = RunSetup {
            limits: self.terms.clock.limits(Some(item.limit), self.terms.memory),
            // A run that is capped from outside is the beginning of the full one.
            timeout: Some(self.terms.cutoff),
            seed: self.terms.seed_of(item.repetition),
            stop,
            // With this, an answer that comes just after a limit below the cutoff is not thrown away.
            extend: (item.limit < self.terms.cutoff).then_some(&|_| None),
            ..RunSetup::default()
        };
        let outcome = self.portfolio.run_undisturbed(solver, &instance, &attempt)?;
        // By way of the stored form, which drops the model.
        Ok(Finding::Run(super::StoredRun::from(&outcome).into()))
    }
}

fn feature_build(portfolio: &Portfolio) -> Result<Build, Error> {
    let command = portfolio.features.template();
    command.map_or(Ok(Build::default()), |command| Build::of(&command, portfolio.folder.as_deref()))
}
