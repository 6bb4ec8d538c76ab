//! The `features` command on small files.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::rows;
use crate::support::{Expect, Need, Trial, shared, solvefolio, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        counts_are_those_worked_out_by_hand,
        a_pipe_gives_the_values_of_the_file,
        a_probe_that_solves_is_presolved,
        a_broken_file_is_named_and_nothing_is_written,
        an_input_is_never_overwritten,
        any_file_has_bytes_and_an_image,
        names_stay_text_in_a_spreadsheet,
        a_timeout_leaves_values_missing,
        a_folder_gives_the_files_and_features_of_its_domain,
        a_portfolios_command_is_run_and_what_it_leaves_out_is_named,
        real_programs_have_the_sizes_that_their_headers_state: [Need::Shared],
        real_scripts_have_the_logic_of_their_folder: [Need::Shared],
    ]
}

/// The unit fixes 4, which satisfies one clause and shortens another. Variable 5 is unused.
const FORMULA: &str = "p cnf 5 5\n4 0\n4 1 0\n1 2 3 0\n-1 -2 -4 0\n-3 1 1 0\n";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn features(folder: &TempDir, arguments: &str) -> Command {
    let mut command = solvefolio();
    command.current_dir(folder).arg("features").args(arguments.split_whitespace());
    command
}

fn counts_are_those_worked_out_by_hand() {
    let table = features(&folder_with(&[("f.cnf", FORMULA)]), "f.cnf --steps base").succeeds();
    assert!(table.starts_with("instance,nvarsOrig,nclausesOrig,nvars,nclauses,"), "{table}");
    let row = &rows(&table)[0];
    for (name, expected) in [
        ("nvarsOrig", 5.0),
        ("nvars", 3.0),
        ("nclauses", 3.0),
        ("BINARY+", 2.0 / 3.0),
        ("horn-clauses-fraction", 2.0 / 3.0),
        ("VCG-VAR-max", 1.0),
        ("cluster-coeff-min", 1.0),
    ] {
        assert_eq!(row[name].parse(), Ok(expected), "{name}");
    }
}

fn a_pipe_gives_the_values_of_the_file() {
    let folder = folder_with(&[("stdin", FORMULA)]);
    let expected = features(&folder, "stdin").succeeds();
    for arguments in ["", "-"] {
        let mut child =
            features(&folder, arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(FORMULA.as_bytes()).unwrap();
        assert_eq!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(), expected);
    }
}

fn a_probe_that_solves_is_presolved() {
    let folder = folder_with(&[("yes.cnf", FORMULA), ("no.cnf", "p cnf 1 2\n1 0\n-1 0\n")]);
    let json = features(&folder, "yes.cnf no.cnf --steps learning --json").json();
    let (yes, no) = (&json["instances"][0], &json["instances"][1]);
    assert_eq!((yes["satisfiable"].as_bool(), no["satisfiable"].as_bool()), (Some(true), Some(false)));
    assert_eq!(yes["steps"]["base"]["status"], "ok");
    assert_eq!(yes["steps"]["learning"]["status"], "presolved");
    assert_eq!(no["steps"]["base"]["status"], "presolved");
}

fn a_broken_file_is_named_and_nothing_is_written() {
    let folder = folder_with(&[("good.cnf", FORMULA), ("cut.cnf", &FORMULA[..25]), ("out.csv", "earlier")]);
    let written = || fs::read_to_string(folder.path().join("out.csv")).unwrap();
    let message = features(&folder, "good.cnf cut.cnf absent.cnf -o out.csv").fails();
    assert!(
        message.contains("cut.cnf:4: the file is cut short") && message.contains("absent.cnf"),
        "{message}"
    );
    assert_eq!(written(), "earlier");
    assert_eq!(features(&folder, "good.cnf cut.cnf").exits_with(1), "");
    features(&folder, "cut.cnf good.cnf -o out.csv --keep-going").fails();
    assert_eq!(written(), features(&folder, "good.cnf").succeeds());
}

fn an_input_is_never_overwritten() {
    let folder = folder_with(&[("f.cnf", FORMULA)]);
    assert!(features(&folder, "f.cnf -o ./f.cnf").fails().contains("is an input"));
}

