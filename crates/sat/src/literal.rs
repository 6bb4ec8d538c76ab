//! Literals in the form that indexes arrays.

use std::ops::Not;

/// Twice a variable's index, plus one if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(u32);

impl Lit {
    #[inline]
    pub fn new(variable: usize, positive: bool) -> Self {
        Self((variable as u32) << 1 | u32::from(!positive))
    }

    #[inline]
    pub fn variable(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// Its place in an array with two entries per variable.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// From a non-zero number, with variables counted from 1.
    #[inline]
    pub fn from_dimacs(literal: i32) -> Self {
        Self::new(literal.unsigned_abs() as usize - 1, literal > 0)
    }

    /// As DIMACS writes it, with variables counted from 1.
    pub fn to_dimacs(self) -> i32 {
        let number = self.variable() as i32 + 1;
        if self.is_positive() { number } else { -number }
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
