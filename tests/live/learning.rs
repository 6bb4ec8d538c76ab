//! `solve --learn` and `run --learn`.

use std::time::Duration;

use itertools::Itertools;
use solvefolio_select::online::Online;

use super::fixture::{Background, Folder, pigeonhole, runs_in};
use crate::support::{Expect, Trial, root, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        it_learns_from_nothing_and_a_new_solver_joins,
        it_starts_from_a_model,
        a_liar_is_neither_printed_nor_learned,
        a_state_of_each_version_goes_on,
        concurrent_and_killed_calls_lose_no_outcome,
        the_answer_is_printed_although_the_state_cannot_be_written,
    ]
}

const GENERIC: &str = "domain = 'generic'\nfeatures.command = ['sh', '-c', 'echo size 1']";
const RUN: &str = "run instance --learn state --portfolio p.toml --timeout 10 --clock cpu --json";

fn state(folder: &Folder) -> Online {
    Online::from_bytes(&std::fs::read(folder.path("state")).unwrap()).unwrap()
}

fn it_learns_from_nothing_and_a_new_solver_joins() {
    let folder = Folder::new();
    // It keeps exploring now and then, so the later calls are counted that go straight to the solver that works.
    let direct = |calls: usize, run: &str| {
        let all = (0..calls).map(|_| runs_in(&folder.call(RUN).succeeds())).collect_vec();
        all[calls - 5..].iter().filter(|runs| **runs == [run]).count()
    };
    folder.write("instance", "").portfolio(GENERIC, &[("a", "false"), ("b", "false"), ("c", "true")]);
    assert!(direct(8, "c:ok") >= 3);
    folder.portfolio(GENERIC, &[("a", "false"), ("b", "false"), ("c", "false"), ("d", "true")]);
    assert!(direct(30, "d:ok") >= 3);
    assert_eq!((state(&folder).instances_seen(), state(&folder).algorithms().len()), (38, 4));
    assert!(folder.write("state", "notes").call(RUN).fails().contains("not a Solvefolio online state"));
    assert_eq!(folder.lines("state"), ["notes"]);
}

fn a_state_of_each_version_goes_on() {
    let folder = Folder::new();
    folder.write("instance", "").portfolio(GENERIC, &[("a", "false"), ("b", "false"), ("c", "true")]);
    std::fs::copy(root().join("tests/live/states-v1/from-nothing"), folder.path("state")).unwrap();
    assert_eq!(runs_in(&folder.call(RUN).succeeds()), ["c:ok"]);
    assert_eq!(state(&folder).instances_seen(), 9);
    std::fs::copy(root().join("tests/live/states-v2/from-nothing"), folder.path("state")).unwrap();
    assert_eq!(runs_in(&folder.call(RUN).succeeds()).last().unwrap(), "c:ok");
    assert_eq!(state(&folder).instances_seen(), 10);

    let head = "domain = 'generic'\nfeatures = { command = ['cat'] }";
    folder.write("instance", "n=1").portfolio(head, &[("a", "false"), ("b", "true")]);
    std::fs::copy(root().join("tests/live/states-v1/from-a-model"), folder.path("state")).unwrap();
    assert_eq!(runs_in(&folder.call(RUN).succeeds()).last().unwrap(), "b:ok");
    assert_eq!(state(&folder).instances_seen(), 4);
}

fn a_liar_is_neither_printed_nor_learned() {
    let folder = Folder::new();
    let head = format!("{GENERIC}\nsuccess.answer = '^(sat|unsat)$'");
    let solvers = [("a-liar", "echo unsat"), ("b", "sleep 0.1; echo sat"), ("c", "sleep 0.1; echo sat")];
    folder.write("instance", "").portfolio(&head, &solvers);
    for _ in 0..12 {
        assert_eq!(folder.call(RUN).json()["output"], "sat\n");
    }
    assert_eq!(state(&folder).successes(0), 0);
    assert!(state(&folder).distrust()["a-liar"].contains("unsat"));

    // One word against another settles nothing.
    folder.write("state", "").portfolio(&head, &solvers[..2]);
    assert!(folder.call(RUN).exits_with(1).contains(r#""output":"""#));
}

fn it_starts_from_a_model() {
    let folder = Folder::new();
    folder
        .formulas(2)
        .write("in/a.cnf", &pigeonhole(3))
        .portfolio("[solvers.builtin-batsat]", &[("broken", "false")]);
    folder.collect("--steps base").succeeds();
    folder.call("train out -o m").succeeds();
    folder.call("solve in/a.cnf --model m --learn state").exits_with(20);
    assert_eq!(state(&folder).algorithms(), ["broken", "builtin-batsat"]);
    assert!(
        folder.call("solve in/a.cnf --learn state").exits_with(20).contains("c learned from 1 instances")
    );
}

fn the_answer_is_printed_although_the_state_cannot_be_written() {
    let folder = Folder::new();
    folder.formulas(1);
    let mut solve = folder.call("solve in/0.cnf --learn absent/state");
    assert!(solve.exits_with(1).ends_with("s SATISFIABLE\nv -1 2 3 0\n"));
    assert!(solve.fails().contains("absent/state"));
    assert!(folder.call("solve in/0.cnf --learn in/0.cnf").fails().contains("not a Solvefolio online state"));
}

fn concurrent_and_killed_calls_lose_no_outcome() {
    let folder = Folder::new();
    folder.write("instance", "").portfolio(GENERIC, &[("a", "true"), ("b", "true")]);
    let calls = (0..12).map(|_| Background::start(&mut folder.call(RUN))).collect_vec();
    calls.into_iter().for_each(|mut call| assert!(call.0.wait().unwrap().success()));
    let mut seen = state(&folder).instances_seen();
    assert_eq!(seen, 12);
    for milliseconds in 0..30 {
        let call = Background::start(&mut folder.call(RUN));
        std::thread::sleep(Duration::from_millis(milliseconds));
        drop(call);
        let now = state(&folder).instances_seen();
        assert!(now == seen || now == seen + 1);
        seen = now;
    }
    folder.call(RUN).succeeds();
    assert_eq!(state(&folder).instances_seen(), seen + 1);
}
