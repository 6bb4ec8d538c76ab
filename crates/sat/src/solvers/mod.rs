//! The built-in solvers. Each runs until it has an answer, so callers limit them as processes.

pub(crate) mod batsat;
mod cadical;
mod probsat;
#[cfg(test)]
mod tests;
mod varisat;

use std::io::{self, Write};

pub use probsat::ProbSat;

use crate::numbering::Numbering;
use crate::simplify::Verdict;
use crate::{Answer, Formula, WrongModel};

/// A solver that is part of this library.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Solver {
    /// CaDiCaL: clause learning with inprocessing.
    Cadical,
    /// batsat: a port of MiniSat's core.
    Batsat,
    /// varisat: clause learning with tiers of learnt clauses.
    Varisat,
    /// probSAT: local search, for satisfiable formulas.
    Probsat,
}

/// Settings of one call of [`Solver::solve`].
#[derive(Default)]
pub struct SolveOptions<'a> {
    /// The seed of probSAT. The other solvers make no random choices.
    pub seed: u64,
    /// Where to write a DRAT proof, as text.
    pub proof: Option<&'a mut dyn Write>,
    /// The parameters of probSAT.
    pub probsat: ProbSat,
}

/// Why a built-in solver gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// A proof was asked of a solver that writes none.
    #[error("the built-in {0} cannot write proofs; batsat and varisat can")]
    NoProofs(Solver),
    /// The proof could not be written.
    #[error("writing the proof: {0}")]
    Proof(#[from] io::Error),
    /// A parameter is out of range.
    #[error("{0}")]
    Parameter(&'static str),
    /// The solver failed, or cannot take the formula.
    #[error("{0}")]
    Failed(String),
    /// The solver claimed a model that is none.
    #[error(transparent)]
    WrongModel(#[from] WrongModel),
}

impl Solver {
    /// Every built-in solver.
    pub const ALL: [Self; 4] = [Self::Cadical, Self::Batsat, Self::Varisat, Self::Probsat];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it can write a DRAT proof.
    pub fn writes_proofs(self) -> bool {
        matches!(self, Self::Batsat | Self::Varisat)
    }

    /// Whether it ends on every unsatisfiable formula.
    pub fn is_complete(self) -> bool {
        self != Self::Probsat
    }

    /// Solves `formula`. A model is checked before it is returned.
    pub fn solve(self, formula: &Formula, options: SolveOptions) -> Result<Answer, SolveError> {
        if options.proof.is_some() && !self.writes_proofs() {
            return Err(SolveError::NoProofs(self));
        }
        let numbering = Numbering::of(formula);
        let verdict = match self {
            Self::Cadical => cadical::solve(formula, &numbering)?,
            Self::Batsat => batsat::solve(formula, &numbering, options.proof)?,
            Self::Varisat => varisat::solve(formula, &numbering, options.proof)?,
            Self::Probsat => return options.probsat.solve(formula, options.seed),
        };
        Ok(match verdict {
            Verdict::Model(values) => Answer::Satisfiable(formula.check_values(&numbering, &values)?),
            Verdict::Refuted => Answer::Unsatisfiable,
        })
    }
}
