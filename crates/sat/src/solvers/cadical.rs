//! CaDiCaL, through the `cadical` crate, which gives no access to its proofs.

use super::SolveError;
use crate::Formula;
use crate::literal::Lit;
use crate::numbering::Numbering;
use crate::simplify::Verdict;

pub(super) fn solve(formula: &Formula, numbering: &Numbering) -> Result<Verdict, SolveError> {
    let variables = numbering.len() as i32;
    let mut solver: cadical::Solver = cadical::Solver::new();
    solver.reserve(variables);
    formula.clauses().for_each(|clause| solver.add_clause(numbering.clause(clause).map(Lit::to_dimacs)));
    match solver.solve() {
        Some(true) => {
            Ok(Verdict::Model((1..=variables).map(|number| solver.value(number) == Some(true)).collect()))
        }
        Some(false) => Ok(Verdict::Refuted),
        None => Err(SolveError::Failed("CaDiCaL stopped without an answer".into())),
    }
}
