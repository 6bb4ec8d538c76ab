//! `init` and `collect`.

use itertools::Itertools;
use solvefolio_scenario::Status::{self, Crash, Memout, Other, Timeout};

use super::fixture::{Background, Folder, HONEST, SATISFIABLE, UNSATISFIABLE, pigeonhole, wait_until};
use crate::support::{Expect, Need, Trial, tests};

pub const DEBIAN: [Need; 5] = [
    Need::Program("cadical"),
    Need::Program("minisat"),
    Need::Program("cryptominisat5"),
    Need::Program("picosat"),
    Need::Program("clasp"),
];

pub fn tests() -> Vec<Trial> {
    tests![
        every_real_solver_reads_every_form_of_formula: DEBIAN,
        misbehaving_solvers_get_their_status,
        a_false_unsat_is_flagged_and_never_counts,
        a_disputed_unsat_is_settled_by_a_checked_proof,
        only_what_is_new_is_run,
        folds_keep_families_together,
        qualities_and_printed_features_are_recorded,
        a_failure_is_shown_with_the_end_of_its_output,
        relative_quality_lets_no_instance_outweigh_the_others,
        a_solver_that_crashes_is_not_chosen_for_quality,
        words_that_differ_keep_their_runs_and_write_no_scenario,
        a_dry_run_tells_the_most_that_is_left,
        bad_input_is_refused_before_any_run,
        a_second_collect_is_kept_out,
    ]
}

