//! Parity and counting against enumeration, and on formulas that are too hard for any search.

use itertools::Itertools;
use rand::seq::index;
use rand::{Rng, SeedableRng};

use crate::testing::{is_satisfiable, pigeonhole};
use crate::{Extractor, Formula, Random, feature_schema};

/// The exit code of the answer that `step` gives.
fn answer(step: &str, formula: &Formula) -> u8 {
    let mut extractor = Extractor::with_formula("f.cnf".as_ref(), formula.clone().into());
    extractor.compute(&feature_schema(&[step]).unwrap(), 1, None).unwrap().answer.exit_code()
}

fn literals(random: &mut Random, variables: usize, count: usize) -> Vec<i32> {
    let chosen = index::sample(random, variables, count).into_iter();
    chosen.map(|index| (index as i32 + 1) * if random.r#gen() { 1 } else { -1 }).collect()
}

/// The clauses which say that an odd number of `literals` is true.
fn odd(literals: &[i32]) -> Vec<Vec<i32>> {
    let negated = literals.iter().powerset().filter(|negated| negated.len() % 2 == 0);
    negated
        .map(|negated| literals.iter().map(|l| if negated.contains(&l) { -l } else { *l }).collect())
        .collect()
}

fn at_least(bound: usize, literals: &[i32]) -> Vec<Vec<i32>> {
    literals.iter().copied().combinations(literals.len() + 1 - bound).collect()
}

fn exactly(count: usize, literals: &[i32]) -> Vec<Vec<i32>> {
    let negated = literals.iter().map(|literal| -literal).collect_vec();
    [at_least(count, literals), at_least(literals.len() - count, &negated)].concat()
}

#[test]
fn elimination_decides_every_system_of_xors_and_needs_all_their_clauses() {
    let random = &mut Random::seed_from_u64(1);
    for round in 0..400 {
        let xors = (0..4 + round % 8).map(|row| odd(&literals(random, 9, 2 + row % 4)));
        let mut clauses = xors.concat();
        let whole = Formula::from_iter(clauses.clone());
        assert_eq!(answer("xor", &whole), if is_satisfiable(&whole) { 10 } else { 20 }, "{whole:?}");
        // One clause takes the place of another, so that their number stays the same.
        let place = random.gen_range(1..clauses.len());
        clauses[place] = clauses[place - 1].clone();
        let damaged = Formula::from_iter(clauses);
        assert_ne!(answer("xor", &damaged), if is_satisfiable(&damaged) { 20 } else { 10 }, "{damaged:?}");
    }
}

#[test]
fn counting_never_refutes_a_satisfiable_formula() {
    let random = &mut Random::seed_from_u64(2);
    let mut refuted = 0;
    for round in 0..1000 {
        let mut clauses = Vec::new();
        for _ in 0..2 + round % 5 {
            let length = random.gen_range(3..7);
            let write = if random.r#gen() { at_least } else { exactly };
            clauses.extend(write(random.gen_range(1..length), &literals(random, 8, length)));
        }
        clauses.retain(|_| random.gen_bool(0.98));
        let formula = Formula::from_iter(clauses);
        if answer("counting", &formula) == 20 {
            assert!(!is_satisfiable(&formula), "{formula:?}");
            refuted += 1;
        }
    }
    assert!(refuted > 100, "{refuted}");
}

#[test]
fn counting_refutes_pigeons_and_odd_matchings() {
    assert_eq!(answer("counting", &pigeonhole(31, 30)), 20);
    assert_eq!(answer("counting", &pigeonhole(30, 30)), 0);
    for (points, expected) in [(21, 20), (22, 0)] {
        let pair = |a: i32, b: i32| a.min(b) * points + a.max(b);
        let partners = |a| (0..points).filter(|&b| b != a).map(|b| pair(a, b)).collect_vec();
        let matching: Formula = (0..points).flat_map(|point| exactly(1, &partners(point))).collect();
        assert_eq!(answer("counting", &matching), expected);
    }
}
