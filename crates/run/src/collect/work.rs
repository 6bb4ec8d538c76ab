//! The jobs of a collection, and doing them on this machine.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::Problem;

use super::Terms;
use super::journal::{self, Content, Entry, Finding, Key};
use crate::portfolio::template::{SEED, TIMEOUT};
use crate::{Attempt, Error, Instance, Listed, Portfolio, checksum};

/// All features of one instance, or one run on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub(super) instance: usize,
    pub(super) key: Key,
}

/// All that is needed to do any job, here or on a cluster's node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Work {
    pub portfolio: Portfolio,
    pub instances: Vec<Listed>,
    pub terms: Terms,
}

/// An instance that is opened by the first job to need it, and closed after the last.
type Shared = Arc<Mutex<Option<Arc<Instance>>>>;

impl Work {
    /// Every job. Instances come in the order of their checksums, which mixes easy and hard families:
    /// estimates of the time left are then sound, and Slurm tasks are about equally long.
    pub fn jobs(&self) -> Result<Vec<Job>, Error> {
        let Self { portfolio, terms, .. } = self;
        let schema = portfolio.features.builtin(&portfolio.domain)?;
        let steps = schema.steps.iter().map(|step| &step.name).collect_vec();
        let mut setups = vec![(None, 1, checksum(&(&portfolio.features, &schema.extractor, steps)))];
        for (name, solver) in &portfolio.solvers {
            let template = solver.template(false)?;
            let cutoff = (template.mentions(TIMEOUT) || portfolio.domain.maximizes().is_some())
                .then_some(terms.cutoff);
            for repetition in 1..=terms.repetitions {
                let seed = template.mentions(SEED).then(|| terms.seed_of(repetition));
                setups.push((
                    Some(name),
                    repetition,
                    checksum(&(solver.identity(), &portfolio.domain, cutoff, seed)),
                ));
            }
        }
        let mut jobs = Vec::new();
        for (instance, Listed { name, path }) in self.instances.iter().enumerate() {
            let content = content_of(path).map_err(Error::io(path))?;
            let file = name.rsplit('/').next().unwrap_or(name);
            jobs.extend(setups.iter().map(|&(solver, repetition, setup)| Job {
                instance,
                key: Key { file: file.into(), content, solver: solver.cloned(), repetition, setup },
            }));
        }
        jobs.sort_by_key(|job| job.key.content);
        Ok(jobs)
    }

    /// Does `jobs` on `threads` threads, and hands each entry to `record` as soon as it is known.
    ///
    /// A broken instance does not hold up the others, so that the error can name them all.
    pub fn perform(
        &self,
        jobs: &[Job],
        threads: usize,
        record: &(dyn Fn(Entry) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        let queue = Mutex::new(jobs.chunk_by(|a, b| a.instance == b.instance).flat_map(|jobs| {
            let shared = Shared::default();
            jobs.iter().map(move |job| (job, shared.clone()))
        }));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let worker = || {
            let mut problems: Vec<Problem> = Vec::new();
            while let Some((job, shared)) = next() {
                match self.entry(job, &shared).and_then(record) {
                    Ok(()) => {}
                    Err(Error::File(solvefolio_scenario::Error::Invalid(found))) => problems.extend(found),
                    Err(error) => {
                        while next().is_some() {}
                        return Err(error);
                    }
                }
            }
            Ok(problems)
        };
        let problems: Vec<_> = crate::side_by_side(0..threads.clamp(1, jobs.len().max(1)), |_| worker())
            .into_iter()
            .try_collect()?;
        let problems =
            problems.concat().into_iter().sorted_by_key(|problem| problem.file.clone()).dedup().collect_vec();
        if problems.is_empty() { Ok(()) } else { Err(solvefolio_scenario::Error::Invalid(problems).into()) }
    }

    fn entry(&self, job: &Job, shared: &Shared) -> Result<Entry, Error> {
        let Terms { cutoff, clock, memory, .. } = self.terms;
        let (path, limits) = (&self.instances[job.instance].path, clock.limits(Some(cutoff), memory));
        let result = match &job.key.solver {
            None => Finding::Features(self.portfolio.measure_under(path, limits)?),
            Some(name) => {
                let mut slot = shared.lock().unwrap_or_else(PoisonError::into_inner);
                let opened = slot
                    .take()
                    .map_or_else(|| Instance::open(path, &self.portfolio.domain).map(Arc::new), Ok)?;
                let instance = slot.insert(opened).clone();
                drop(slot);
                let attempt =
                    Attempt { limits, seed: self.terms.seed_of(job.key.repetition), ..Attempt::default() };
                Finding::Run(
                    self.portfolio
                        .run_undisturbed(&self.portfolio.solvers[name], &instance, &attempt)?
                        .into(),
                )
            }
        };
        Ok(Entry { version: journal::VERSION, key: job.key.clone(), cutoff, clock, memory, result })
    }
}

fn content_of(path: &Path) -> io::Result<Content> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let (mut hasher, mut bytes) = (crc32fast::Hasher::new(), 0);
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
        bytes += length as u64;
    }
    Ok(Content { crc32: hasher.finalize(), bytes })
}
