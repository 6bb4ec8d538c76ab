//! CSV tables as the scenario of a command, `convert`, and JSON schedules.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::Value;
use solvefolio::Scenario;

use super::{Tables, fixture};
use crate::support::{Expect, Need, Trial, shared, solvefolio, test, tests};

pub fn tests() -> Vec<Trial> {
    let mut tests = tests![
        tables_are_evaluated_trained_on_and_predicted,
        the_meaning_of_the_numbers_is_never_guessed,
        feature_costs_are_charged,
        a_family_is_never_learned_from_itself,
        tables_are_checked,
        an_input_is_never_overwritten,
        schedules_are_written_and_scored,
        each_folder_format_still_opens,
        the_demo_needs_no_file,
        completions_know_the_commands_and_selectors,
    ];
    let folders = shared().join("aslib").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    tests.extend(folders.sorted().map(|folder| {
        let name = format!("analysis::tables::nothing_is_lost::{}", folder.file_name().unwrap().display());
        test(name, &[Need::Shared], move || nothing_is_lost(&folder))
    }));
    tests
}

fn scores(mut result: Value) -> Value {
    result["scenario"] = Value::Null;
    result
}

fn nothing_is_lost(folder: &std::path::Path) {
    let scratch = Tables::new();
    scratch.run("convert -o tables").arg(folder).succeeds();
    scratch.run("convert tables -o aslib").succeeds();
    assert!(
        scratch.path("tables/performance.csv").exists() && scratch.path("aslib/algorithm_runs.arff").exists()
    );
    let load = |folder| solvefolio::load(folder).unwrap().scenario;
    // Compared as text, since NaN equals nothing. The entries of a description may come in any order.
    let content = |mut scenario: Scenario| (std::mem::take(&mut scenario.notes), format!("{scenario:?}"));
    assert!(content(load(folder.into())) == content(load(scratch.path("tables"))));
    let evaluate = |folder| scratch.run("evaluate --selector knn --json").arg(folder).json();
    let original = evaluate(folder);
    assert_eq!(original, evaluate(&scratch.path("aslib")));

    let Scenario { cutoff, measures, .. } = load(folder.into());
    let goal = match &measures[0] {
        first if first.runtime => format!("--cutoff={}", cutoff.unwrap()),
        first if first.maximize => "--maximize".into(),
        _ => "--minimize".into(),
    };
    let files =
        "--performance tables/performance.csv --features tables/features.csv --folds tables/folds.csv";
    let line = format!("evaluate --selector knn --json {files} {goal} --measure {}", measures[0].name);
    assert_eq!(scores(scratch.run(&line).json()), scores(original));
}

fn tables_are_evaluated_trained_on_and_predicted() {
    let tables = Tables::new();
    let result = tables.run("evaluate TABLES --selector regression --json").json();
    assert_eq!((&result["sbs"], &result["gap_closed"]), (&30.0.into(), &1.0.into()));
    tables.run("convert TABLES -o aslib").succeeds();
    assert_eq!(scores(tables.run("evaluate aslib --selector regression --json").json()), scores(result));

    tables.run("train TABLES --selector regression -o model").succeeds();
    let predictions = tables.run("predict model features.csv --json").json();
    assert_eq!(predictions[0]["algorithm"], "=1+1");
    assert_eq!(predictions[59]["algorithm"], "<script>alert(1)</script>");
}

fn the_meaning_of_the_numbers_is_never_guessed() {
    let tables = Tables::new();
    let line = "evaluate --performance runs.csv --selector single-best --json";
    assert!(tables.run(line).fails().contains("--cutoff SECONDS for runtimes, or --maximize or --minimize"));
    tables.run(line).args(["--cutoff", "9", "--maximize"]).fails();
    tables.run(line).arg("--cutoff=0").fails();
    assert_eq!(tables.run(line).arg("--minimize").json()["sbs"], 30.0);
    assert_eq!(tables.run(line).arg("--maximize").json()["sbs"], -67.0);
}

fn feature_costs_are_charged() {
    let tables = Tables::new();
    tables.write("costs.csv", "instance,seconds", |_| "3".into());
    let result = tables.run("evaluate TABLES --feature-costs costs.csv --selector regression --json").json();
    assert!((result["score"].as_f64().unwrap() - result["vbs"].as_f64().unwrap() - 3.0).abs() < 1e-9);
}

fn a_family_is_never_learned_from_itself() {
    let tables = Tables::new();
    tables.write("groups.csv", "instance,family", |row| format!("f{}", row / 20));
    let result = tables
        .run("evaluate TABLES --groups groups.csv --selector regression --plans plans.csv --json")
        .json();
    assert_eq!(result["folds"], 3);
    // Only its own family shows that `=1+1` is good for anything.
    let plans = tables.read("plans.csv");
    let first_family: HashSet<_> = (0..20).map(|row| format!("<i>{row},run,=1+1,")).collect();
    assert!(plans.contains("<i>0,run,<script>") && !plans.lines().any(|line| first_family.contains(line)));
}

fn tables_are_checked() {
    let tables = Tables::new();
    tables.write("runs.csv", "instance,a,b,c", |row| if row < 20 { "1,50," } else { "100,20,99" }.into());
    assert!(tables.run("check TABLES").succeeds().contains("20 of 180 runs have no value"));
    tables.write(
        "features.csv",
        "instance,size",
        |row| if row == 5 { "big".into() } else { row.to_string() },
    );
    assert!(tables.run("check TABLES").exits_with(1).contains("features.csv:7: 'big' in column 'size'"));
}

fn an_input_is_never_overwritten() {
    let tables = Tables::new();
    let before = tables.read("runs.csv");
    for line in ["report -o runs.csv", "train -o runs.csv", "evaluate --plans ./runs.csv", "convert -o ."] {
        tables.run(&format!("{line} TABLES")).fails();
    }
    assert_eq!(tables.read("runs.csv"), before);
}

fn schedules_are_written_and_scored() {
    let tables = Tables::new();
    let evaluated = tables.run("evaluate TABLES --selector sunny --plans plans.json --json").json();
    assert_eq!(tables.run("score TABLES --schedules plans.json --json").json()["score"], evaluated["score"]);

    std::fs::write(tables.path("own.json"), r#"{"<i>30": [["=1+1", 5], "<script>alert(1)</script>"]}"#)
        .unwrap();
    let scored = tables.run("score TABLES --schedules own.json --json").json();
    assert_eq!((&scored["instances"], &scored["score"]), (&1.into(), &25.0.into()));
}

fn each_folder_format_still_opens() {
    for version in ["tables-v1", "tables-v2"] {
        let result = solvefolio()
            .args(["evaluate", "--selector", "single-best", "--json"])
            .arg(fixture(version))
            .json();
        assert_eq!(
            (&result["folds"], &result["sbs"], &result["vbs"]),
            (&2.into(), &30.0.into(), &10.5.into())
        );
    }
}

fn the_demo_needs_no_file() {
    let scratch = Tables::new();
    let evaluate =
        || scratch.run("evaluate demo --selector knn --json").env("SOLVEFOLIO_CACHE", "cache").json();
    let first = evaluate();
    assert!(first["scenario"] == "demo" && first["gap_closed"].as_f64() > Some(0.0), "{first}");
    assert_eq!(evaluate(), first);
}

fn completions_know_the_commands_and_selectors() {
    let script = solvefolio().args(["completions", "bash"]).succeeds();
    assert!(["evaluate", "--feature-costs", "pairwise-regression"].iter().all(|word| script.contains(word)));
}
