//! XOR constraints: finding them, and Gaussian elimination.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use itertools::{EitherOrBoth, Itertools};

use crate::cnf::Cnf;
use crate::literal::Lit;
use crate::work::Work;

/// An XOR of more variables takes over 512 clauses, and is not looked for.
const LONGEST: usize = 10;

/// That an odd, or else an even, number of some variables is true.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Xor {
    /// Ascending.
    pub variables: Vec<u32>,
    pub odd: bool,
}

/// The XORs of which every clause is there: one for each assignment of the wrong parity.
pub(crate) fn xor_constraints(cnf: &Cnf) -> Vec<Xor> {
    // Most clauses have too few others on the same variables, which a sum of hashes tells without sorting.
    let short = || cnf.clauses.iter().filter(|clause| clause.len() <= LONGEST);
    let mut counts = vec![0u16; (2 * cnf.clauses.len()).next_power_of_two()];
    let mask = counts.len() - 1;
    for clause in short() {
        let count = &mut counts[fingerprint(clause) & mask];
        *count = count.saturating_add(1);
    }
    let mut signs: HashMap<Vec<u32>, Vec<u16>> = HashMap::default();
    for clause in short().filter(|clause| counts[fingerprint(clause) & mask] >= 1 << (clause.len() - 1)) {
        let sorted = clause.iter().sorted_unstable().collect_vec();
        let negated = sorted.iter().fold(0, |bits, literal| bits << 1 | u16::from(!literal.is_positive()));
        signs
            .entry(sorted.iter().map(|literal| literal.variable() as u32).collect())
            .or_default()
            .push(negated);
    }
    let mut xors = Vec::new();
    for (variables, mut signs) in signs.into_iter().sorted_unstable() {
        signs.sort_unstable();
        signs.dedup();
        for odd in [false, true] {
            // A clause rules out the assignment that makes just its negated variables true.
            let ruled_out = signs.iter().filter(|negated| (negated.count_ones() % 2 == 1) != odd).count();
            if ruled_out == 1 << (variables.len() - 1) {
                xors.push(Xor { variables: variables.clone(), odd });
            }
        }
    }
    xors
}

/// The same for all clauses on the same variables.
fn fingerprint(clause: &[Lit]) -> usize {
    let hashes =
        clause.iter().map(|literal| (literal.variable() as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (hashes.fold(0u64, |sum, hash| sum.wrapping_add(hash.wrapping_mul(hash >> 32))) >> 24) as usize
}

/// How Gaussian elimination ended.
#[derive(Debug, PartialEq)]
pub(crate) enum Elimination {
    /// The XORs contradict each other.
    Contradiction,
    /// So many of them are independent, and these values satisfy them all.
    Solved { rank: usize, values: Vec<bool> },
    /// The work ran out.
    Unfinished,
}

/// Eliminates the shortest XOR first, on its rarest variable, which keeps the others short (Markowitz, 1957).
pub(crate) fn eliminate(mut xors: Vec<Xor>, variables: usize, work: &mut Work) -> Elimination {
    // Per variable, the XORs that have or once had it, and how many have it now.
    let mut holders = vec![Vec::new(); variables];
    for (row, xor) in xors.iter().enumerate() {
        for &variable in &xor.variables {
            holders[variable as usize].push(row as u32);
        }
    }
    let mut counts = holders.iter().map(Vec::len).collect_vec();
    let mut queue: BinaryHeap<_> = xors.iter().map(|xor| Reverse(xor.variables.len())).zip(0u32..).collect();
    let mut pivots = Vec::new();
    while let Some((Reverse(length), row)) = queue.pop() {
        if length != xors[row as usize].variables.len() {
            continue;
        }
        if !work.remains() {
            return Elimination::Unfinished;
        }
        let xor = std::mem::take(&mut xors[row as usize]);
        let Some(&pivot) = xor.variables.iter().min_by_key(|&&variable| counts[variable as usize]) else {
            if xor.odd {
                return Elimination::Contradiction;
            }
            continue;
        };
        for &variable in &xor.variables {
            counts[variable as usize] -= 1;
        }
        for row in std::mem::take(&mut holders[pivot as usize]) {
            let other = &mut xors[row as usize];
            if other.variables.binary_search(&pivot).is_err() {
                continue;
            }
            work.spend(xor.variables.len() + other.variables.len());
            let mut sum = Vec::with_capacity(xor.variables.len() + other.variables.len());
            for either in other.variables.iter().merge_join_by(&xor.variables, Ord::cmp) {
                match either {
                    EitherOrBoth::Both(&variable, _) => counts[variable as usize] -= 1,
                    EitherOrBoth::Left(&variable) => sum.push(variable),
                    EitherOrBoth::Right(&variable) => {
                        counts[variable as usize] += 1;
                        holders[variable as usize].push(row);
                        sum.push(variable);
                    }
                }
            }
            queue.push((Reverse(sum.len()), row));
            *other = Xor { variables: sum, odd: other.odd ^ xor.odd };
        }
        pivots.push((pivot, xor));
    }

    let mut values = vec![false; variables];
    for (pivot, xor) in pivots.iter().rev() {
        values[*pivot as usize] =
            xor.variables.iter().fold(xor.odd, |odd, &other| odd ^ values[other as usize]);
    }
    Elimination::Solved { rank: pivots.len(), values }
}
