//! Constraints that a formula spells out in many clauses. Clause learning needs exponential time for arguments by
//! parity or counting, which take moments once the constraints are found.

mod cardinality;
mod farkas;
mod parity;
#[cfg(test)]
mod tests;

pub(crate) use cardinality::{cardinality_constraints, equations};
pub(crate) use farkas::is_infeasible;
pub(crate) use parity::{Elimination, eliminate, xor_constraints};
