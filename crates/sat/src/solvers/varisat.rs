//! varisat, which writes its own DRAT proofs.

use std::io::Write;

use varisat::{ExtendFormula, ProofFormat};

use super::SolveError;
use crate::Formula;
use crate::numbering::Numbering;
use crate::simplify::Simplification;

pub(super) fn solve(
    formula: &Formula,
    numbering: &Numbering,
    proof: Option<&mut dyn Write>,
) -> Result<Simplification, SolveError> {
    let mut solver = varisat::Solver::new();
    let Some(proof) = proof else { return search(solver, formula, numbering) };
    if matches!(numbering, Numbering::Sparse(_)) {
        // Its proof would be in our numbers, and not the file's.
        return Err(SolveError::Failed("varisat writes no proof when most variables are unused".into()));
    }
    solver.write_proof(&mut *proof, ProofFormat::Drat);
    let verdict = search(solver, formula, numbering)?;
    if matches!(verdict, Simplification::Refuted) {
        // varisat leaves out the empty clause when it finds the conflict while loading.
        writeln!(proof, "0")?;
    }
    proof.flush()?;
    Ok(verdict)
}

fn search(
    mut solver: varisat::Solver,
    formula: &Formula,
    numbering: &Numbering,
) -> Result<Simplification, SolveError> {
    let failed = |error| SolveError::Failed(format!("varisat: {error}"));
    let variables: Vec<_> = solver.new_var_iter(numbering.len()).collect();
    let mut literals = Vec::new();
    for clause in formula.clauses() {
        literals.clear();
        literals.extend(numbering.clause(clause).map(|lit| variables[lit.variable()].lit(lit.is_positive())));
        solver.add_clause(&literals);
    }
    let satisfiable = solver.solve().map_err(failed)?;
    solver.close_proof().map_err(failed)?;
    let mut values = vec![false; variables.len()];
    solver.model().into_iter().flatten().for_each(|literal| values[literal.index()] = literal.is_positive());
    Ok(if satisfiable { Simplification::Model(values) } else { Simplification::Refuted })
}
