//! Cross-validation.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;
use solvefolio_learn::derive_seed;
use solvefolio_scenario::{Dataset, Folds, Losses, Plan, Policy, Scores, Split};

use crate::{Error, completed};

/// Each fold under way holds its own copy of the data, so large data has fewer at once. Each then uses all threads.
const MOST_CELLS_AT_ONCE: usize = 200_000_000;

/// Learns a policy from a scenario.
pub trait Selector: Send + Sync {
    /// Learns from `train`, which holds nothing of the instances that the policy will be scored on.
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error>;

    /// How many cores its plans may use.
    fn cores(&self) -> usize {
        1
    }
}

impl<S: Selector + ?Sized> Selector for &S {
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        (**self).fit(train, seed)
    }

    fn cores(&self) -> usize {
        (**self).cores()
    }
}

/// Called after each fold, from any thread. `Break` ends the work with [`Error::Interrupted`].
pub type Progress<'a> = &'a (dyn Fn() -> ControlFlow<()> + Sync);

/// The [`Progress`] of a caller that shows none.
pub fn quietly() -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// The result of cross-validating one selector.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// For each instance, the plan of the policy that did not see it.
    pub plans: Vec<Plan>,
    /// What they and the baselines cost on each instance.
    pub losses: Losses,
    /// The means.
    pub scores: Scores,
}

/// Plans each fold's instances with a policy learned from the other folds, and scores the plans.
pub fn cross_validate(
    data: &Dataset,
    selector: &dyn Selector,
    folds: &Folds,
    seed: u64,
    progress: Progress,
) -> Result<Evaluation, Error> {
    let splits = folds.splits();
    let results = each_split(data, &splits, progress, |fold, split| {
        let seed = derive_seed(seed, fold);
        let recorded = data.subset(&split.train);
        let train = completed(&recorded, seed)?;
        let single_best = std::iter::repeat(train.single_best(0..train.len()));
        Ok((plan_unseen(selector, &train, data, &split.test, seed)?, single_best))
    })?;
    let (plans, single_best): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let plans = by_row(&splits, plans);
    let losses = Losses::against(data, &plans, &by_row(&splits, single_best));
    Ok(Evaluation { scores: losses.scores(data), plans, losses })
}

/// Learns from `train`, and plans these `rows` of `test`.
pub(crate) fn plan_unseen(
    selector: &dyn Selector,
    train: &Dataset,
    test: &Dataset,
    rows: &[usize],
    seed: u64,
) -> Result<Vec<Plan>, Error> {
    let policy = selector.fit(train, seed)?;
    let resources = test.resources(selector.cores());
    Ok(rows.par_iter().map(|&row| test.instances.plan(row, &*policy, resources.clone())).collect())
}

/// Does `work` for each split and its index, for as many at once as copies of `training` fit into memory.
pub(crate) fn each_split<T: Send>(
    training: &Dataset,
    splits: &[Split],
    progress: Progress,
    work: impl Fn(usize, &Split) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let interrupted = AtomicBool::new(false);
    let attempt = |&(index, split): &(usize, &Split)| {
        let result = work(index, split)?;
        interrupted.fetch_or(progress().is_break(), Relaxed);
        Ok::<_, Error>(result)
    };
    let cells = training.instances.values.len() + training.loss.len();
    let at_once = (MOST_CELLS_AT_ONCE / cells.max(1)).clamp(1, rayon::current_num_threads());
    if cells > MOST_CELLS_AT_ONCE / 4 {
        release_freed_memory();
    }
    let mut results = Vec::new();
    // A waiting thread takes up other work, so without batches every fold's models could be held at once.
    for batch in splits.iter().enumerate().collect_vec().chunks(at_once) {
        results.extend(batch.par_iter().map(attempt).collect::<Result<Vec<_>, _>>()?);
        if interrupted.load(Relaxed) {
            return Err(Error::Interrupted);
        }
    }
    Ok(results)
}

/// The rows that a large scenario was read from are freed by now, but glibc keeps such small blocks unless it is asked.
#[allow(unsafe_code)]
fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: this is its signature in glibc, and it may be called at any time.
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

/// Puts what each split has for its test rows into the order of the rows.
pub(crate) fn by_row<T>(
    splits: &[Split],
    each: impl IntoIterator<Item = impl IntoIterator<Item = T>>,
) -> Vec<T> {
    let numbered = splits.iter().zip(each).flat_map(|(split, items)| split.test.iter().zip(items));
    numbered.sorted_by_key(|(row, _)| **row).map(|(_, item)| item).collect()
}
