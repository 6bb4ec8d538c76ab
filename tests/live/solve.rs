//! `solve`.

use std::fs::File;
use std::process::{Command, Stdio};

use itertools::Itertools;
use solvefolio_sat::Formula;

use super::fixture::{Folder, HONEST, SATISFIABLE, UNSATISFIABLE, pigeonhole, runs_in};
use crate::support::{Expect, Need, Trial, shared, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        the_builtin_model_needs_nothing_installed,
        the_builtin_model_solves_real_formulas: [Need::Shared],
        a_collected_scenario_becomes_a_solver,
        the_next_solver_takes_over_from_a_broken_one,
        the_first_core_to_answer_stops_the_others,
        local_search_does_not_get_all_of_a_long_timeout,
        the_timeout_holds_while_input_is_awaited,
        proofs_refute_the_original_formula: [Need::Program("cadical")],
        verify_takes_no_unsat_without_a_proof_that_holds,
        a_model_for_two_cores_runs_on_two,
        foreign_features_and_missing_solvers_are_refused,
    ]
}

fn solve(folder: &Folder, options: &str) -> Command {
    folder.call(&format!("solve --model m --portfolio p.toml {options}"))
}

fn the_builtin_model_needs_nothing_installed() {
    let folder = Folder::new();
    folder.write("a.cnf", SATISFIABLE).write("b.cnf", &pigeonhole(5)).write("hard.cnf", &pigeonhole(30));
    let solve =
        |options: &str, code| folder.call(&format!("solve {options}")).env("PATH", "").exits_with(code);
    assert!(solve("a.cnf", 10).ends_with("s SATISFIABLE\nv -1 2 3 0\n"));
    solve("b.cnf --proof proof", 20);
    assert!(!folder.lines("proof").is_empty());
    assert!(solve("hard.cnf --timeout 100 --clock cpu", 20).contains("c features counting: presolved"));
    // Counting writes no proof. The model has its say, and CaDiCaL the last word.
    let result = solve("hard.cnf --verify --timeout 2 --clock cpu --json", 0);
    assert!(result.contains(r#""step":"base""#), "{result}");
    assert!(result.contains(r#""resumed":true"#), "{result}");
    assert_eq!(runs_in(&result).last().unwrap(), "builtin-cadical:timeout");
}

fn the_builtin_model_solves_real_formulas() {
    for (file, code) in [("dimacs/f600.cnf.xz", 10), ("dimacs/dubois25.cnf.xz", 20)] {
        Folder::new()
            .call("solve --timeout 20 --clock cpu")
            .arg(shared().join("cnf").join(file))
            .exits_with(code);
    }
}

fn a_collected_scenario_becomes_a_solver() {
    let folder = Folder::new();
    folder.formulas(3).write("in/pigeons.cnf", &pigeonhole(5)).write("new.cnf", &pigeonhole(6));
    folder.call("init --builtin -o p.toml").succeeds();
    folder.collect("--cutoff 0.3 --clock cpu").succeeds();
    folder.call("train out -o m").succeeds();
    assert!(solve(&folder, "new.cnf").exits_with(20).ends_with("\ns UNSATISFIABLE\n"));
    let printed = solve(&folder, "-").stdin(File::open(folder.path("in/0.cnf")).unwrap()).exits_with(10);
    assert_eq!(
        printed.lines().filter(|line| !line.starts_with("c ")).collect_vec(),
        ["s SATISFIABLE", "v -1 2 3 0"]
    );
    assert!(solve(folder.write("cut.cnf", "p cnf 2 2\n1 2 0\n-1"), "cut.cnf").fails().contains("cut.cnf:"));
}

fn the_next_solver_takes_over_from_a_broken_one() {
    let folder = Folder::new();
    let scripts = [
        ("crashes", "kill -SEGV $$"),
        ("lies", "echo s SATISFIABLE; echo v 1 2 3 0; exit 10"),
        ("quits", "echo s UNKNOWN"),
        ("works", HONEST),
    ];
    folder.formulas(1).portfolio("", &scripts).ranking(&["absent", "crashes", "lies", "quits", "works"]);
    let runs = runs_in(&solve(&folder, "in/0.cnf --json").exits_with(10));
    assert_eq!(runs, ["crashes:crash", "lies:other", "quits:other", "works:ok"]);
    folder.portfolio("", &scripts[..3]);
    let printed = solve(&folder, "in/0.cnf").exits_with(0);
    assert!(printed.contains("c works is not installed") && printed.ends_with("s UNKNOWN\n"), "{printed}");
}

fn the_first_core_to_answer_stops_the_others() {
    let folder = Folder::new();
    let quick = format!("until [ -e started ]; do sleep 0.01; done; {HONEST}");
    folder
        .formulas(1)
        .portfolio("", &[("slow", "touch started; sleep 100"), ("quick", &quick)])
        .ranking(&["slow", "quick"]);
    assert_eq!(
        runs_in(&solve(&folder, "in/0.cnf --cores 2 --json").exits_with(10)),
        ["slow:unknown", "quick:ok"]
    );
}

fn local_search_does_not_get_all_of_a_long_timeout() {
    let folder = Folder::new();
    folder.write("a.cnf", UNSATISFIABLE).ranking(&["builtin-probsat", "builtin-batsat"]);
    for timeout in ["", "--timeout 10"] {
        let runs = runs_in(&folder.call(&format!("solve a.cnf --model m --json {timeout}")).exits_with(20));
        assert_eq!(runs, ["builtin-probsat:timeout", "builtin-batsat:ok"]);
    }
}

fn the_timeout_holds_while_input_is_awaited() {
    let folder = Folder::new();
    folder.portfolio("", &[("a", HONEST)]).ranking(&["a", "b"]);
    let (reader, _writer) = std::io::pipe().unwrap();
    let printed = solve(&folder, "--timeout 0.2").stdin(Stdio::from(reader)).succeeds();
    assert_eq!(printed, "c the time was up before the instance was read\ns UNKNOWN\n");
}

/// Whether unit propagation from the negation of `lemma` reaches a conflict.
fn is_implied(clauses: &[Vec<i32>], lemma: &[i32]) -> bool {
    let mut known = lemma.iter().map(|literal| -literal).collect_vec();
    loop {
        let open = clauses.iter().filter(|clause| !clause.iter().any(|literal| known.contains(literal)));
        let mut rests =
            open.map(|clause| clause.iter().filter(|&literal| !known.contains(&-literal)).collect_vec());
        match rests.find(|rest| rest.len() < 2).as_deref() {
            Some([unit]) => known.push(**unit),
            conflict => return conflict.is_some(),
        }
    }
}

fn proofs_refute_the_original_formula() {
    let folder = Folder::new();
    folder.write("a.cnf", &format!("{}%\n0\n", pigeonhole(4))).write("b.cnf", SATISFIABLE);
    folder.write(
        "p.toml",
        "[solvers.mute]\ncommand = ['sh', '-c', 'echo s UNSATISFIABLE']\nproof = ['{proof}']",
    );
    for prover in ["cadical", "builtin-cadical", "builtin-batsat", "builtin-varisat"] {
        folder.ranking(&["mute", "builtin-lookahead", prover]);
        let runs = runs_in(&solve(&folder, "a.cnf --proof proof --json").exits_with(20));
        assert_eq!(runs, ["mute:other".into(), format!("{prover}:ok")]);
        let mut clauses =
            Formula::read(&folder.path("a.cnf")).unwrap().clauses().map(Vec::from).collect_vec();
        assert!(!is_implied(&clauses, &[]));
        for line in folder.lines("proof").iter().filter(|line| !line.starts_with('d')) {
            let lemma = line
                .split_whitespace()
                .map(|word| word.parse().unwrap())
                .filter(|&literal| literal != 0)
                .collect_vec();
            assert!(is_implied(&clauses, &lemma), "{prover}: {line}");
            clauses.push(lemma);
        }
        assert!(is_implied(&clauses, &[]), "{prover}");
    }
    solve(&folder, "b.cnf --proof unused").exits_with(10);
    assert!(!folder.path("unused").exists());
    assert!(solve(&folder, "a.cnf --proof a.cnf").fails().contains("is an input"));
    assert!(solve(&folder, "a.cnf --proof no/proof").fails().contains("no such folder"));

    // Simplification refutes this one, but writes no proof.
    folder.write("c.cnf", "p cnf 1 2\n1 0\n-1 0\n").train(&["builtin-batsat", "b"], "--selector regression");
    assert_eq!(runs_in(&solve(&folder, "c.cnf --same-features --json").exits_with(20)), [""; 0]);
    assert_eq!(
        runs_in(&solve(&folder, "c.cnf --same-features --json --proof c").exits_with(20)),
        ["builtin-batsat:ok"]
    );
}

fn verify_takes_no_unsat_without_a_proof_that_holds() {
    let folder = Folder::new();
    folder.write("a.cnf", &pigeonhole(5)).write("b.cnf", SATISFIABLE);
    let printed = folder.call("solve a.cnf --verify --proof right --json").env("PATH", "").exits_with(20);
    assert!(printed.contains(r#""verified":true"#), "{printed}");
    let proof = folder.lines("right");
    folder.write("tampered", &format!("1 0\n{}\n", proof[proof.len() / 2..].join("\n")));
    let copying = |name: &str| {
        let script = format!("cp {name} \"$1\"; echo s UNSATISFIABLE");
        format!("[solvers.{name}]\ncommand = ['sh', '-c', '{script}']\nproof = ['{{proof}}']\n")
    };
    folder.write("p.toml", &(copying("tampered") + &copying("right"))).ranking(&["tampered", "right"]);
    let printed = solve(&folder, "a.cnf --verify --json").exits_with(20);
    assert_eq!(runs_in(&printed), ["tampered:other", "right:ok"]);
    assert!(printed.contains("step 1 of the proof does not follow"), "{printed}");
    // Both prove something of another formula.
    assert!(solve(&folder, "b.cnf --verify").exits_with(0).ends_with("s UNKNOWN\n"));
}

fn a_model_for_two_cores_runs_on_two() {
    let folder = Folder::new();
    folder.formulas(1).portfolio("", &[("slow", "sleep 100"), ("quick", HONEST)]);
    folder.train(&["slow", "quick"], "--selector single-best --cores 2");
    assert_eq!(runs_in(&solve(&folder, "in/0.cnf --json").exits_with(10)), ["slow:unknown", "quick:ok"]);
    assert_eq!(
        runs_in(&solve(&folder, "in/0.cnf --json --cores 1 --timeout 0.5 --clock cpu").succeeds()),
        ["slow:timeout"]
    );
}

fn foreign_features_and_missing_solvers_are_refused() {
    let folder = Folder::new();
    folder.write("a.cnf", &pigeonhole(4)).portfolio("[solvers.builtin-batsat]", &[]);
    folder.train(&["builtin-batsat", "b"], "--selector regression");
    assert!(solve(&folder, "a.cnf").fails().contains("--same-features"));
    assert!(solve(&folder, "a.cnf --same-features").exits_with(20).contains("c features base: ok"));
    assert!(
        solve(folder.ranking(&["a", "b"]), "a.cnf")
            .fails()
            .contains("none of the model's solvers ('a', 'b')")
    );
    assert!(
        solve(folder.ranking(&["builtin-lookahead", "b"]), "a.cnf --proof p")
            .fails()
            .contains("can write a proof")
    );
    assert!(solve(folder.write("m", "text"), "a.cnf").fails().contains("not a Solvefolio model"));
}
