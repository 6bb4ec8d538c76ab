//! What the runs that were not made, or were stopped early, would probably have done.
//!
//! One model of runtimes serves the selectors, the choice of runs on a budget, and the online learner.

pub(crate) mod hazard;
mod peers;
mod quality;
mod record;
mod regression;
mod runtime_model;
mod signals;
mod smoothing;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use solvefolio_learn::Inputs;
use solvefolio_scenario::{Coverage, Dataset};

pub(crate) use self::runtime_model::{Origin, RuntimeModel, SHARED_LUCK};
use crate::Error;
use crate::schedule::most_draws;

/// How far a capped run is doubted unless the model is sure of it: see [`RuntimeModel::draw`]. A selector takes the best
/// of many algorithms, and so seeks out the runs of which the model is too hopeful.
const CAUTION: f32 = 4.0;

/// `data` as a selector learns from it: each run that is unknown or capped is replaced by draws of how it would have
/// ended, held as repetitions, so that what is uncertain stays so. Complete data is left as it is.
///
/// The result holds estimates. Score on `data`, and split it before completing the part to learn from.
pub fn completed(data: &Dataset, seed: u64) -> Result<Cow<'_, Dataset>, Error> {
    if data.coverage().is_complete() {
        return Ok(Cow::Borrowed(data));
    }
    let inputs = inputs(data)?;
    let runs = if data.objective.cutoff().is_some() {
        let model = RuntimeModel::fit(data.runs(), data.objective, &inputs, Origin::Table, !seed);
        model.draw(data.runs(), most_draws(data), CAUTION, &mut solvefolio_learn::rng(!seed, 1))
    } else {
        quality::estimate(data, &inputs, !seed)
    };
    let mut likely = data.with_runs(runs);
    let Coverage { pairs, unknown, capped } = data.coverage();
    likely.estimated = ((unknown + capped) as f64 / pairs as f64).min(1.0);
    Ok(Cow::Owned(likely))
}

/// The features by which instances are found similar.
pub(crate) fn inputs(data: &Dataset) -> Result<Inputs, Error> {
    let schema = &data.instances.schema;
    Ok(Inputs::of_columns(data.instances.values.view(), &schema.provided_by(&schema.default_steps()))?)
}
