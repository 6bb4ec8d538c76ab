//! `configure` on programs that answer wrongly, crash or never finish.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{call, folder_with};
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        a_false_unsat_never_wins,
        a_lie_on_a_held_out_instance_counts_too,
        a_model_never_suggests_what_may_lie,
        answers_without_a_witness_must_agree_with_the_default,
        the_search_goes_on_if_only_the_default_crashes,
        nothing_is_best_if_all_runs_time_out,
    ]
}

/// With `unsound=yes` it says at once that there is no model. Otherwise it works a while, and is right.
const SAT_SOLVER: &str = r#"case "$*" in *unsound=yes*) echo "s UNSATISFIABLE"; exit 20;; esac
i=0; while [ $i -lt 10000 ]; do i=$((i + 1)); done
if grep -q '^-1 0' "$1"; then echo "s UNSATISFIABLE"; exit 20; fi
echo "s SATISFIABLE"; echo "v 1 0"; exit 10"#;

const SAT_CALL: &str = "--sat --json -- sh solve.sh {instance} {args}";

/// Twelve formulas in `in`, of which only `00.cnf` has a model.
fn formulas(space: &str) -> TempDir {
    let formula = |index| format!("c {index}\np cnf 1 2\n1 0\n{} 0\n", if index == 0 { 1 } else { -1 });
    let formulas = (0..12).map(|index| (format!("in/{index:02}.cnf"), formula(index)));
    let files = [("space.pcs", space), ("solve.sh", SAT_SOLVER)];
    folder_with(formulas.chain(files.map(|(name, text)| (name.into(), text.into()))))
}

fn assert_sound(found: &Value, lie: &str) {
    let configurations = found["configurations"].as_array().unwrap();
    assert!(!configurations.is_empty(), "{found}");
    assert!(configurations.iter().all(|one| one["parameters"]["unsound"] == "no"), "{found}");
    let warning = found["warnings"][0].as_str().unwrap();
    assert!(warning.contains("--unsound=yes") && warning.contains(lie), "{warning}");
}

fn a_false_unsat_never_wins() {
    let folder = formulas("unsound {no, yes} [no]");
    for (seed, search) in (1..).zip(["best", "best", "best --strategy local", "portfolio"]) {
        let arguments =
            format!("configure {search} space.pcs in --hold-out 0 --seed {seed} -o {seed}.toml {SAT_CALL}");
        assert_sound(&call(&folder, &arguments).json(), "00.cnf");
        assert!(
            !std::fs::read_to_string(folder.path().join(format!("{seed}.toml"))).unwrap().contains("=yes")
        );
    }
}

fn a_lie_on_a_held_out_instance_counts_too() {
    let folder = formulas("unsound {no, yes} [no]");
    let found = call(&folder, &format!("configure best space.pcs in --test in/00.cnf {SAT_CALL}")).json();
    assert_sound(&found, "00.cnf");
    assert_eq!(found["held_out"][1]["speedup"], 1.0);
}

fn a_model_never_suggests_what_may_lie() {
    // Most of the configurations that lie are never run.
    let folder = formulas("unsound {no, yes} [no]\nidle [0, 1000] [0]i");
    call(
        &folder,
        &format!("configure per-instance space.pcs in --trials 12 --test in/00.cnf -o m {SAT_CALL}"),
    )
    .json();
    let suggested = call(&folder, "configure suggest m in").succeeds();
    assert_eq!(suggested.matches("--unsound=no").count(), 12, "{suggested}");
}

fn answers_without_a_witness_must_agree_with_the_default() {
    let solver = r#"case "$*" in *unsound=yes*) echo unsat; exit;; esac
        i=0; while [ $i -lt 10000 ]; do i=$((i + 1)); done
        case "$1" in *3.smt2) echo sat;; *) echo unsat;; esac"#;
    let problems = (0..8).map(|index| (format!("in/{index}.smt2"), format!("; {index}\n(check-sat)\n")));
    // The configurations that lie outnumber the default, which must not be outvoted.
    let space = "unsound {no, yes} [no]\nidle {a, b, c} [a]\nidle | unsound in {yes}";
    let files = [("space.pcs", space), ("solve.sh", solver)];
    let folder = folder_with(problems.chain(files.map(|(name, text)| (name.into(), text.into()))));
    for rule in ["--domain smt", "--answer ^(sat|unsat)$"] {
        let arguments =
            format!("configure best space.pcs in --json {rule} -- sh solve.sh {{instance}} {{args}}");
        assert_sound(&call(&folder, &arguments).json(), "3.smt2");
    }
}

fn ten_problems(space: &str, solver: &str) -> TempDir {
    let problems = (0..10).map(|index| (format!("in/{index}"), index.to_string()));
    folder_with(problems.chain([("space.pcs".into(), space.into()), ("solve.sh".into(), solver.into())]))
}

fn the_search_goes_on_if_only_the_default_crashes() {
    let folder = ten_problems("x integer [0, 9] [5]", r#"[ "$1" -ne 5 ] && echo "cost $1""#);
    let arguments =
        r"configure best space.pcs in --flag {value} --trials 10 --json --quality cost.(\S+) -- sh solve.sh";
    let found = call(&folder, arguments).json();
    assert_eq!(found["configurations"][0]["parameters"], json!({ "x": 0 }));
    assert_eq!([0, 1].map(|row| found["held_out"][row]["solved"].as_u64().unwrap()), [0, 3]);
    assert_eq!(found["held_out"][1]["score"], 0.0);
    assert!(found["warnings"][0].as_str().unwrap().contains("the default"), "{found}");
}

fn nothing_is_best_if_all_runs_time_out() {
    let folder = ten_problems("x {a, b} [a]", "sleep 100");
    let text =
        call(&folder, "configure best space.pcs in --wall-clock --cutoff 0.05 -- sh solve.sh").succeeds();
    assert!(text.contains("No run succeeded") && !text.contains("best:"), "{text}");
}
