use std::path::Path;

use super::*;
use crate::attempt::{checked, summed_up};
use crate::{Domain, Evidence};

/// Its optimum is x = 3, y = 0, z = 0.5, with the value -18.5.
const PROGRAM: &str = "\
* An example
NAME          EXAMPLE ONE
ROWS
 N  cost
 L  room
 G  need
 N  spare
COLUMNS
    M1        'MARKER'                 'INTORG'
    x         cost              -3.0   room               2.0
    y         cost              -2.0   room               2.0
    y         need               1.0   spare              9.0
    M2        'MARKER'                 'INTEND'
    z         cost               1.0   need               4.0
RHS
    rhs       room               7.0   need               2.0
    rhs       cost              10.0
RANGES
    rng       need               6.0
BOUNDS
 UP bnd       x                  5.0
ENDATA
";

fn parse(text: &str) -> Result<LinearProgram, Error> {
    mps::read(text.as_bytes(), Path::new("f"))
}

fn written(text: &str) -> String {
    let mut out = Vec::new();
    parse(text).unwrap().write_mps(true, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn every_spelling_gives_the_same_program() {
    let free: String = PROGRAM.lines().map(|line| line.trim_start().replace("  ", "\t") + "\r\n").collect();
    let unnamed_sets = PROGRAM.replace("rhs ", "").replace("rng ", "").replace("bnd ", "");
    let second_set = PROGRAM.replace("RANGES", " other room 99\nRANGES");
    for text in [
        free,
        unnamed_sets,
        second_set,
        PROGRAM
            .to_lowercase()
            .replace("'marker'", "'MARKER'")
            .replace("'intorg'", "'INTORG'")
            .replace("'intend'", "'INTEND'"),
    ] {
        assert_eq!(written(&text), written(PROGRAM), "{text}");
    }
    assert_eq!(written(&written(PROGRAM)).matches("objective.constant").count(), 3);
    for sense in ["OBJSENSE\n MAX\nROWS", "OBJSENSE MAXIMIZE\nROWS", "OBJSENSE\nMAX\nROWS"] {
        assert!(parse(&PROGRAM.replace("ROWS", sense)).unwrap().maximize);
    }
}

#[test]
fn bounds_follow_the_solvers_conventions() {
    const ALL: f64 = f64::INFINITY;
    for (line, name, expected) in [
        ("", "y", (0.0, 1.0)),
        (" LO bnd y 2", "y", (2.0, ALL)),
        (" UP bnd z -1", "z", (-ALL, -1.0)),
        (" MI bnd z\n UP bnd z 1e30", "z", (-ALL, ALL)),
        (" BV bnd z 1", "z", (0.0, 1.0)),
    ] {
        let program = parse(&PROGRAM.replace("ENDATA", &format!("{line}\nENDATA"))).unwrap();
        let column = &program.columns[program.column_names.get(name).unwrap()];
        assert_eq!((column.lower, column.upper), expected, "{line}");
    }
}

#[test]
fn faults_are_named_with_their_line() {
    for (from, to, expected) in [
        ("ENDATA\n", "", "f:21: the file is cut short"),
        ("room               7.0", "rom 7", "f:16: no row is named 'rom'"),
        ("7.0", "7,0", "f:16: expected a number, found '7,0'"),
        (" L  room", " L  a room", "f:5: this section takes another number of fields"),
        ("spare              9.0", "room 1", "f:12: a second coefficient of 'y'"),
        ("    z  ", "    x  ", "f:14: the column 'x' goes on after another one"),
        ("ENDATA", "QUADOBJ", "f:22: the section QUADOBJ is not read"),
        ("* An example", "Minimize", "f:1: expected an MPS section"),
    ] {
        let message = parse(&PROGRAM.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn each_solvers_solution_is_checked() {
    for (output, result) in [
        (
            "  Status            Optimal",
            "Objective -18.5\n# Columns 3\nx 3\ny 0\nz 0.5\n# Rows 1\nx 6\n# Dual solution values\n# Columns 3\nx 9",
        ),
        (
            "SCIP Status : problem is solved [optimal solution found]\nobjective value:  -18.5\nx 3 \t(obj:-3)\nz 0.5 \t(obj:1)\n\nx 7",
            "",
        ),
        ("", "Optimal - objective value -18.50000000\n      0 x    3    -3\n**    2 z   0.5    0"),
        ("", "s mip 2 3 o -18.5\ni 1 6\nj 1 3\nj 2 0\nj 3 0.5\ne o f"),
        ("=obj= -18.5\nx 3\nz 0.5", ""),
    ] {
        let claim = checked(Domain::Mip, PROGRAM, output, result, 0).claim.unwrap();
        assert_eq!((claim.objective, claim.evidence), (Some(-18.5), Evidence::Witness), "{output}{result}");
    }
}

#[test]
fn a_false_solution_is_wrong_and_an_unfinished_search_is_no_answer() {
    let unfinished = "proved neither an optimum nor that there is none";
    for (output, expected) in [
        ("=obj= -20\nx 3\nz 0.5", "wrong: wrong solution: its objective is -18.5, not -20"),
        ("=obj= -20\nx 3.5\nz 0.5", "wrong: wrong solution: 'x' is 3.5, and must be whole"),
        ("=obj= -19\nx 3", "wrong: wrong solution: it violates the row 'need'"),
        ("=obj= -16\nx 3\nz 3", "wrong: wrong solution: it violates the row 'need'"),
        ("=obj= -14\ny 2", "wrong: wrong solution: 'y' is 2, outside its bounds"),
        ("=obj= -14\nz nan", "wrong: wrong solution: 'z' is NaN, outside its bounds"),
        ("Result - Optimal solution found\nObjective value:   -17.0", "optimal -17"),
        ("Result - Problem proven infeasible", "infeasible"),
        ("Optimal - objective value -19\nResult - Stopped on time limit", unfinished),
        ("SCIP Status : problem is solved [infeasible or unbounded]", unfinished),
        ("OPTIMAL LP SOLUTION FOUND\nTIME LIMIT EXCEEDED; SEARCH TERMINATED", unfinished),
    ] {
        assert_eq!(summed_up(Domain::Mip, PROGRAM, output, ""), expected, "{output}");
    }
}

#[test]
fn an_integer_that_was_rounded_may_leave_a_trace_in_its_rows() {
    let program =
        parse("ROWS\n L on\nCOLUMNS\n flow on 1\n open on -16560\nBOUNDS\n BV open\nENDATA").unwrap();
    assert_eq!(program.check(&[1.7e-5, 0.0], 0.0), Ok(()));
    assert!(program.check(&[0.1, 0.0], 0.0).is_err());
}

#[test]
fn features_are_those_worked_out_by_hand() {
    let features = parse(PROGRAM).unwrap().features();
    for (name, value) in [
        ("rows", 2.0),
        ("nonzeros", 4.0),
        ("density", 4.0 / 6.0),
        ("columns-binary", 1.0 / 3.0),
        ("columns-unbounded", 1.0 / 3.0),
        ("rows-ranged", 0.5),
        ("rows-variable-bound", 1.0),
        ("coefficient-mean", 2.25),
        ("coefficient-range", 4.0),
        ("side-max", 7.0),
    ] {
        assert!(features.contains(&(name.into(), value)), "{name}: {features:?}");
    }
}
