//! Unit propagation with backtracking, by counting the open literals of each clause.

use crate::cnf::Cnf;
use crate::literal::Lit;

/// A partial assignment that is closed under unit propagation, or in conflict.
pub(crate) struct Propagator<'a> {
    cnf: &'a Cnf,
    /// Per literal.
    values: Vec<Option<bool>>,
    trail: Vec<Lit>,
    /// How much of the trail `open` reflects.
    propagated: usize,
    /// Per clause, its literals that are not false.
    open: Vec<u32>,
    work: usize,
}

impl<'a> Propagator<'a> {
    pub fn new(cnf: &'a Cnf) -> Self {
        let open = cnf.clauses.iter().map(|clause| clause.len() as u32).collect();
        Self { cnf, values: vec![None; 2 * cnf.variables()], trail: Vec::new(), propagated: 0, open, work: 0 }
    }

    #[inline]
    pub fn value(&self, literal: Lit) -> Option<bool> {
        self.values[literal.index()]
    }

    /// The true literals, oldest first.
    pub fn trail(&self) -> &[Lit] {
        &self.trail
    }

    /// The occurrences and literals visited since the last call.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// The model, if every variable has a value. Meaningless after a conflict.
    pub fn model(&self) -> Option<Vec<bool>> {
        let complete = self.trail.len() == self.cnf.variables();
        complete.then(|| self.values.iter().step_by(2).map(|&value| value == Some(true)).collect())
    }

    /// Makes `literal` true, with all that follows. False on a conflict, after which one must backtrack.
    pub fn assume(&mut self, literal: Lit) -> bool {
        if let Some(value) = self.value(literal) {
            return value;
        }
        self.assign(literal);
        let mut consistent = true;
        while consistent && let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let shortened = self.cnf.with(!literal);
            self.work += 1 + shortened.len();
            for &clause in shortened {
                self.open[clause as usize] -= 1;
                if self.open[clause as usize] == 1 {
                    consistent &= self.assign_last(&self.cnf.clauses[clause as usize]);
                }
            }
        }
        consistent
    }

    /// Keeps only the first `length` literals of the trail.
    pub fn backtrack(&mut self, length: usize) {
        for literal in &self.trail[length.min(self.propagated)..self.propagated] {
            self.cnf.with(!*literal).iter().for_each(|&clause| self.open[clause as usize] += 1);
        }
        self.propagated = self.propagated.min(length);
        for literal in self.trail.drain(length..) {
            self.values[literal.index()] = None;
            self.values[(!literal).index()] = None;
        }
    }

    fn assign_last(&mut self, clause: &[Lit]) -> bool {
        self.work += clause.len();
        let last = clause.iter().find(|&&literal| self.value(literal) != Some(false));
        if let Some(&literal) = last
            && self.value(literal).is_none()
        {
            self.assign(literal);
        }
        last.is_some()
    }

    fn assign(&mut self, literal: Lit) {
        self.values[literal.index()] = Some(true);
        self.values[(!literal).index()] = Some(false);
        self.trail.push(literal);
    }
}
