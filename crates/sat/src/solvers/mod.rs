//! The built-in solvers. Each runs until it has an answer, so callers limit them as processes.

pub(crate) mod batsat;
mod cadical;
mod lookahead;
mod probsat;
#[cfg(test)]
mod tests;
mod varisat;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub use probsat::ProbSat;

use self::cadical::CadicalMode;
use crate::cnf::Cnf;
use crate::literal::Lit;
use crate::numbering::Numbering;
use crate::simplify::{Simplification, Simplified};
use crate::{Answer, BadProof, Formula, WrongModel, check_drat, input};

/// From so many literals on, a second copy of a formula costs more than reading it twice.
const LARGE_LITERALS: usize = 5_000_000;

/// A solver that is part of this library.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Solver {
    /// CaDiCaL: clause learning with inprocessing.
    Cadical,
    /// CaDiCaL, set for satisfiable formulas.
    CadicalSat,
    /// CaDiCaL, set for unsatisfiable formulas.
    CadicalUnsat,
    /// CaDiCaL without simplifying, which is quick on easy formulas.
    CadicalPlain,
    /// batsat: a port of MiniSat's core.
    Batsat,
    /// varisat: clause learning with tiers of learnt clauses.
    Varisat,
    /// probSAT: local search, for satisfiable formulas.
    Probsat,
    /// Look-ahead search, for small formulas without structure. It gives up on large ones.
    Lookahead,
}

/// Settings of one call of [`Solver::solve`].
#[derive(Default)]
pub struct SolveOptions<'a> {
    /// The seed of probSAT. The other solvers make no random choices.
    pub seed: u64,
    /// Where to write a DRAT proof, as text.
    pub proof: Option<File>,
    /// Whether a formula counts as unsatisfiable only once a proof of that has been checked.
    pub verify: bool,
    /// Options of CaDiCaL with their values, on top of the solver's own.
    pub cadical: &'a [(&'a str, i32)],
    /// The parameters of probSAT.
    pub probsat: ProbSat,
}

/// Why a built-in solver gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The formula could not be read.
    #[error(transparent)]
    File(#[from] solvefolio_scenario::Error),
    /// A proof was asked of a solver that writes none.
    #[error("the built-in {0} cannot write proofs")]
    NoProofs(Solver),
    /// The proof could not be written.
    #[error("writing the proof: {0}")]
    Proof(#[from] io::Error),
    /// The solver's proof was checked, and is none.
    #[error(transparent)]
    BadProof(#[from] BadProof),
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
    pub const ALL: [Self; 8] = [
        Self::Cadical,
        Self::CadicalSat,
        Self::CadicalUnsat,
        Self::CadicalPlain,
        Self::Batsat,
        Self::Varisat,
        Self::Probsat,
        Self::Lookahead,
    ];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it can write a DRAT proof.
    pub fn writes_proofs(self) -> bool {
        !matches!(self, Self::Probsat | Self::Lookahead)
    }

    /// Whether it ends on every unsatisfiable formula, as local search does not.
    pub fn is_complete(self) -> bool {
        self != Self::Probsat
    }

    /// Solves `formula`. A model is checked before it is returned.
    pub fn solve(self, formula: &Formula, options: SolveOptions) -> Result<Answer, SolveError> {
        if options.proof.is_some() && !self.writes_proofs() {
            return Err(SolveError::NoProofs(self));
        }
        let numbering = &Numbering::of(formula);
        let verdict = match self {
            Self::Cadical | Self::CadicalSat | Self::CadicalUnsat | Self::CadicalPlain => {
                let mode = self.cadical_mode().unwrap_or_default();
                cadical::solve(|take| formula.clauses().for_each(take), numbering, mode, options)?
            }
            Self::Batsat => with_drat(formula, options, |proof| batsat::solve(formula, numbering, proof))?,
            Self::Varisat => with_drat(formula, options, |proof| varisat::solve(formula, numbering, proof))?,
            Self::Probsat => {
                options.probsat.check()?;
                let search =
                    |cnf: &Cnf| Some(Simplification::Model(options.probsat.search(cnf, options.seed)));
                return without_proof(formula, &options, search);
            }
            Self::Lookahead => return without_proof(formula, &options, lookahead::search),
        };
        Ok(match verdict {
            Simplification::Model(values) => Answer::Satisfiable(formula.check_values(numbering, &values)?),
            Simplification::Refuted => Answer::Unsatisfiable,
        })
    }

    /// Solves the formula in a file. CaDiCaL takes over the memory of a large one, which is read again for the check.
    pub fn solve_file(self, path: &Path, options: SolveOptions) -> Result<Answer, SolveError> {
        let formula = Formula::read(path)?;
        let is_large = formula.literals() >= LARGE_LITERALS && input::can_reopen(path);
        let Some(mode) = self.cadical_mode().filter(|_| is_large) else {
            return self.solve(&formula, options);
        };
        let numbering = Numbering::of(&formula);
        let Simplification::Model(values) =
            cadical::solve(|take| formula.drain(take), &numbering, mode, options)?
        else {
            return Ok(Answer::Unsatisfiable);
        };
        let literals =
            values.iter().enumerate().map(|(index, &value)| numbering.name(Lit::new(index, value)));
        Ok(Answer::Satisfiable(Formula::read(path)?.check(&Vec::from_iter(literals))?))
    }

    fn cadical_mode(self) -> Option<CadicalMode> {
        match self {
            Self::Cadical => Some(cadical::DEFAULT),
            Self::CadicalSat => Some(cadical::SAT),
            Self::CadicalUnsat => Some(cadical::UNSAT),
            Self::CadicalPlain => Some(cadical::PLAIN),
            Self::Batsat | Self::Varisat | Self::Probsat | Self::Lookahead => None,
        }
    }
}

/// Runs a `search` that writes DRAT, and checks that if the options ask for it.
fn with_drat(
    formula: &Formula,
    options: SolveOptions,
    search: impl FnOnce(Option<&mut dyn Write>) -> Result<Simplification, SolveError>,
) -> Result<Simplification, SolveError> {
    let mut file = options.proof.map(BufWriter::new);
    let mut text = Vec::new();
    let verdict = search(if options.verify { Some(&mut text) } else { file.as_mut().map(|file| file as _) })?;
    if options.verify && matches!(verdict, Simplification::Refuted) {
        check_drat(formula, &text[..], || false)?;
    }
    if let Some(file) = &mut file {
        file.write_all(&text)?;
        file.flush()?;
    }
    Ok(verdict)
}

/// Runs a `search` of the simplified formula. It proves nothing, so only its models can be verified.
fn without_proof(
    formula: &Formula,
    options: &SolveOptions,
    search: impl FnOnce(&Cnf) -> Option<Simplification>,
) -> Result<Answer, SolveError> {
    let simplified = Simplified::new(formula);
    match simplified.verdict().or_else(|| search(&simplified.cnf)) {
        Some(Simplification::Refuted) if options.verify => Ok(Answer::Unknown),
        Some(verdict) => Ok(simplified.answer(formula, verdict)?),
        None => Ok(Answer::Unknown),
    }
}
