//! Right proofs are accepted, and no proof refutes a satisfiable formula.

use rand::{Rng, SeedableRng};

use super::*;
use crate::literal::Lit;
use crate::testing::{is_satisfiable, untidy_formula};
use crate::{Formula, Random};

const SQUARE: [[i32; 2]; 4] = [[1, 2], [1, -2], [-1, 2], [-1, -2]];

fn drat(formula: &Formula, proof: &str) -> Result<(), String> {
    check_drat(formula, proof.as_bytes(), || false).map_err(|fault| fault.to_string())
}

/// Checks steps, each a clause and its hints, that are numbered on from the formula's clauses.
fn lrat(formula: &Formula, steps: &[(&[i32], &[i64])]) -> Result<(), String> {
    let import = |clause: &[i32]| clause.iter().copied().map(Lit::from_dimacs).collect();
    let mut checker = LratChecker::new(formula.variables() as usize);
    for (id, clause) in (1..).zip(formula.clauses()) {
        checker.assume(id, import(clause));
    }
    let mut steps = (formula.len() as i64 + 1..).zip(steps);
    let checked = steps.try_for_each(|(id, (clause, hints))| checker.derive(id, import(clause), hints));
    checked.and_then(|()| checker.conclude()).map_err(|fault| fault.to_string())
}

#[test]
fn drat_names_what_is_wrong_with_a_proof() {
    let square = Formula::from_iter(SQUARE);
    assert_eq!(drat(&square, "c a comment\r\n1 0\r\n\r\n0"), Ok(()));
    assert_eq!(drat(&square, "3 1 0\n-3 -1 0\n3 0\n0\n"), Ok(()));
    assert_eq!(drat(&square, "0\n").unwrap_err(), "step 1 of the proof does not follow");
    assert_eq!(drat(&square, "d 2 1 0\n1 0\n0\n").unwrap_err(), "step 2 of the proof does not follow");
    assert!(drat(&square, "1 3 0\n").unwrap_err().contains("ends before"));
    assert!(drat(&square, "1").unwrap_err().contains("line 1"));
    assert!(matches!(check_drat(&square, &b"1 0\n0\n"[..], || true), Err(BadProof::Stopped)));
}

#[test]
fn lrat_needs_every_hint_and_sound_definitions() {
    let square = Formula::from_iter(SQUARE);
    assert_eq!(lrat(&square, &[(&[1], &[1, 2]), (&[], &[5, 3, 4])]), Ok(()));
    for hints in [&[3, 4][..], &[5, 3], &[3, 5, 4], &[5, 3, 9]] {
        let fault = lrat(&square, &[(&[1], &[1, 2]), (&[], hints)]).unwrap_err();
        assert_eq!(fault, "step 6 of the proof does not follow");
    }
    let defined = lrat(&square, &[(&[3, 1], &[]), (&[3, 2], &[]), (&[-3, -1, -2], &[-5, -6])]);
    assert!(defined.unwrap_err().contains("ends before"));
    assert!(lrat(&square, &[(&[3, 1], &[]), (&[-3, 2], &[-5])]).unwrap_err().contains("step 6"));
    assert!(lrat(&square, &[(&[1], &[])]).unwrap_err().contains("step 5"));
}

#[test]
fn no_drat_proof_refutes_a_satisfiable_formula() {
    let random = &mut Random::seed_from_u64(1);
    let mut refuted = 0;
    for _ in 0..300 {
        let formula = untidy_formula(random, 5, 30);
        // Random steps are tried, and those that the checker accepts are kept.
        let mut proof = String::new();
        for _ in 0..60 {
            let deletes = random.gen_bool(0.1);
            let source = if deletes { &formula } else { &untidy_formula(random, 7, 3) };
            let Some(clause) = source.clauses().nth(random.gen_range(0..=source.len())) else { continue };
            let length = if deletes { clause.len() } else { random.gen_range(1..3) };
            let literals: String = clause.iter().take(length).map(|literal| format!("{literal} ")).collect();
            let longer = format!("{proof}{}{literals}0\n", if deletes { "d " } else { "" });
            if matches!(check_drat(&formula, longer.as_bytes(), || false), Ok(()) | Err(BadProof::Incomplete))
            {
                proof = longer;
            }
        }
        if drat(&formula, &proof).is_ok() {
            assert!(!is_satisfiable(&formula), "{formula:?}\n{proof}");
            refuted += 1;
        }
    }
    assert!(refuted > 20, "{refuted}");
}
