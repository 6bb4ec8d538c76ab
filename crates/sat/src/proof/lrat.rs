//! LRAT (Cruz-Filipe et al., 2017): each step names the clauses that imply it, so checking takes linear time.

use foldhash::HashMap;

use super::BadProof;
use crate::literal::Lit;

/// Follows a proof step by step, and holds only the clauses that have not been deleted.
pub(crate) struct LratChecker {
    /// Those of the formula. Any further variable is the proof's own.
    variables: usize,
    clauses: HashMap<i64, Box<[Lit]>>,
    /// For each literal of the proof's own variables, the definitions that have it. These are never forgotten.
    definitions: HashMap<Lit, Vec<Box<[Lit]>>>,
    /// Per literal. All are false between steps.
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    refuted: bool,
}

impl LratChecker {
    pub fn new(variables: usize) -> Self {
        Self {
            variables,
            clauses: HashMap::default(),
            definitions: HashMap::default(),
            is_true: vec![false; 2 * variables],
            trail: Vec::new(),
            refuted: false,
        }
    }

    /// Adds a clause of the formula.
    pub fn assume(&mut self, id: i64, clause: Box<[Lit]>) {
        self.refuted |= clause.is_empty();
        self.clauses.insert(id, clause);
    }

    /// Adds a clause that the `hints` imply by unit propagation, or that defines its first variable.
    pub fn derive(&mut self, id: i64, clause: Box<[Lit]>, hints: &[i64]) -> Result<(), BadProof> {
        let variables = clause.iter().map(|literal| literal.variable() + 1).max().unwrap_or(0);
        self.is_true.resize(self.is_true.len().max(2 * variables), false);
        for &literal in &clause {
            self.is_true[(!literal).index()] = true;
            self.trail.push(!literal);
        }
        let is_tautology = clause.iter().any(|literal| self.is_true[literal.index()]);
        let follows = is_tautology || self.reaches_conflict(hints);
        for literal in self.trail.drain(..) {
            self.is_true[literal.index()] = false;
        }
        if !follows && !self.define(&clause) {
            return Err(BadProof::Unjustified(id.unsigned_abs()));
        }
        self.assume(id, clause);
        Ok(())
    }

    pub fn delete(&mut self, id: i64) {
        self.clauses.remove(&id);
    }

    /// Whether the empty clause has been derived.
    pub fn conclude(&self) -> Result<(), BadProof> {
        if self.refuted { Ok(()) } else { Err(BadProof::Incomplete) }
    }

    fn reaches_conflict(&mut self, hints: &[i64]) -> bool {
        for hint in hints {
            let Some(clause) = self.clauses.get(hint) else { return false };
            let mut open = clause.iter().filter(|&&literal| !self.is_true[(!literal).index()]);
            let Some(&unit) = open.next() else { return true };
            if open.any(|&other| other != unit) {
                return false;
            }
            self.is_true[unit.index()] = true;
            self.trail.push(unit);
        }
        false
    }

    /// Accepts a clause that is blocked on a variable of the proof's own. Such clauses keep the formula
    /// satisfiable, and all other clauses follow from the formula and them.
    fn define(&mut self, clause: &[Lit]) -> bool {
        let is_own = |literal: &&Lit| literal.variable() >= self.variables;
        let Some(&pivot) = clause.first().filter(is_own) else { return false };
        let mut opposed = self.definitions.get(&!pivot).into_iter().flatten();
        if !opposed.all(|other| other.iter().any(|&literal| literal != !pivot && clause.contains(&!literal)))
        {
            return false;
        }
        for &literal in clause.iter().filter(is_own) {
            self.definitions.entry(literal).or_default().push(clause.into());
        }
        true
    }
}