fn every_real_solver_reads_every_form_of_formula() {
    let folder = Folder::new();
    folder
        .write("in/sat-plain.cnf", SATISFIABLE)
        .write("in/sat-satlib.cnf", &format!("c p cnf 1 1\r\n{}%\n0\n", SATISFIABLE.replace(' ', "\t ")))
        .write("in/sat-empty.cnf", "p cnf 0 0\n")
        .write("in/sat-unused.cnf", "p cnf 9 2\n2 2 0 3\n-3 0\n")
        .write("in/unsat-empty-clause.cnf", "p cnf 1 2\n1 0\n0\n")
        .write("in/unsat-pigeons.cnf", &pigeonhole(4));
    std::fs::write(folder.path("in/sat-packed.cnf.xz"), include_bytes!("satisfiable.cnf.xz")).unwrap();
    assert!(folder.call("init -o p.toml --json").json()["solvers"].as_array().unwrap().len() >= 9);
    assert!(folder.call("init -o p.toml").fails().contains("--force"));
    let summary = folder.collect("--cutoff 0.5 --clock cpu").json();
    assert_eq!(summary["scored"], "cpu_time");

    let scenario = folder.scenario();
    for solver in &scenario.algorithms {
        let count = if solver == "builtin-probsat" { 5 } else { 7 };
        assert_eq!(folder.statuses(solver)[..count], vec![Status::Ok; count], "{solver}: {summary}");
    }
    for (instance, truth) in &scenario.ground_truth.rows {
        assert!(scenario.instances[*instance].starts_with(&truth[0].as_ref().unwrap().to_lowercase()));
    }
    assert_eq!(std::fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
}

fn misbehaving_solvers_get_their_status() {
    let flood = format!("yes c noise | head -c 30000000; head -c 30000000 /dev/zero; echo; {HONEST}");
    let cases = [
        ("crashes", "echo s UNSATISFIABLE; kill -SEGV $$", Crash),
        ("ignores_sigterm", "trap '' TERM INT; while :; do :; done", Timeout),
        ("leaves_a_child", &format!("sleep 100 & {HONEST}"), Status::Ok),
        ("floods_and_answers", &flood, Status::Ok),
        ("floods_for_ever", "yes v 1 2 3", Timeout),
        ("sleeps", "sleep 100", Timeout),
        ("eats_memory", "(head -c 300000000 /dev/zero; sleep 100) | tail -n 1", Memout),
        ("fails_to_allocate", "echo std::bad_alloc >&2; kill -ABRT $$", Memout),
        ("wrong_model", "echo s SATISFIABLE; echo v 1 2 3 0; exit 10", Other),
        ("no_model", "echo s SATISFIABLE; exit 10", Other),
        ("gives_up", "echo s UNKNOWN", Other),
        ("exits_as_clasp", "echo s SATISFIABLE; echo v 2 3; exit 30", Status::Ok),
    ];
    let folder = Folder::new();
    folder.formulas(1).portfolio("", &cases.map(|(name, script, _)| (name, script)));
    let summary = folder.collect("--cutoff 0.7 --clock cpu --memory 30M --steps base").json();
    for (name, _, expected) in cases {
        assert_eq!(folder.statuses(name), [expected], "{name}: {summary}");
    }
    let warnings = summary["warnings"].to_string();
    assert!(
        warnings.contains("'wrong_model' answered wrongly") && warnings.contains("SIGSEGV"),
        "{warnings}"
    );
}

fn a_false_unsat_is_flagged_and_never_counts() {
    let folder = Folder::new();
    folder.write("in/a.cnf", SATISFIABLE).write("in/b.cnf", UNSATISFIABLE);
    folder.portfolio("[solvers.builtin-batsat]", &[("liar", "echo s UNSATISFIABLE; exit 20")]);
    let summary = folder.collect("").json();
    assert!(summary["warnings"].to_string().contains("'liar' is wrong on 'a.cnf'"), "{summary}");
    assert_eq!(folder.statuses("liar"), [Other, Other]);
    assert_eq!(folder.statuses("builtin-batsat"), [Status::Ok, Status::Ok]);
}

fn a_disputed_unsat_is_settled_by_a_checked_proof() {
    let unsat = ("unsat", "echo s UNSATISFIABLE; exit 20");
    // Another solver says SAT without a model, or the user's table does.
    for (head, solvers) in [
        ("", &[unsat, ("bare", "echo s SATISFIABLE; exit 10")][..]),
        ("check.expected = 'answers.csv'", &[unsat]),
    ] {
        for (formula, status, truth) in [(SATISFIABLE, Other, "SAT"), (UNSATISFIABLE, Status::Ok, "UNSAT")] {
            let folder = Folder::new();
            folder.write("in/a.cnf", formula).write("answers.csv", "instance,answer\na.cnf,sat\n");
            let summary = folder.portfolio(head, solvers).collect("--steps bytes").json();
            assert_eq!(folder.statuses("unsat"), [status], "{summary}");
            assert_eq!(folder.scenario().ground_truth.rows[0].1, [Some(truth.into())]);
        }
    }
}

fn only_what_is_new_is_run() {
    let folder = Folder::new();
    let logged = |script: &str| format!("echo $0 $(basename \"$1\") $2 >> log; {script}");
    let (honest, broken, slow) = (logged(HONEST), logged("exit 3"), logged("while :; do :; done"));
    let new_runs = |options: &str| {
        folder.write("log", "").collect(&format!("--steps base --clock cpu {options}")).succeeds();
        folder.lines("log").into_iter().sorted().collect_vec()
    };
    folder.formulas(1).portfolio("", &[("a", &honest)]);
    assert_eq!(new_runs(""), ["a 0.cnf 1"]);
    assert_eq!(new_runs(""), [""; 0]);
    assert_eq!(new_runs("--repetitions 2"), ["a 0.cnf 2"]);
    folder.formulas(2);
    assert_eq!(new_runs(""), ["a 1.cnf 1"]);
    folder.write("in/0.cnf", &format!("c changed\n{SATISFIABLE}"));
    assert_eq!(new_runs(""), ["a 0.cnf 1"]);
    folder.portfolio("", &[("a", &honest), ("b", &broken), ("c", &slow)]);
    assert_eq!(new_runs("--cutoff 0.1"), ["b 0.cnf 1", "b 1.cnf 1", "c 0.cnf 1", "c 1.cnf 1"]);
    assert_eq!(new_runs("--cutoff 0.15"), ["c 0.cnf 1", "c 1.cnf 1"]);
    assert_eq!(new_runs("--cutoff 0.1 --retry"), ["b 0.cnf 1", "b 1.cnf 1"]);
    assert_eq!(folder.scenario().runs.len(), 6);
    // These solvers take a seed.
    assert_eq!(folder.scenario().notes["metainfo_algorithms"]["a"]["deterministic"], false);
}

fn folds_keep_families_together() {
    let folder = Folder::new();
    for (family, number) in ["x", "y", "z"].into_iter().cartesian_product(0..3) {
        folder.write(&format!("in/{family}/{number}.cnf"), SATISFIABLE);
    }
    folder.portfolio("", &[("a", HONEST)]).collect("--families --steps base").succeeds();
    let scenario = folder.scenario();
    let pairs = scenario.instances.iter().zip(&scenario.folds[0]).map(|(name, fold)| (&name[..1], fold));
    assert_eq!((pairs.unique().count(), scenario.folds[0].iter().unique().count()), (3, 3));
}

fn qualities_and_printed_features_are_recorded() {
    let folder = Folder::new();
    folder.write("in/a.txt", "5\n").write("in/b.txt", "70\n");
    let head = r#"domain = "generic"
        success = { quality = 'value (\S+)', maximize = true }
        features.command = ["sh", "-c", 'echo size $(cat "$0")', "{instance}"]"#;
    let anytime = "trap 'echo value 9; exit' TERM; echo value 1; sleep 100 & wait";
    folder.portfolio(head, &[("echo", "echo value $(cat \"$1\")"), ("anytime", anytime), ("mute", "true")]);
    folder.collect("--cutoff 1 --threads 4").succeeds();
    let scenario = folder.scenario();
    assert!(scenario.measures[0].maximize && !scenario.measures[0].runtime);
    let values = scenario.runs.iter().map(|run| run.values[0].to_string()).sorted().collect_vec();
    assert_eq!(values, ["5", "70", "9", "9", "NaN", "NaN"]);
    assert_eq!(scenario.features.records.iter().map(|record| record.values[0]).collect_vec(), [5.0, 70.0]);
}

fn a_failure_is_shown_with_the_end_of_its_output() {
    let folder = Folder::new();
    folder.formulas(1).portfolio("", &[("a", "seq 1 5000; echo no licence; echo aborting >&2; exit 3")]);
    // The second call has it from the journal.
    for new_runs in [1, 0] {
        let summary = folder.collect("--steps bytes").json();
        let warning = summary["warnings"][0].as_str().unwrap();
        assert_eq!(summary["new_runs"], new_runs);
        assert!(warning.contains("3: aborting") && warning.ends_with("4999 5000 no licence"), "{warning}");
    }
}

fn relative_quality_lets_no_instance_outweigh_the_others() {
    let folder = Folder::new();
    folder.write("in/large", "1000 900").write("in/small", "1 2").write("in/zero", "0 0");
    let head = "domain = 'generic'\nsuccess = { quality = '(\\d+)', relative = true }";
    folder.portfolio(head, &[("a", "cut -d' ' -f1 \"$1\""), ("b", "cut -d' ' -f2 \"$1\"")]);
    let summary = folder.collect("").json();
    assert_eq!(summary["scored"], "gap");
    assert_eq!(
        [0, 1].map(|solver| summary["solvers"][solver]["mean"].as_f64().unwrap()),
        [0.1 / 3.0, 0.5 / 3.0]
    );
    let values = folder.scenario().runs.iter().map(|run| (run.values[0], run.values[1])).collect_vec();
    assert_eq!(values, [(0.1, 1000.0), (0.0, 900.0), (0.0, 1.0), (0.5, 2.0), (0.0, 0.0), (0.0, 0.0)]);
}

fn a_solver_that_crashes_is_not_chosen_for_quality() {
    let folder = Folder::new();
    (1..=4).for_each(|number| _ = folder.write(&format!("in/{number}"), &"x".repeat(number)));
    let head = "domain = 'generic'\nsuccess = { quality = '(\\d+)' }";
    folder.portfolio(head, &[("broken", "exit 1"), ("good", "wc -c < \"$1\"")]).collect("").succeeds();
    folder.call("train out -o m").succeeds();
    let plans = folder.call("predict m out").succeeds();
    assert!(plans.contains("good") && !plans.contains("broken"), "{plans}");
}

fn words_that_differ_keep_their_runs_and_write_no_scenario() {
    let folder = Folder::new();
    let solvers = [("a", "echo sat"), ("b", "echo sat"), ("liar", "echo unsat")];
    let head = |key: &str| format!("domain = 'generic'\nsuccess.{key} = '^(sat|unsat)$'");
    folder.formulas(2).portfolio(&head("pattern"), &solvers);
    assert!(folder.collect("").fails().contains("`answer`"));
    assert!(!folder.path("out/description.txt").exists());
    assert_eq!(folder.portfolio(&head("answer"), &solvers).collect("").json()["new_runs"], 0);
    assert_eq!((folder.statuses("a"), folder.statuses("liar")), (vec![Status::Ok; 2], vec![Other; 2]));
}

fn a_dry_run_tells_the_most_that_is_left() {
    let folder = Folder::new();
    folder.formulas(3).portfolio("", &[("a", HONEST), ("b", HONEST)]);
    let most = |options: &str| {
        let cost = folder.collect(&format!("--dry-run --steps bytes --cutoff 10 {options}")).json();
        ["runs", "run_seconds", "feature_seconds"].map(|key| cost[key].as_f64().unwrap())
    };
    assert_eq!(most(""), [6.0, 60.0, 30.0]);
    assert!(!folder.path("out").exists());
    folder.collect("--steps bytes").succeeds();
    assert_eq!(most("--repetitions 3"), [12.0, 120.0, 0.0]);
}

fn bad_input_is_refused_before_any_run() {
    let folder = Folder::new();
    folder.formulas(1).write("p.toml", "[solvers.a]\ncommand = ['./gone']");
    assert!(folder.collect("").fails().contains("cannot run './gone'"));
    assert!(!folder.path("out").exists());
    folder.portfolio("", &[("a", "echo >> log")]);
    assert!(folder.call("collect p.toml in -o .").fails().contains("holds other files"));
    assert!(folder.collect("--families").fails().contains("two folders"));
    assert!(folder.collect("--cutoff nan").fails().contains("positive number"));
    folder.write("in/x.cnf", "p cnf 1 1\n2 0\n").write("in/y.cnf", "p wcnf 1 1 5\n1 1 0\n");
    let message = folder.collect("").fails();
    assert!(message.contains("x.cnf:2") && message.contains("y.cnf:1"), "{message}");
    assert!(!folder.path("log").exists() && !folder.path("out/description.txt").exists());
}

fn a_second_collect_is_kept_out() {
    let folder = Folder::new();
    folder.formulas(1).portfolio("", &[("a", "echo >> log; sleep 100")]);
    let _first = Background::start(&mut folder.collect(""));
    wait_until("the solver runs", || folder.path("log").exists());
    assert!(folder.collect("").fails().contains("another `collect`"));
}
