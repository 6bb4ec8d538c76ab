//! batsat, with DRAT proofs from its callbacks.

use std::io::{self, Write};

use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, Var, lbool};

use super::SolveError;
use crate::Formula;
use crate::dimacs::LiteralLines;
use crate::literal::Lit;
use crate::numbering::Numbering;
use crate::simplify::Simplification;

/// A solver that holds `clauses`.
pub(crate) fn load<C: Callbacks>(
    clauses: impl Iterator<Item = impl Iterator<Item = Lit>>,
    variables: usize,
    callbacks: C,
) -> batsat::Solver<C> {
    let mut solver = batsat::Solver::new(SolverOpts::default(), callbacks);
    let variables: Vec<Var> = (0..variables).map(|_| solver.new_var_default()).collect();
    let mut literals = Vec::new();
    for clause in clauses {
        literals.clear();
        literals.extend(clause.map(|lit| batsat::Lit::new(variables[lit.variable()], lit.is_positive())));
        solver.add_clause_reuse(&mut literals);
    }
    solver
}

/// Searches until there is a verdict or the callbacks say to stop.
pub(crate) fn search<C: Callbacks>(solver: &mut batsat::Solver<C>) -> Option<Simplification> {
    let result = solver.solve_limited(&[]);
    if result == lbool::TRUE {
        return Some(Simplification::Model(
            solver.get_model().iter().map(|&value| value == lbool::TRUE).collect(),
        ));
    }
    (result == lbool::FALSE).then_some(Simplification::Refuted)
}

pub(super) fn solve(
    formula: &Formula,
    numbering: &Numbering,
    proof: Option<impl Write>,
) -> Result<Simplification, SolveError> {
    let proof = Proof { lines: proof.map(LiteralLines::new), numbering, written: Ok(()) };
    let mut solver = load(formula.clauses().map(|clause| numbering.clause(clause)), numbering.len(), proof);
    let verdict = search(&mut solver);
    let proof = solver.cb_mut();
    if matches!(verdict, Some(Simplification::Refuted)) {
        proof.step("", &[]);
    }
    std::mem::replace(&mut proof.written, Ok(()))?;
    proof.lines.as_mut().map(LiteralLines::finish).transpose()?;
    verdict.ok_or_else(|| SolveError::Failed("batsat stopped without an answer".into()))
}

struct Proof<'a, Out> {
    lines: Option<LiteralLines<Out>>,
    numbering: &'a Numbering,
    written: io::Result<()>,
}

impl<Out: Write> Proof<'_, Out> {
    fn step(&mut self, prefix: &str, clause: &[batsat::Lit]) {
        if let (Some(lines), Ok(())) = (&mut self.lines, &self.written) {
            let name =
                |lit: &batsat::Lit| self.numbering.name(Lit::new(lit.var().idx() as usize, lit.sign()));
            self.written = lines.write(prefix, clause.iter().map(name), "0\n");
        }
    }
}

impl<Out: Write> Callbacks for Proof<'_, Out> {
    fn on_new_clause(&mut self, clause: &[batsat::Lit], _: ClauseKind) {
        self.step("", clause);
    }

    fn on_delete_clause(&mut self, clause: &[batsat::Lit]) {
        self.step("d ", clause);
    }

    fn stop(&self) -> bool {
        self.written.is_err()
    }
}
