//! Which answers count in the generic domain, and how presets are called.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use itertools::Itertools;
use rand::Rng;
use solvefolio_scenario::Status::{Crash, Ok, Other};

use super::domains::tally;
use super::fixture::{Folder, HONEST};
use crate::support::Need::Program;
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        words_that_differ_must_be_declared_and_the_runs_then_serve,
        a_tie_counts_for_no_one_until_a_table_settles_it,
        a_checker_rejects_only_by_its_exit_code,
        each_solver_has_its_own_rule,
        a_build_without_options_still_runs,
        repetitions_search_differently: [Program("minisat"), Program("clasp")],
    ]
}

const ANSWER: &str = "domain = 'generic'\nsuccess.answer = '^(sat|unsat)$'";
const TRUTH: &str = r#"cat "$1""#;

/// Three instances that each hold their own answer.
fn problems() -> Folder {
    let folder = Folder::new();
    folder.write("in/1", "sat\n").write("in/2", "unsat\n").write("in/3", "sat\n");
    folder
}

fn words_that_differ_must_be_declared_and_the_runs_then_serve() {
    let folder = problems();
    let solvers = [("a", TRUTH), ("b", TRUTH), ("liar", "echo unsat")];
    let message = folder.portfolio(&ANSWER.replace("answer", "pattern"), &solvers).collect("").fails();
    assert!(message.contains("set `answer`") && message.contains("unsat from 'liar'"), "{message}");
    assert!(!folder.path("out/algorithm_runs.arff").exists());
    let made = folder.journal().len();

    let summary = folder.portfolio(ANSWER, &solvers).collect("").json();
    assert_eq!([tally(&summary, "a"), tally(&summary, "liar")], [(3, 0), (0, 2)]);
    assert_eq!(folder.journal().len(), made);
    folder.call("train out -o m").succeeds();
    assert_eq!(folder.call("run m in/1 --portfolio p.toml").succeeds(), "sat\n");
}

fn a_tie_counts_for_no_one_until_a_table_settles_it() {
    let folder = problems();
    let solvers = [("honest", TRUTH), ("fibber", "echo unsat")];
    let summary = folder.portfolio(ANSWER, &solvers).collect("").json();
    assert!(summary["warnings"].to_string().contains("disagree on '1', '3'"), "{summary}");
    assert_eq!([folder.statuses("honest"), folder.statuses("fibber")], [[Other, Ok, Other]; 2]);
    folder.call("train out -o m").succeeds();
    assert_eq!(folder.call("run m in/1 --portfolio p.toml").exits_with(1), "");

    folder.write("known.csv", "instance,answer\n1,SAT\n");
    folder.portfolio(&format!("{ANSWER}\ncheck.expected = 'known.csv'"), &solvers).collect("").succeeds();
    assert_eq!([folder.statuses("honest"), folder.statuses("fibber")], [[Ok; 3], [Other; 3]]);
}

fn a_checker_rejects_only_by_its_exit_code() {
    let folder = problems();
    let collect = |check: &str| {
        let head = format!("domain = 'generic'\ncheck.command = ['sh', '-c', '''{check}''']");
        folder.portfolio(&head, &[("honest", TRUTH), ("liar", "echo unsat")]).collect("")
    };
    let summary = collect(r#"cmp -s "$0" "$1" || { echo no match; exit 3; }"#).json();
    assert_eq!([tally(&summary, "honest"), tally(&summary, "liar")], [(3, 0), (0, 2)]);
    assert!(summary["warnings"].to_string().contains("no match"), "{summary}");
    assert_eq!(tally(&collect("kill -9 $$").json(), "liar"), (3, 0));
    assert!(collect("./absent").fails().contains("cannot run"));
}

fn each_solver_has_its_own_rule() {
    let folder = problems();
    let head = format!("instances = ['[12]']\n{ANSWER}");
    folder.portfolio(
        &head,
        &[("failing", r#"cat "$1"; exit 7"#), ("odd", r#"sed s/unsat/NO/\;s/sat/YES/ "$1"; exit 7"#)],
    );
    let own = "success = { exit_codes = [7], answer = '(?<sat>YES)|(?<unsat>NO)' }";
    folder.write("p.toml", &format!("{}\n{own}", folder.lines("p.toml").join("\n"))).collect("").succeeds();
    assert_eq!([folder.statuses("failing"), folder.statuses("odd")], [[Crash; 2], [Ok; 2]]);
}

/// Writes a script that stands in for the program of `preset`, and a portfolio of it.
fn stand_in(folder: &Folder, preset: &str, script: &str) {
    folder.write("program", &format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(folder.path("program"), fs::Permissions::from_mode(0o755)).unwrap();
    folder.write("p.toml", &format!("features.steps = ['bytes']\n[solvers.{preset}]\nprogram = './program'"));
}

fn a_build_without_options_still_runs() {
    let folder = Folder::new();
    let refusal = r#"case "$1" in -*) echo "kissat: error: invalid option '$1'" >&2; exit 1;; esac"#;
    stand_in(folder.formulas(1), "kissat", &format!("{refusal}\n{HONEST}"));
    folder.collect("--repetitions 2").succeeds();
    assert_eq!(folder.statuses("kissat"), [Ok, Ok]);
}

fn repetitions_search_differently() {
    let random = &mut solvefolio_learn::rng(1, 0);
    let mut literal = || random.gen_range(1..=400) * if random.r#gen() { 1 } else { -1 };
    let clauses = (0..1400).map(|_| format!("{} {} {} 0\n", literal(), literal(), literal())).join("");
    for (preset, script) in [
        ("minisat", r#"minisat "$@"; for result; do :; done; cksum < "$result" >> models"#),
        ("clasp", r#"clasp "$@" | grep ^v | cksum >> models"#),
    ] {
        let folder = Folder::new();
        stand_in(folder.write("in/f.cnf", &format!("p cnf 400 1400\n{clauses}")), preset, script);
        folder.collect("--repetitions 3").succeeds();
        assert_eq!(folder.lines("models").iter().unique().count(), 3, "{preset}");
    }
}
