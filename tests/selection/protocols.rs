//! Test scenarios, seeds, families, baselines and the files of evidence.

use itertools::Itertools;
use serde_json::json;

use super::fixture::Toy;
use super::scores::assert_close;
use crate::support::{Expect, Trial, solvefolio, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        a_test_scenario_scores_as_train_predict_and_score_do,
        seeds_are_the_single_runs_and_the_losses_add_up,
        families_are_held_out_whole_and_scored_each,
        what_keep_and_cores_chose_is_named,
        options_that_would_do_nothing_are_refused,
        short_help_fits_two_screens,
    ]
}

const TABLES: &str = "--performance runs.csv --features features.csv --cutoff 100";

/// The cells of each row of a losses file whose names hold no comma.
fn rows(text: &str) -> Vec<Vec<&str>> {
    text.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

fn a_test_scenario_scores_as_train_predict_and_score_do() {
    let toy = Toy::with_case("compare-settings");
    for table in ["runs", "features"] {
        let text = toy.read(&format!("{table}.csv"));
        let lines = text.lines().collect_vec();
        toy.write(&format!("train-{table}.csv"), &lines[..81].join("\n"));
        toy.write(&format!("test-{table}.csv"), &[&lines[..1], &lines[81..]].concat().join("\n"));
    }
    let training = "--performance train-runs.csv --features train-features.csv --cutoff 100";
    toy.run(&format!("train {training} -o model")).succeeds();
    toy.run("predict model test-features.csv --plans plans.json").succeeds();
    let test = "--performance test-runs.csv --features test-features.csv --cutoff 100";
    let expected =
        toy.run(&format!("score {test} --schedules plans.json --train train-runs.csv --json")).json();
    assert_eq!(expected["instances"], 40);

    toy.write("renamed.csv", &toy.read("test-runs.csv").replace("low", "LOW-2"));
    toy.write("names.csv", "LOW-2;low\n");
    let ways = [
        format!("{training} --test test-runs.csv --test-features test-features.csv"),
        format!("{training} --test renamed.csv --test-features test-features.csv --aliases names.csv"),
        "--performance train-runs.csv --features features.csv --cutoff 100 --test test-runs.csv".into(),
        format!("{TABLES} --test test-runs.csv"),
    ];
    for way in ways {
        let found = toy.run(&format!("evaluate {way} --json")).json();
        for key in ["instances", "sbs", "vbs", "score", "speedup"] {
            assert_eq!(found[key], expected[key], "{key} with {way}");
        }
    }
    toy.run(&format!("report {TABLES} --test test-runs.csv")).succeeds();
    assert!(toy.read("report.html").contains("left out of training"));
}

fn seeds_are_the_single_runs_and_the_losses_add_up() {
    let toy = Toy::with_case("compare-settings");
    let flags = format!("{TABLES} --trees 3 --folds 4 --json");
    let compare =
        format!("compare {flags} --selectors regression,knn --seed 3 --seeds 2 --losses losses.csv");
    let comparison = toy.run(&compare).json();
    let losses = toy.read("losses.csv");
    assert!(losses.starts_with("instance,selector,seed,fold,loss\n"));
    let rows = rows(&losses);
    assert_eq!((rows.len(), rows.iter().map(|row| row[3]).unique().count()), (480, 4));
    let standing = &comparison["scenarios"][0]["selectors"][0];
    let mut total = 0.0;
    for (index, seed) in ["3", "4"].into_iter().enumerate() {
        let own = rows.iter().filter(|row| row[1] == "regression" && row[2] == seed);
        let mean = own.map(|row| row[4].parse::<f64>().unwrap()).sum::<f64>() / 120.0;
        let alone = toy.run(&format!("evaluate {flags} --selector regression --seed {seed}")).json();
        assert_close(&alone["score"], mean);
        assert_close(&standing["by_seed"][index]["score"], mean);
        total += mean;
    }
    assert_close(&standing["score"], total / 2.0);
}

fn families_are_held_out_whole_and_scored_each() {
    let toy = Toy::with_case("compare-settings");
    toy.write(
        "groups.csv",
        &format!("instance,family\n{}", (0..120).map(|row| format!("p{row},f{}\n", row % 6)).join("")),
    );
    let evaluate = format!("evaluate {TABLES} --selector knn --groups groups.csv --seeds 2");
    let result = toy.run(&format!("{evaluate} --losses losses.csv --json")).json();
    let losses = toy.read("losses.csv");
    let families =
        rows(&losses).into_iter().into_group_map_by(|row| row[0][1..].parse::<usize>().unwrap() % 6);
    assert_eq!((families.len(), &result["folds"]), (6, &json!(6)));
    for (family, rows) in families {
        assert_eq!(rows.iter().map(|row| (row[2], row[3])).unique().count(), 2, "one fold for each seed");
        let mean = rows.iter().map(|row| row[4].parse::<f64>().unwrap()).sum::<f64>() / 40.0;
        assert_close(&result["by_family"][family]["score"], mean);
    }
    assert!(toy.run(&evaluate).succeeds().contains("keep 6 families whole"));
    let demo = toy.run("evaluate demo --selector knn --by-family --json").json();
    assert_eq!(demo["by_family"][0]["family"], "colouring");
}

fn what_keep_and_cores_chose_is_named() {
    let toy = Toy::new();
    let text = toy.run("evaluate toy --selector single-best --keep 1").succeeds();
    assert!(text.contains("best in hindsight: left\n") && text.contains("single-best keeps: left"), "{text}");
    let text = toy.run("evaluate toy --cores 2").succeeds();
    assert!(text.contains("static set of 2: left, right, #2\n") && text.contains("cannot pay"), "{text}");
    assert!(toy.run("train toy --keep 1 -o model").succeeds().contains("It keeps 'left'."));
    let text = toy.run("train toy --selector single-best --cores 2 -o model").succeeds();
    assert!(text.contains("runs left beside right, #2"), "{text}");
}

fn options_that_would_do_nothing_are_refused() {
    let toy = Toy::new();
    let refusals = [
        ("--seeds 0", "from 1 to 1000"),
        ("--budget 0%", "a share such as 10%"),
        ("--runs runs.csv", "needs --budget"),
        ("--tune 0", "at least 1"),
        ("--aliases names.csv", "needs --test"),
        ("--test-features toy", "need a table of runs"),
        ("--test toy", "none is left to learn from"),
        ("--test demo", "share no algorithm"),
        ("--test demo --folds 3", "for cross-validation"),
        ("--by-family", "needs --groups"),
    ];
    for (flags, cause) in refusals {
        let message = toy.run(&format!("evaluate toy {flags}")).fails();
        assert!(message.contains(cause), "{flags}: {message}");
    }
}

fn short_help_fits_two_screens() {
    for command in ["evaluate", "compare", "report", "train", "predict", "score"] {
        let lines = solvefolio().args([command, "--help"]).succeeds().lines().count();
        assert!(lines <= 72, "{command} has {lines} lines");
    }
    assert!(solvefolio().args(["train", "--help-all"]).succeeds().contains("--trees"));
}
