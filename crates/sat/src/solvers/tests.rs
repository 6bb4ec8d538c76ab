//! The solvers against enumeration, and their proofs against a plain checker.

use std::collections::BTreeSet;

use rand::SeedableRng;

use super::*;
use crate::Random;
use crate::testing::{is_satisfiable, pigeonhole, propagated, sets, three_sat, untidy_formula};

/// Whether every lemma follows by unit propagation, and the last is the empty clause.
fn refutes(formula: &Formula, proof: &str) -> bool {
    let mut clauses = sets(formula);
    for line in proof.lines() {
        let numbers = line.split_whitespace().filter_map(|word| word.parse().ok());
        let lemma: BTreeSet<i32> = numbers.filter(|&literal| literal != 0).collect();
        if line.starts_with('d') {
            // Like the common checkers, keep what may be the reason of a unit.
            let place = clauses.iter().position(|clause| *clause == lemma && lemma.len() > 1);
            place.map(|place| clauses.swap_remove(place));
            continue;
        }
        let negated = lemma.iter().map(|literal| BTreeSet::from([-literal]));
        if propagated(clauses.iter().cloned().chain(negated).collect()).is_some() {
            return false;
        }
        if lemma.is_empty() {
            return true;
        }
        clauses.push(lemma);
    }
    false
}

/// The proof that `solver` writes, and has checked itself.
fn proof_of(solver: Solver, formula: &Formula) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    let options = SolveOptions { proof: file.reopen().ok(), verify: true, ..Default::default() };
    assert_eq!(solver.solve(formula, options).unwrap(), Answer::Unsatisfiable);
    std::fs::read_to_string(file).unwrap()
}

#[test]
fn answers_agree_with_enumeration() {
    let random = &mut Random::seed_from_u64(1);
    let special = [Formula::default(), Formula::from_iter([[]]), Formula::from_iter([[3, -3]])];
    for formula in special.into_iter().chain((0..200).map(|_| untidy_formula(random, 8, 50))) {
        let satisfiable = is_satisfiable(&formula);
        for solver in Solver::ALL.into_iter().filter(|solver| satisfiable || solver.is_complete()) {
            let answer = solver.solve(&formula, SolveOptions::default()).unwrap();
            assert_eq!(answer.exit_code(), if satisfiable { 10 } else { 20 }, "{solver} on {formula:?}");
        }
    }
}

#[test]
fn proofs_refute_the_formula_as_written() {
    let random = &mut Random::seed_from_u64(2);
    let mut formulas = vec![Formula::from_iter([[]]), Formula::from_iter([[2], [-2]])];
    for _ in 0..10 {
        // With gaps between the numbers, which a solver must not close.
        let dense = three_sat(random, 20, 200);
        formulas.push(dense.clauses().map(|clause| clause.iter().map(|literal| 3 * literal)).collect());
        assert!(!refutes(&dense, "0\n"));
    }
    for solver in Solver::ALL.into_iter().filter(|solver| solver.writes_proofs()) {
        for formula in &formulas {
            let proof = proof_of(solver, formula);
            assert!(refutes(formula, &proof), "{solver} on {formula:?}:\n{proof}");
        }
    }
}

#[test]
fn long_proofs_with_new_variables_pass_both_checkers_and_tampered_ones_fail() {
    let formula = pigeonhole(10, 9);
    let proof = proof_of(Solver::CadicalUnsat, &formula);
    assert!(proof.lines().any(|line| line.starts_with("91 ")));
    check_drat(&formula, proof.as_bytes(), || false).unwrap();
    let satisfiable: Formula = formula.clauses().skip(1).map(Vec::from).collect();
    assert!(check_drat(&satisfiable, proof.as_bytes(), || false).is_err());
    let ending = proof.lines().skip(proof.lines().count() / 2).collect::<Vec<_>>().join("\n");
    assert!(check_drat(&formula, ending.as_bytes(), || false).is_err());
}

#[test]
fn look_ahead_agrees_with_clause_learning_at_the_threshold() {
    let random = &mut Random::seed_from_u64(5);
    let mut answers = BTreeSet::new();
    for variables in 20..120 {
        let formula = three_sat(random, variables, variables as usize * 43 / 10);
        let [expected, found] = [Solver::Cadical, Solver::Lookahead]
            .map(|solver| solver.solve(&formula, SolveOptions::default()).unwrap().exit_code());
        assert_eq!(found, expected, "{formula:?}");
        answers.insert(found);
    }
    assert_eq!(answers, [10, 20].into());
}

#[test]
fn a_proof_that_cannot_be_written_is_an_error() {
    let formula = three_sat(&mut Random::seed_from_u64(3), 20, 200);
    for solver in Solver::ALL {
        let read_only = File::open("/dev/null").ok();
        assert!(solver.solve(&formula, SolveOptions { proof: read_only, ..Default::default() }).is_err());
    }
}

#[test]
fn huge_variable_numbers_are_solved_in_little_memory() {
    let formula = Formula::from_iter([[5, i32::MAX], [-5, i32::MAX], [-5, -i32::MAX]]);
    for solver in Solver::ALL {
        let expected = Answer::Satisfiable(formula.check(&[-5, i32::MAX]).unwrap());
        assert_eq!(solver.solve(&formula, SolveOptions::default()).unwrap(), expected);
    }
}

#[test]
fn probsat_solves_a_large_random_formula_and_checks_its_parameters() {
    let formula = three_sat(&mut Random::seed_from_u64(4), 5000, 20_000);
    let solve = |probsat| Solver::Probsat.solve(&formula, SolveOptions { probsat, ..Default::default() });
    assert_eq!(solve(ProbSat::default()).unwrap().exit_code(), 10);
    assert_eq!(solve(ProbSat { exponential: Some(true), ..Default::default() }).unwrap().exit_code(), 10);
    assert!(solve(ProbSat { base: Some(f64::NAN), ..Default::default() }).is_err());
}

#[test]
fn a_drained_formula_gives_its_clauses_in_order() {
    let formula: Formula =
        (1..200_000).map(|number| (number..number + number % 4).map(|n| n * (1 - n % 2 * 2))).collect();
    let mut drained = Vec::new();
    formula.clone().drain(|clause| drained.push(clause.to_vec()));
    assert!(formula.clauses().eq(drained.iter().map(Vec::as_slice)));
}

#[test]
fn a_large_file_is_solved_without_a_second_copy() {
    let mut formula: Formula = (0..super::LARGE_LITERALS / 1000).map(|_| 1..=1000).collect();
    (1..1000).for_each(|variable| formula.push([-variable]));
    let mut file = tempfile::NamedTempFile::new().unwrap();
    formula.write(&mut file).unwrap();
    let Answer::Satisfiable(model) =
        Solver::Cadical.solve_file(file.path(), SolveOptions::default()).unwrap()
    else {
        panic!("no model");
    };
    assert_eq!(model.literals()[998..], [-999, 1000]);
}
