//! The job `configure`: chooses the parameters of a program, or of a greedy algorithm, from instances.
//!
//! Cancelling [`best`], [`portfolio`] or [`per_instance`] ends the search with the best so far.

mod findings;
mod greedy;
mod options;
mod program;
mod searches;
mod session;
mod suggest;

pub use findings::{ConfigureResult, HeldOut, Spelled};
pub use greedy::{
    BestExponent, ExponentBound, GreedyOptions, GreedyResult, OnlineMethod, PrivateExponent, Utility,
    knapsack, mwis,
};
pub use options::{BestOptions, Grouping, MethodOptions, PerInstanceOptions, PortfolioOptions};
pub use program::ProgramOptions;
pub use searches::{best, per_instance, portfolio};
pub use suggest::{SuggestOptions, suggest};
