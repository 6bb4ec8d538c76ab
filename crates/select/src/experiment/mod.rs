//! Experiments: selectors and baselines on the same splits and seeds, and what can be concluded from them.
//!
//! An [`Experiment`] holds each instance's plans and losses. [`compare`] turns experiments into scores, intervals,
//! tests and verdicts, which is all that the command line prints and the report shows of selectors.

mod analysis;
mod baselines;
mod comparison;
mod curve;
mod entrant;
mod findings;
mod portfolio;
mod resampling;
mod rounds;
mod spending;
#[cfg(test)]
mod tests;
mod transfer;
mod verdict;

pub use baselines::{Baseline, BaselineKind, least_losses};
pub use comparison::{Comparison, MeanStanding, Summary, compare};
pub use curve::{CURVE_SHARES, CurvePoint, LearningCurve};
pub use entrant::{Chosen, Contender, Entrant};
pub use findings::{FamilyScores, Findings, PairedTest, Setup, Spread, Standing};
pub use portfolio::{BestSet, best_sets};
pub use resampling::{Estimate, LEVEL};
pub use rounds::{Experiment, Protocol, Round};
pub use spending::{RunBudget, Spending};
pub use transfer::Transfer;
pub use verdict::{Margin, Verdict};
