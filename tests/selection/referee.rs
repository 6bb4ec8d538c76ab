//! Our scores against those that the independent referee gives for our exported plans.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use itertools::{Itertools, iproduct};
use rand::Rng;
use solvefolio::{Config, Dataset, Scoring};
use solvefolio_select::SELECTORS;

use crate::support::{Expect, Need, Trial, shared, solvefolio, test, tests};

const NEEDS: [Need; 2] = [Need::Shared, Need::Python("yaml")];

pub fn tests() -> Vec<Trial> {
    let generated = (1..=3).map(|seed| {
        test(format!("selection::referee::uneven_repetitions_{seed}"), &NEEDS, move || {
            let folder = tempfile::tempdir().unwrap();
            generate(folder.path(), seed, seed < 3);
            every_selector_agrees(folder.path());
        })
    });
    let Ok(folders) = shared().join("aslib").read_dir() else {
        return vec![test("selection::referee", &NEEDS, || panic!("the shared folder has no scenarios"))];
    };
    let trial = |entry: std::fs::DirEntry| {
        test(format!("selection::referee::{}", entry.file_name().display()), &NEEDS, move || {
            every_selector_agrees(&entry.path())
        })
    };
    folders.flatten().map(trial).chain(generated).chain(tests![a_budget_is_kept: NEEDS]).collect()
}

fn a_budget_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    generate(folder.path(), 1, true);
    let spent = |budget| agrees(folder.path(), &["--budget", budget])["share_spent"].as_f64().unwrap();
    assert!((0.15..=0.2).contains(&spent("20%")));
    // A fold has 160 runs, which take 9,000 s or so.
    assert!((0.02..0.1).contains(&spent("500")));
}

fn every_selector_agrees(scenario: &Path) {
    let data = Dataset::new(&solvefolio::load(scenario).unwrap().scenario, &Scoring::default()).unwrap();
    let selectors = SELECTORS.iter().map(|entry| entry.about).filter(|about| about.applies_to(&data));
    for (about, cores) in iproduct!(selectors, ["1", "2"]) {
        let mut flags = vec!["--selector", about.name, "--cores", cores];
        // Scoring does not depend on the size of a forest, so small ones keep this quick.
        let has_trees = Config { trees: Some(4), ..Config::named(about.name) }.check().is_ok();
        if has_trees && (about.name, cores) != ("default", "1") {
            flags.extend(["--trees", "4"]);
        }
        agrees(scenario, &flags);
    }
    for cores in ["1", "2"] {
        agrees(scenario, &["--selector", "knn", "--presolve", "--keep", "3", "--cores", cores]);
    }
}

fn agrees(scenario: &Path, flags: &[&str]) -> serde_json::Value {
    let scratch = tempfile::tempdir().unwrap();
    let plans = scratch.path().join("plans.csv");
    let mut evaluate = solvefolio();
    evaluate.arg("evaluate").arg(scenario).args(flags).args(["--json", "--plans"]).arg(&plans);
    let mut referee = Command::new("python3");
    referee.arg(shared().join("referee/referee.py")).arg(scenario).arg(&plans);
    if flags.contains(&"--budget") {
        let runs = scratch.path().join("runs.csv");
        evaluate.arg("--runs").arg(&runs);
        referee.arg(&runs);
    }
    let ours = evaluate.json();
    let theirs = referee.json();
    assert!(theirs["gap_closed"].is_number());
    for (key, expected) in theirs.as_object().unwrap() {
        let found = ours[key].as_f64().unwrap();
        let expected = expected.as_f64().unwrap();
        assert!(
            (found - expected).abs() <= 1e-9 * expected.abs().max(1e-3),
            "{flags:?}: {key} is {found}, not {expected}"
        );
    }
    theirs
}

/// Writes a scenario of runtimes or of a quality, in which a pair has from one to four runs that end in any way,
/// and a feature step costs time and may presolve.
fn generate(folder: &Path, seed: u64, is_runtime: bool) {
    let mut rng = solvefolio_learn::rng(seed, 0);
    let mut runs = arff(&["algorithm STRING", "measure NUMERIC", "runstatus {ok, timeout, crash}"]);
    let mut values = arff(&["kind NUMERIC", "size NUMERIC"]);
    let mut statuses = arff(&["probe {ok, presolved}"]);
    let mut costs = arff(&["probe NUMERIC"]);
    let mut folds = arff(&["fold NUMERIC"]);
    for instance in 0..60 {
        let size: f64 = rng.gen_range(1.0..30.0);
        for algorithm in 0..4 {
            for repetition in 1..=rng.gen_range(1..=4) {
                let slowness = if algorithm == instance % 4 { 1.0 } else { 6.0 };
                let time = size * slowness * rng.gen_range(-2.0..2f64).exp();
                let status = if rng.gen_bool(0.1) {
                    "crash"
                } else if time > 100.0 {
                    "timeout"
                } else {
                    "ok"
                };
                writeln!(runs, "i{instance},{repetition},a{algorithm},{},{status}", time.min(100.0)).unwrap();
            }
        }
        writeln!(values, "i{instance},1,{},{size}", instance % 4).unwrap();
        writeln!(statuses, "i{instance},1,{}", if rng.gen_bool(0.05) { "presolved" } else { "ok" }).unwrap();
        writeln!(costs, "i{instance},1,{}", size / 10.0).unwrap();
        writeln!(folds, "i{instance},1,{}", instance % 3 + 1).unwrap();
    }
    let description = format!(
        "scenario_id: generated\nperformance_measures: [measure]\nperformance_type: [{}]\nmaximize: [{}]\n\
         algorithm_cutoff_time: 100\ndefault_steps: [probe]\nfeature_steps:\n  probe:\n    provides: [kind, size]\n",
        if is_runtime { "runtime" } else { "solution_quality" },
        !is_runtime
    );
    let files = [
        ("description.txt", description),
        ("algorithm_runs.arff", runs),
        ("feature_values.arff", values),
        ("feature_runstatus.arff", statuses),
        ("feature_costs.arff", costs),
        ("cv.arff", folds),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
}

fn arff(attributes: &[&str]) -> String {
    let all = ["instance_id STRING", "repetition NUMERIC"].iter().chain(attributes);
    format!(
        "@RELATION generated\n{}@DATA\n",
        all.map(|attribute| format!("@ATTRIBUTE {attribute}\n")).join("")
    )
}
