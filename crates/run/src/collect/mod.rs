//! Running solvers on instances, resumably, to make a scenario.

mod assemble;
mod build;
mod collection;
mod collector;
mod entry;
mod faithful;
mod findings;
mod journal;
mod slurm;
mod summary;
mod terms;
mod watched;
mod work;

pub use assemble::ScenarioLayout;
pub use build::Build;
pub use collection::{Collection, FullCost};
pub use collector::{CollectEvent, Collector, Venue};
pub use journal::{Journal, JournalLine, LineFault, StoredRun};
pub use slurm::{Slurm, run_slurm_task};
pub use summary::{CollectSummary, SolverTally};
pub use terms::CollectTerms;
pub use watched::{FileContent, Watched};
pub use work::WorkItem;
