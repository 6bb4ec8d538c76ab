//! DIMACS formulas, features of formulas and of raw files, and the built-in SAT solvers.
//!
//! ```
//! use solvefolio_sat::{Answer, Formula, SolveOptions, Solver};
//!
//! let formula = Formula::parse(&b"p cnf 2 2\n1 2 0\n-1 0\n"[..], "example.cnf".as_ref())?;
//! let Answer::Satisfiable(model) = Solver::Cadical.solve(&formula, SolveOptions::default())? else {
//!     unreachable!()
//! };
//! assert_eq!(model.literals(), [-1, 2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod cnf;
mod constraints;
mod dimacs;
mod features;
mod formula;
mod input;
mod lists;
mod literal;
mod numbering;
mod proof;
mod propagate;
mod simplify;
mod solvers;
#[cfg(test)]
mod testing;
mod walk;
mod weighted;
mod work;

pub use answer::{Answer, Assignment, WrongModel};
pub use features::{Computed, EXTRACTOR, Extractor, feature_schema, needs_formula};
pub use features::{clause_counts, statistics};
pub use formula::Formula;
pub use input::open;
pub use proof::{BadProof, check_drat};
pub use solvers::{ProbSat, SolveError, SolveOptions, Solver};
pub use weighted::WeightedFormula;

/// The generator behind all random choices. Its sequence is the same on every platform.
type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A number below `bound`, by one multiplication. The bias is too small to matter to a search.
#[inline]
fn below(random: &mut Random, bound: usize) -> usize {
    ((u64::from(rand::RngCore::next_u32(random)) * bound as u64) >> 32) as usize
}
