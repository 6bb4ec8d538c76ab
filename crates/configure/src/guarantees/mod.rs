//! Choosing one real parameter with guarantees, for algorithms whose cost is piecewise constant in it.
//!
//! A [`Family`] gives its cost on an instance as a [`StepFunction`]. On those, [`minimise`] finds the best
//! parameter exactly, [`SampleBound`] says how far that carries to new instances, a [`OnlineLearner`] chooses
//! online, and [`PrivateChoice`] chooses with differential privacy.
//!
//! ```
//! use solvefolio_configure::guarantees::{Family, Interval, Knapsack, KnapsackGreedy, minimise};
//!
//! // Items are (value, size). The most valuable fills the knapsack, but the other two are worth more.
//! let knapsack = Knapsack::new(4.0, vec![(6.0, 4.0), (4.0, 2.0), (3.0, 2.0)])?;
//! let greedy = KnapsackGreedy::new(Interval::new(0.0, 1.0)?)?;
//! let best = minimise(&greedy.costs_on(&[knapsack]))?;
//! assert_eq!(best.cost, -7.0);
//! assert!((best.from - 1.5f64.log2()).abs() < 1e-9);
//! # Ok::<(), solvefolio_configure::Error>(())
//! ```

mod bounds;
mod density;
mod dispersion;
mod greedy;
mod online;
mod private;
mod step;

use rayon::prelude::*;

pub use bounds::{Complexity, SampleBound};
pub use dispersion::Dispersion;
pub use greedy::{Graph, IndependentSetGreedy, Knapsack, KnapsackGreedy, Packing, Priorities};
pub use online::{Forecaster, NetLearner, OnlineLearner, Regret};
pub use private::PrivateChoice;
pub use step::{Interval, Minimum, Piece, StepFunction};

use crate::Error;

/// Algorithms that differ in one real parameter, in which their cost on any instance is piecewise constant.
pub trait Family: Sync {
    /// What the algorithms run on.
    type Instance: Sync;

    /// The cost of one run. Lower is better.
    fn cost(&self, instance: &Self::Instance, parameter: f64) -> f64;

    /// The cost at every parameter. [`StepFunction::follow`] builds it from runs that know their next breakpoint.
    fn costs(&self, instance: &Self::Instance) -> StepFunction;

    /// [`costs`](Self::costs) on each instance, in parallel.
    fn costs_on(&self, instances: &[Self::Instance]) -> Vec<StepFunction> {
        instances.par_iter().map(|instance| self.costs(instance)).collect()
    }
}

/// Exact empirical risk minimisation: where the mean of `costs` is lowest.
pub fn minimise(costs: &[StepFunction]) -> Result<Minimum, Error> {
    Ok(StepFunction::mean(costs)?.minimum())
}

fn positive(what: &str, value: f64) -> Result<f64, Error> {
    Error::unless(value > 0.0 && value.is_finite(), || format!("{what} must be positive, not {value}"))?;
    Ok(value)
}

/// The chance of failure that goes with a `confidence`.
fn risk(confidence: f64) -> Result<f64, Error> {
    let valid = confidence > 0.0 && confidence < 1.0;
    Error::unless(valid, || {
        format!("the confidence must lie between 0 and 1, such as 0.95, not {confidence}")
    })?;
    Ok(1.0 - confidence)
}
