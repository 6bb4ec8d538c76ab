//! Checking proofs of unsatisfiability: LRAT as CaDiCaL derives it, and DRAT from any solver's file.

mod drat;
mod lrat;
#[cfg(test)]
mod tests;

pub use drat::check_drat;
pub(crate) use lrat::LratChecker;

/// Why a proof was not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadProof {
    /// This step, a line of DRAT or a clause's number in LRAT, is not justified.
    #[error("step {0} of the proof does not follow")]
    Unjustified(u64),
    /// This line is not a step.
    #[error("line {0} of the proof is not DRAT in text form")]
    Malformed(u64),
    /// Every step follows, but none is the empty clause.
    #[error("the proof ends before it has refuted the formula")]
    Incomplete,
    /// The check was ended early, so the proof may well be right.
    #[error("the proof was not checked to its end")]
    Stopped,
    /// The proof could not be read.
    #[error("reading the proof: {0}")]
    Unreadable(#[from] std::io::Error),
}
