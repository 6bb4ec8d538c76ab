//! Small random formulas, and slow but plain logic to check against.

use std::collections::BTreeSet;

use rand::Rng;

use crate::{Formula, Random};

/// Up to `clauses` clauses over `variables`, with some units, repeats and tautologies.
pub fn untidy_formula(random: &mut Random, variables: i32, clauses: usize) -> Formula {
    let clause = |random: &mut Random| {
        let length = if random.gen_bool(0.04) { 1 } else { random.gen_range(2..5) };
        Vec::from_iter((0..length).map(|_| literal(random, variables)))
    };
    (0..random.gen_range(0..=clauses)).map(|_| clause(random)).collect()
}

/// Clauses of three literals.
pub fn three_sat(random: &mut Random, variables: i32, clauses: usize) -> Formula {
    (0..clauses).map(|_| [(); 3].map(|()| literal(random, variables))).collect()
}

fn literal(random: &mut Random, variables: i32) -> i32 {
    random.gen_range(1..=variables) * if random.r#gen() { 1 } else { -1 }
}

/// By trying every assignment.
pub fn is_satisfiable(formula: &Formula) -> bool {
    (0..1u32 << formula.variables()).any(|bits| {
        formula.clauses().all(|clause| clause.iter().any(|l| (bits >> (l.abs() - 1) & 1 == 1) == (*l > 0)))
    })
}

/// The clauses that unit propagation leaves; none on a conflict.
pub fn propagated(mut clauses: Vec<BTreeSet<i32>>) -> Option<Vec<BTreeSet<i32>>> {
    while let Some(&unit) = clauses.iter().find(|clause| clause.len() == 1).and_then(BTreeSet::first) {
        clauses.retain(|clause| !clause.contains(&unit));
        clauses.iter_mut().for_each(|clause| clause.retain(|&literal| literal != -unit));
    }
    clauses.iter().all(|clause| !clause.is_empty()).then_some(clauses)
}

/// The clauses as sets.
pub fn sets(formula: &Formula) -> Vec<BTreeSet<i32>> {
    formula.clauses().map(|clause| clause.iter().copied().collect()).collect()
}

/// That each pigeon has a hole of its own.
pub fn pigeonhole(pigeons: i32, holes: i32) -> Formula {
    let mut formula = Formula::default();
    for pigeon in 0..pigeons {
        formula.push((1..=holes).map(|hole| pigeon * holes + hole));
        for (other, hole) in itertools::iproduct!(0..pigeon, 1..=holes) {
            formula.push([-(pigeon * holes + hole), -(other * holes + hole)]);
        }
    }
    formula
}
