//! Greedy algorithms that take items in descending order of value / size^ρ.

mod graph_file;
mod independent_set;
mod knapsack;
mod knapsack_file;
mod lines;
mod priority;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use independent_set::{Graph, IndependentSetGreedy};
pub use knapsack::{Knapsack, KnapsackGreedy};
pub use priority::Priorities;

use crate::Error;

/// An instance in which a feasible set of items of the greatest value is sought.
pub trait Packing: Sized + Send + Sync {
    /// Reads a file.
    fn read(path: &Path) -> Result<Self, Error>;

    /// A value that no solution exceeds.
    fn upper_bound(&self) -> f64;

    /// The most breakpoints that the greedy algorithm can have on an instance of this size.
    fn most_breakpoints(&self) -> u64;
}

/// Checks values, sizes and weights. The limit keeps their sums finite.
fn amount(number: f64) -> Result<f64, Error> {
    Error::unless((0.0..=1e100).contains(&number), || format!("{number} is not between 0 and 1e100"))?;
    Ok(number)
}
