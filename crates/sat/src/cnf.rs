//! Clauses in the form that searches and feature steps work on.

use crate::lists::Lists;
use crate::literal::Lit;

/// Clauses with the occurrences of each literal. No clause has a variable twice, and every variable occurs.
#[derive(Default)]
pub(crate) struct Cnf {
    pub clauses: Lists<Lit>,
    occurrences: Lists<u32>,
}

impl Cnf {
    pub fn new(clauses: Lists<Lit>, variables: usize) -> Self {
        // A counting sort. Each literal's bound starts at the end of its list and moves down to the start.
        let mut bounds = vec![0u32; 2 * variables + 1];
        clauses.items.iter().for_each(|literal| bounds[literal.index()] += 1);
        (1..bounds.len()).for_each(|index| bounds[index] += bounds[index - 1]);
        let mut items = vec![0; clauses.items.len()];
        for (index, clause) in clauses.iter().enumerate().rev() {
            for literal in clause {
                let bound = &mut bounds[literal.index()];
                *bound -= 1;
                items[*bound as usize] = index as u32;
            }
        }
        Self { clauses, occurrences: Lists { items, bounds } }
    }

    pub fn variables(&self) -> usize {
        self.occurrences.len() / 2
    }

    pub fn literals(&self) -> usize {
        self.clauses.items.len()
    }

    /// The clauses that have `literal`, ascending.
    #[inline]
    pub fn with(&self, literal: Lit) -> &[u32] {
        &self.occurrences[literal.index()]
    }

    /// The clauses that have `variable` with either sign.
    #[inline]
    pub fn with_variable(&self, variable: usize) -> &[u32] {
        let Lists { items, bounds } = &self.occurrences;
        &items[bounds[2 * variable] as usize..bounds[2 * variable + 2] as usize]
    }
}
