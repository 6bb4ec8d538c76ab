//! DIMACS.

use solvefolio_sat::{Answer, Extractor, Formula, SolveOptions, Solver, feature_schema};

use crate::scratch::Scratch;

/// A formula is written as it was read, and its simplification agrees with a solver.
pub fn dimacs(input: &[u8]) -> Option<()> {
    let formula = Formula::parse(input, "input".as_ref()).ok()?;
    assert!(
        formula
            .clauses()
            .flatten()
            .all(|literal| (1..=formula.variables()).contains(&literal.unsigned_abs()))
    );
    let mut written = Vec::new();
    formula.write(&mut written).unwrap();
    assert!(Formula::parse(&written[..], "copy".as_ref()).unwrap().clauses().eq(formula.clauses()));

    let scratch = Scratch::new();
    let schema = feature_schema(&["base", "propagation", "bytes"]).unwrap();
    let (record, answer) = Extractor::new(&scratch.write("input", input)).record(&schema, 0, None).unwrap();
    assert!(!record.values.iter().any(|value| value.is_infinite()));
    if answer != Answer::Unknown {
        assert_eq!(
            Solver::Batsat.solve(&formula, SolveOptions::default()).unwrap().exit_code(),
            answer.exit_code()
        );
    }
    Some(())
}