fn any_file_has_bytes_and_an_image() {
    let row = &rows(&features(&folder_with(&[("f.lp", "a.")]), "f.lp --steps bytes,image").succeeds())[0];
    assert_eq!([&row["bytes-count"], &row["pixel_000_000"], &row["pixel_127_127"]], ["2", "97", "46"]);
    assert_eq!(row.keys().filter(|name| name.starts_with("pixel_")).count(), 128 * 128);
}

fn names_stay_text_in_a_spreadsheet() {
    let table = features(&folder_with(&[("=A1,\"b\"", FORMULA)]), "=A1,\"b\" --steps base").succeeds();
    assert_eq!(rows(&table)[0]["instance"], "./=A1,\"b\"");
}

fn a_timeout_leaves_values_missing() {
    let folder = folder_with(&[("f.cnf", FORMULA)]);
    let row = &rows(&features(&folder, "f.cnf --steps survey --timeout 0 --costs").succeeds())[0];
    assert_eq!([&row["survey-status"], &row["SP-bias-mean"]], ["timeout", "NaN"]);
}

fn a_folder_gives_the_files_and_features_of_its_domain() {
    let folder = folder_with(&[("a.smt2", "(assert (and p q))(check-sat)"), ("notes", "none")]);
    let table = rows(&features(&folder, ".").succeeds());
    assert_eq!(table.len(), 1);
    let cells = ["instance", "count-and", "bytes-count", "extractor"].map(|name| &table[0][name]);
    assert_eq!(cells, ["a.smt2", "1", "29", solvefolio_sat::EXTRACTOR]);

    fs::write(folder.path().join("b.wcnf"), "h 1 0\n7 -1 0\n").unwrap();
    assert!(features(&folder, ".").fails().contains("several domains (maxsat, smt)"));
    assert_eq!(rows(&features(&folder, ". --domain maxsat").succeeds())[0]["weight-max"], "7");
    assert_eq!(rows(&features(&folder, ". --domain generic").succeeds()).len(), 3);
}

fn a_portfolios_command_is_run_and_what_it_leaves_out_is_named() {
    let portfolio =
        "domain = 'generic'\nfeatures = { command = ['cat'], name = 'mine' }\nsolvers.a.command = ['true']";
    let folder = folder_with(&[("p.toml", portfolio), ("one", "x 1"), ("two", "y 3\nx 2")]);
    let output = features(&folder, "one two --portfolio p.toml").output().unwrap();
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "instance,x,y,extractor\none,1,NaN,mine\ntwo,2,3,mine\n"
    );
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "warning: on 'one', the feature command did not print 'y'\n"
    );
}

fn real_programs_have_the_sizes_that_their_headers_state() {
    let table =
        rows(&solvefolio().arg("features").arg(shared().join("mip")).args(["--steps", "mip"]).succeeds());
    assert_eq!(table.len(), 49);
    let mut compared = 0;
    for row in table {
        let file = solvefolio_sat::open(&shared().join("mip").join(&row["instance"])).unwrap();
        let text = std::io::read_to_string(file).unwrap();
        for (label, feature) in [("*COLUMNS:", "columns"), ("*INTEGER:", "integer-columns")] {
            let Some(stated) = text.lines().find_map(|line| line.strip_prefix(label)) else { continue };
            compared += 1;
            assert_eq!(row[feature], stated.trim(), "{}: {feature}", row["instance"]);
        }
    }
    // Five files have no such header.
    assert_eq!(compared, 2 * 44);
}

fn real_scripts_have_the_logic_of_their_folder() {
    let table =
        rows(&solvefolio().arg("features").arg(shared().join("smt")).args(["--steps", "smt"]).succeeds());
    assert_eq!(table.len(), 205);
    for row in table {
        let (logic, _) = row["instance"].split_once('/').unwrap();
        for (part, feature) in [
            ("QF_", "logic-quantifier-free"),
            ("BV", "logic-bit-vectors"),
            ("UF", "logic-functions"),
            ("N", "logic-nonlinear"),
        ] {
            assert_eq!(row[feature] == "1", logic.contains(part), "{}: {feature}", row["instance"]);
        }
        assert_eq!(row["count-check-sat"], "1");
    }
}
