//! Light simplification: repeated literals, tautologies, unit propagation and unused variables.

use crate::cnf::Cnf;
use crate::lists::Lists;
use crate::literal::Lit;
use crate::numbering::Numbering;
use crate::propagate::Propagator;
use crate::{Answer, Formula, WrongModel};

/// How a search of simplified clauses ended.
pub(crate) enum Simplification {
    /// A value for each variable.
    Model(Vec<bool>),
    Refuted,
}

/// What is left of a formula: clauses of at least two literals. None are left if it is decided.
pub(crate) struct Simplified {
    pub cnf: Cnf,
    pub original_variables: usize,
    pub original_clauses: usize,
    refuted: bool,
    numbering: Numbering,
    /// The index in `numbering` of each variable that is left.
    origin: Vec<u32>,
    /// The indices in `numbering` that propagation made true.
    implied: Vec<u32>,
}

impl Simplified {
    pub fn new(formula: &Formula) -> Self {
        let numbering = Numbering::of(formula);
        let clauses = formula.clauses().map(|clause| numbering.clause(clause));
        let (clauses, mut origin) = compact(clauses, numbering.len(), formula.literals());
        let mut cnf = Cnf::new(clauses, origin.len());
        let (mut refuted, mut implied) = (false, Vec::new());

        if cnf.clauses.iter().any(|clause| clause.len() < 2) {
            let mut propagator = Propagator::new(&cnf);
            refuted = !cnf.clauses.iter().all(|clause| match *clause {
                [] => false,
                [unit] => propagator.assume(unit),
                _ => true,
            });
            let positive = propagator.trail().iter().filter(|literal| literal.is_positive());
            implied = positive.map(|literal| origin[literal.variable()]).collect();

            let value = |literal: &Lit| propagator.value(*literal);
            let open = cnf
                .clauses
                .iter()
                .filter(|clause| !refuted && !clause.iter().any(|l| value(l) == Some(true)));
            let shortened =
                open.map(|clause| clause.iter().copied().filter(|literal| value(literal).is_none()));
            let (clauses, kept) = compact(shortened, origin.len(), cnf.literals());
            origin = kept.iter().map(|&variable| origin[variable as usize]).collect();
            drop(propagator);
            drop(cnf);
            cnf = Cnf::new(clauses, origin.len());
        }
        let (original_variables, original_clauses) = (formula.variables() as usize, formula.len());
        Self { cnf, original_variables, original_clauses, refuted, numbering, origin, implied }
    }

    /// The verdict, if simplification alone gives one.
    pub fn verdict(&self) -> Option<Simplification> {
        let decided = self.cnf.clauses.len() == 0;
        decided
            .then(|| if self.refuted { Simplification::Refuted } else { Simplification::Model(Vec::new()) })
    }

    /// What a verdict on the simplified clauses says about the `formula` that they came from.
    pub fn answer(&self, formula: &Formula, verdict: Simplification) -> Result<Answer, WrongModel> {
        let Simplification::Model(model) = verdict else { return Ok(Answer::Unsatisfiable) };
        let mut values = vec![false; self.numbering.len()];
        self.implied.iter().for_each(|&index| values[index as usize] = true);
        self.origin.iter().zip(model).for_each(|(&index, value)| values[index as usize] = value);
        formula.check_values(&self.numbering, &values).map(Answer::Satisfiable)
    }
}

/// The clauses of `formula` with no unit propagated. Empty ones are left out.
pub(crate) fn unpropagated(formula: &Formula) -> Cnf {
    let numbering = Numbering::of(formula);
    let clauses = formula.clauses().filter(|clause| !clause.is_empty());
    let (clauses, origin) =
        compact(clauses.map(|clause| numbering.clause(clause)), numbering.len(), formula.literals());
    Cnf::new(clauses, origin.len())
}

/// Drops repeated literals and tautologies, and numbers variables as they first occur, so that their old
/// numbers affect nothing. Gives the clauses and each new variable's old index.
fn compact(
    clauses: impl Iterator<Item = impl Iterator<Item = Lit>>,
    variables: usize,
    literals: usize,
) -> (Lists<Lit>, Vec<u32>) {
    let mut kept = Lists::default();
    kept.items.reserve(literals);
    let mut origin = Vec::new();
    // Per variable: its new index plus one, and the clause and sign with which it was last seen.
    let mut seen = vec![[0u32; 2]; variables];
    for (clause, stamp) in clauses.zip((2u32..).step_by(2)) {
        let known = origin.len();
        let mut tautology = false;
        for literal in clause {
            let [number, last] = &mut seen[literal.variable()];
            let signed = stamp | u32::from(literal.is_positive());
            if *last & !1 == stamp {
                tautology |= *last != signed;
                continue;
            }
            *last = signed;
            if *number == 0 {
                origin.push(literal.variable() as u32);
                *number = origin.len() as u32;
            }
            kept.items.push(Lit::new(*number as usize - 1, literal.is_positive()));
        }
        if tautology {
            kept.items.truncate(kept.open_start());
            origin.drain(known..).for_each(|variable| seen[variable as usize][0] = 0);
        } else {
            kept.close();
        }
    }
    (kept, origin)
}
