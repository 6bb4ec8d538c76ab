//! Which runs `collect` keeps, and which it makes again.

use solvefolio_scenario::Status;

use super::fixture::{Folder, HONEST, SATISFIABLE, UNSATISFIABLE};
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        a_journal_of_version_1_stays_valid,
        a_rebuilt_solver_is_run_again,
        a_solver_rebuilt_during_its_run_is_run_again,
        an_instance_replaced_during_its_run_is_run_again,
        a_solver_that_writes_to_its_instance_is_refused,
        a_full_disk_is_no_failure_of_the_solver,
    ]
}

const SCRIPTED: &str = r#"solvers.mine = { command = ["sh", "solve.sh", "{seed}", "{timeout}"] }"#;

fn a_journal_of_version_1_stays_valid() {
    let folder = Folder::new();
    folder.formulas(1).write("solve.sh", "exit 1");
    folder.write("out/journal/0001-0.jsonl", include_str!("journal-v1.jsonl"));
    let generic = r#"domain = "generic"
        success = { pattern = '^s (\w+)', exit_codes = [10] }
        features = { command = ["sh", "-c", "echo size 1"] }
        solvers.mine = { command = ["sh", "solve.sh"] }"#;
    for (portfolio, options) in
        [(&*format!("{SCRIPTED}\n[solvers.builtin-batsat]"), "--steps bytes"), (generic, "")]
    {
        assert_eq!(folder.write("p.toml", portfolio).collect(options).json()["new_runs"], 0);
        assert_eq!(folder.statuses("mine"), [Status::Ok]);
    }
}

fn a_rebuilt_solver_is_run_again() {
    let folder = Folder::new();
    folder.formulas(2).write("p.toml", &format!("{SCRIPTED}\n[solvers.builtin-batsat]"));
    let new_runs =
        |script: &str| folder.write("solve.sh", script).collect("--steps bytes").json()["new_runs"].clone();
    assert_eq!(new_runs(HONEST), 4);
    assert_eq!(new_runs(HONEST), 0);
    assert_eq!(new_runs("exit 1"), 2);
    assert_eq!(folder.statuses("mine"), [Status::Crash; 2]);
    assert_eq!(new_runs(HONEST), 0);
    assert_eq!(folder.statuses("mine"), [Status::Ok; 2]);
}

fn a_solver_rebuilt_during_its_run_is_run_again() {
    let folder = Folder::new();
    folder.formulas(2).write("p.toml", SCRIPTED).write("next", HONEST);
    folder.write("solve.sh", "if [ -e once ]; then mv next solve.sh; fi; touch once; exit 1");
    folder.collect("--steps bytes --threads 1").succeeds();
    assert_eq!(folder.statuses("mine"), [Status::Ok; 2]);
}

fn an_instance_replaced_during_its_run_is_run_again() {
    let folder = Folder::new();
    let honest = format!(
        "[ -e next ] && mv next \"$1\"; grep -q 'cnf 2' \"$1\" && echo s UNSATISFIABLE && exit 20; {HONEST}"
    );
    folder.formulas(1).write("next", UNSATISFIABLE).portfolio("", &[("honest", &honest)]);
    for (truth, next) in [("UNSAT", SATISFIABLE), ("SAT", "")] {
        let summary = folder.collect("--steps base").json();
        assert_eq!(
            (&summary["new_runs"], &summary["solvers"][0]["solved"]),
            (&1.into(), &1.into()),
            "{summary}"
        );
        assert_eq!(folder.scenario().ground_truth.rows[0].1, [Some(truth.into())]);
        folder.write("in/0.cnf", next);
    }
}

fn a_solver_that_writes_to_its_instance_is_refused() {
    let folder = Folder::new();
    folder.formulas(1).portfolio("domain = 'generic'", &[("a", "echo c >> \"$1\"")]);
    assert!(folder.collect("--steps bytes").fails().contains("0.cnf keeps changing"));
}

fn a_full_disk_is_no_failure_of_the_solver() {
    let folder = Folder::new();
    // The first names the cause. For the second, only a trial of the temporary folder shows it.
    for script in ["LC_ALL=C cp \"$1\" /dev/full", "rmdir tmp; exit 1"] {
        folder.formulas(1).portfolio("", &[("a", script)]);
        assert!(folder.collect("--steps bytes").fails().contains("set TMPDIR"), "{script}");
        assert_eq!(folder.journal().len(), 1, "only the features are recorded");
    }
}
