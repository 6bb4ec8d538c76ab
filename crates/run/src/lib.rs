//! Solver processes under limits, and data collection.
//!
//! A [`Portfolio`] names solvers. [`Portfolio::run`] runs one of them on an [`Instance`] and checks its answer.
//! A [`Collector`] runs them on many instances to make a scenario, and a [`Player`] runs those that
//! a policy chooses.

mod attempt;
mod cleanup;
mod collect;
mod domain;
mod error;
mod features;
mod instance;
mod judge;
mod listing;
mod live;
mod portfolio;
mod process;

pub use attempt::*;
pub use cleanup::*;
pub use collect::*;
pub use domain::*;
pub use error::Error;
pub use features::*;
pub use instance::*;
pub use judge::*;
pub use listing::*;
pub use live::*;
pub use portfolio::*;
pub use process::*;

/// A checksum of some settings, the same on every machine.
fn checksum(settings: &impl serde::Serialize) -> u32 {
    crc32fast::hash(&serde_json::to_vec(settings).expect("settings are plain data"))
}

/// Calls `work` on each item in a thread of its own. These threads mostly wait, so they belong in no pool.
fn side_by_side<I: Send, T: Send>(
    mut items: impl Iterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let first = items.next();
    std::thread::scope(|scope| {
        let work = &work;
        let others: Vec<_> = items.map(|item| scope.spawn(move || work(item))).collect();
        let others = others
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        first.map(work).into_iter().chain(others).collect()
    })
}
