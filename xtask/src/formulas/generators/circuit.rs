//! Boolean circuits in Tseitin's encoding. Numbers are lists of literals, lowest bit first.

use itertools::Itertools;
use solvefolio_sat::Formula;

/// The literal that is always false.
pub const FALSE: i32 = -1;

pub struct Circuit {
    pub formula: Formula,
    variables: i32,
}

impl Circuit {
    pub fn new() -> Self {
        Self { formula: Formula::from_iter([[-FALSE]]), variables: 1 }
    }

    pub fn inputs(&mut self, count: usize) -> Vec<i32> {
        (0..count).map(|_| self.fresh()).collect()
    }

    fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    fn and(&mut self, a: i32, b: i32) -> i32 {
        if a == FALSE || b == FALSE {
            return FALSE;
        }
        let out = self.fresh();
        self.formula.push([-a, -b, out]);
        [a, b].into_iter().for_each(|input| self.formula.push([input, -out]));
        out
    }

    pub fn xor(&mut self, a: i32, b: i32) -> i32 {
        if a == FALSE || b == FALSE {
            return a + b - FALSE;
        }
        let out = self.fresh();
        [[-a, -b, -out], [a, b, -out], [a, -b, out], [-a, b, out]]
            .into_iter()
            .for_each(|c| self.formula.push(c));
        out
    }

    /// A ripple-carry sum, as wide as its terms.
    pub fn add(&mut self, a: &[i32], b: &[i32]) -> Vec<i32> {
        let mut carry = FALSE;
        let full_adder = |(&a, &b)| {
            let half = self.xor(a, b);
            let sum = self.xor(half, carry);
            let (generated, propagated) = (self.and(a, b), self.and(half, carry));
            // The two are never both true.
            carry = self.xor(generated, propagated);
            sum
        };
        a.iter().zip_eq(b).map(full_adder).collect()
    }

    /// The sum of `terms`, from left to right.
    pub fn sum(&mut self, terms: &[Vec<i32>]) -> Vec<i32> {
        terms[1..].iter().fold(terms[0].clone(), |sum, term| self.add(&sum, term))
    }

    /// The lowest `width` bits of a product, by shifting and adding.
    pub fn multiply(&mut self, a: &[i32], b: &[i32], width: usize) -> Vec<i32> {
        let shifted =
            |bit: usize, shift| *bit.checked_sub(shift).and_then(|bit| a.get(bit)).unwrap_or(&FALSE);
        let row = |shift| (0..width).map(|bit| self.and(shifted(bit, shift), b[shift])).collect();
        let rows: Vec<_> = (0..b.len()).map(row).collect();
        self.sum(&rows)
    }

    /// The formula that says that two numbers differ.
    pub fn miter(mut self, a: &[i32], b: &[i32]) -> Formula {
        let differences = a.iter().zip_eq(b).map(|(&a, &b)| self.xor(a, b)).collect_vec();
        self.formula.push(differences);
        self.formula
    }
}
