//! Indices for a formula's variables, so that memory follows its content and not its largest number.

use crate::Formula;
use crate::literal::Lit;

/// A one-to-one map between variable numbers and indices from 0, which keeps their order.
#[derive(Clone)]
pub(crate) enum Numbering {
    /// So many variables, each at its number less one.
    Direct(usize),
    /// The numbers that occur, ascending.
    Sparse(Vec<u32>),
}

impl Numbering {
    pub fn of(formula: &Formula) -> Self {
        if !formula.is_sparse() {
            return Self::Direct(formula.variables() as usize);
        }
        let mut numbers: Vec<_> = formula.clauses().flatten().map(|literal| literal.unsigned_abs()).collect();
        numbers.sort_unstable();
        numbers.dedup();
        Self::Sparse(numbers)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Direct(count) => *count,
            Self::Sparse(numbers) => numbers.len(),
        }
    }

    /// A non-zero literal by index, if its variable has one.
    #[inline]
    pub fn find(&self, literal: i32) -> Option<Lit> {
        let number = literal.unsigned_abs();
        let index = match self {
            Self::Direct(count) => Some(number as usize - 1).filter(|index| index < count),
            Self::Sparse(numbers) => numbers.binary_search(&number).ok(),
        };
        index.map(|index| Lit::new(index, literal > 0))
    }

    /// The literals of one of the formula's clauses, by index.
    #[inline]
    pub fn clause(&self, clause: &[i32]) -> impl Iterator<Item = Lit> {
        clause.iter().map(|&literal| self.find(literal).expect("a literal of the formula"))
    }

    /// The literal as the formula writes it.
    pub fn name(&self, literal: Lit) -> i32 {
        match self {
            Self::Direct(_) => literal.to_dimacs(),
            Self::Sparse(numbers) => numbers[literal.variable()] as i32 * literal.to_dimacs().signum(),
        }
    }
}
