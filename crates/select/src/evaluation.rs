//! Cross-validation.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;
use solvefolio_learn::derive_seed;
use solvefolio_scenario::{Dataset, Folds, Losses, Plan, Policy, Scores, Split};

use crate::Error;

/// Each fold under way holds its own copy of the data, so large data has fewer at once. Each then uses all threads.
const MOST_CELLS_AT_ONCE: usize = 250_000_000;

/// Learns a policy from a scenario.
pub trait Selector: Send + Sync {
    /// Learns from `train`, which holds nothing of the instances that the policy will be scored on.
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error>;

    /// How many cores its plans may use.
    fn cores(&self) -> usize {
        1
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
    let interrupted = AtomicBool::new(false);
    let plan_fold = |(fold, split): (usize, Split)| {
        if interrupted.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        let policy = selector.fit(&data.subset(&split.train), derive_seed(seed, fold))?;
        let plan = |&row: &usize| (row, data.instances.plan(row, &*policy, data.resources(selector.cores())));
        let plans: Vec<_> = split.test.par_iter().map(plan).collect();
        interrupted.fetch_or(progress().is_break(), Relaxed);
        Ok(plans)
    };
    let mut plans = vec![Plan::default(); data.len()];
    let cells = data.instances.values.len() + data.loss.len();
    let at_once = (MOST_CELLS_AT_ONCE / cells.max(1)).clamp(1, rayon::current_num_threads());
    let mut splits = folds.splits().into_iter().enumerate().peekable();
    while splits.peek().is_some() {
        // A waiting thread takes up other work, so without this bound every fold's models could be held at once.
        let batch: Vec<_> = splits.by_ref().take(at_once).collect();
        let planned: Vec<_> = batch.into_par_iter().map(plan_fold).collect::<Result<_, _>>()?;
        planned.into_iter().flatten().for_each(|(row, plan)| plans[row] = plan);
    }
    let losses = Losses::of(data, folds, &plans);
    Ok(Evaluation { scores: losses.scores(data), plans, losses })
}
