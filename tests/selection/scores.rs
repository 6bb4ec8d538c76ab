//! Scores on data that is easily scored wrongly.

use itertools::Itertools;
use serde_json::{Value, json};

use super::fixture::Toy;
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        each_repetition_is_played,
        a_shared_setting_reaches_only_the_selectors_that_read_it,
        a_crash_is_worse_than_every_value,
        the_single_best_of_score_comes_from_training,
        copies_of_an_instance_do_not_pass_for_skill,
        huge_values_are_refused,
        no_output_replaces_an_input,
        predict_refuses_features_of_another_extractor,
        half_a_table_gives_bounds_and_no_verdict,
        a_faster_solver_with_few_runs_is_chosen_throughout,
    ]
}

const TABLES: &str = "--performance runs.csv --features features.csv --cutoff 100";

pub fn assert_close(found: &Value, expected: f64) {
    assert!(
        (found.as_f64().unwrap() - expected).abs() <= 1e-9 * expected.abs().max(1e-3),
        "{found}, not {expected}"
    );
}

fn each_repetition_is_played() {
    let toy = Toy::with_case("repetitions");
    let scores = toy.run(&format!("evaluate {TABLES} --selector single-best --json")).json();
    assert_close(&scores["score"], 340.0);
    assert_close(&scores["solved"], 20.0 / 3.0);
    assert!(
        toy.run(&format!("evaluate {TABLES} --selector single-best")).succeeds().contains("340.0    6.67")
    );
}

fn a_shared_setting_reaches_only_the_selectors_that_read_it() {
    let toy = Toy::with_case("compare-settings");
    let scores = |job: &str, setting: &str| {
        let result = toy
            .run(&format!("{job} {TABLES} --selectors default,regression --seeds 1 --json{setting}"))
            .json();
        [0, 1].map(|selector| result["scenarios"][0]["selectors"][selector]["score"].clone())
    };
    let [default, regression] = scores("compare", "");
    for (job, setting) in [("compare", " --pca 1"), ("compare", " --filter 1"), ("report", " --max-depth 1")]
    {
        assert_eq!(scores(job, setting)[0], default, "{setting}");
    }
    assert_ne!(scores("compare", " --pca 1")[1], regression);
    assert!(toy.run(&format!("compare {TABLES} --selectors default --pca 1")).fails().contains("no effect"));
}

fn a_crash_is_worse_than_every_value() {
    let toy = Toy::with_case("quality-crash");
    let scores =
        toy.run("evaluate --performance q.csv --features f.csv --maximize --plans plans.csv --json").json();
    assert_eq!(scores["baselines"][0]["algorithms"], json!([{"algorithm": "good", "share": 1.0}]));
    assert_eq!(toy.read("plans.csv").matches(",run,good,").count(), 40);
}

fn the_single_best_of_score_comes_from_training() {
    let toy = Toy::with_case("test-baseline");
    let score = "score --performance test.csv --cutoff 100 --schedules plans.json";
    let scores = toy.run(&format!("{score} --train train.csv --json")).json();
    assert_eq!([&scores["sbs"], &scores["score"], &scores["gap_closed"]], [47.5, 25.0, 0.75]);
    assert!(toy.run(&format!("{score} --train train.csv")).succeeds().contains("single best: a\n"));
    assert!(toy.run(score).succeeds().contains("chosen on the other folds of the scored scenario"));
    // An algorithm that training lacks can be scheduled, and counts for the virtual best.
    toy.write("train.csv", "instance,old,other\nt1,10,5\n");
    toy.write("names.csv", "training,test\nold,a\n");
    let scores = toy.run(&format!("{score} --train train.csv --aliases names.csv --json")).json();
    assert_eq!([&scores["sbs"], &scores["vbs"], &scores["score"]], [47.5, 17.5, 25.0]);
}

fn copies_of_an_instance_do_not_pass_for_skill() {
    let toy = Toy::with_case("duplicates");
    let evaluate = "evaluate --performance dp.csv --features df.csv --cutoff 100 --losses losses.csv --json";
    assert!(toy.run(evaluate).json()["gap_closed"].as_f64().unwrap() < 0.2);
    let losses = toy.read("losses.csv");
    let folds = losses.lines().skip(1).map(|line| (line.split('_').next(), line.split(',').nth(3)));
    assert_eq!(folds.unique().count(), 100);
}

fn huge_values_are_refused() {
    let toy = Toy::with_case("repetitions");
    toy.write(
        "runs.csv",
        &format!("instance,a,b\n{}", (1..=10).map(|row| format!("p{row},1e308,1.7e308\n")).join("")),
    );
    for goal in ["--minimize", "--maximize", "--cutoff 1.79e308"] {
        let refusal = toy
            .run(&format!("evaluate --performance runs.csv --features features.csv {goal} --json"))
            .fails();
        assert!(refusal.contains("1e100"), "{refusal}");
    }
}

fn no_output_replaces_an_input() {
    let toy = Toy::with_case("repetitions");
    toy.run(&format!("train {TABLES} -o model")).succeeds();
    toy.write("knn.toml", "selector = 'knn'");
    toy.write("test.csv", &toy.read("runs.csv").replace("\np", "\nq"));
    toy.write("tested.csv", &toy.read("features.csv").replace("\np", "\nq"));
    let jobs = [
        ("predict model features.csv --plans".into(), "features.csv"),
        ("predict model features.csv --plans".into(), "model"),
        ("predict model toy --plans".into(), "toy/feature_values.arff"),
        ("train toy -o".into(), "toy/algorithm_runs.arff"),
        ("train toy --config knn.toml -o".into(), "knn.toml"),
        (format!("evaluate {TABLES} --losses"), "./runs.csv"),
        (format!("evaluate {TABLES} --test test.csv --test-features tested.csv --plans"), "tested.csv"),
        ("compare demo toy --latex".into(), "toy/description.txt"),
        (format!("report {TABLES} -o"), "features.csv"),
    ];
    for (job, input) in jobs {
        let before = std::fs::read(toy.path(input)).unwrap();
        assert!(toy.run(&format!("{job} {input}")).fails().contains("is an input"), "{job} {input}");
        assert_eq!(std::fs::read(toy.path(input)).unwrap(), before);
    }
}

fn predict_refuses_features_of_another_extractor() {
    let toy = Toy::new();
    toy.write("new.csv", "instance,extractor,size,depth\nz,counter 2,35,1\n");
    let predict = |extractor: &str| {
        let description = toy.read("toy/description.txt");
        toy.write("toy/description.txt", &format!("{description}{extractor}"));
        toy.run("train toy -o model").succeeds();
        toy.write("toy/description.txt", &description);
        toy.run("predict model new.csv")
    };
    assert!(predict("").fails().contains("come from 'counter 2'"));
    assert!(predict("feature_extractor: counter 1").fails().contains("those of 'counter 1'"));
    assert!(predict("feature_extractor: counter 2").succeeds().contains("main choice right"));
}

fn half_a_table_gives_bounds_and_no_verdict() {
    let toy = Toy::with_case("compare-settings");
    let whole = toy.read("runs.csv");
    let mut long = "instance,algorithm,runtime\n".to_string();
    for (index, line) in whole.lines().skip(1).enumerate() {
        let (instance, low, high) = line.split(',').collect_tuple().unwrap();
        long += &if index % 2 == 0 {
            format!("{instance},low,{low}\n")
        } else {
            format!("{instance},high,{high}\n")
        };
    }
    toy.write("half.csv", &long);
    let evaluate = "evaluate --performance half.csv --features features.csv --cutoff 100";
    let result = toy.run(&format!("{evaluate} --plans plans.json --json")).json();
    assert_eq!([&result["bounds"]["unknown"], &result["verdict"]], [&json!(120), &json!("unknown")]);
    let truth = toy.run(&format!("score {TABLES} --schedules plans.json --json")).json()["score"].as_f64();
    let bounds = &result["bounds"]["score"];
    assert!(bounds[0].as_f64() <= truth && truth <= bounds[1].as_f64(), "{truth:?} is outside {bounds}");
    let score = "score --performance half.csv --features features.csv --cutoff 100 --schedules plans.json";
    for job in [evaluate, &evaluate.replace("evaluate", "compare --selectors default,knn"), score] {
        let text = toy.run(job).succeeds();
        assert!(text.contains("120 have no run") && !text.contains("pays"), "{text}");
    }
}

fn a_faster_solver_with_few_runs_is_chosen_throughout() {
    let toy = Toy::with_case("new-solver");
    for selector in ["default", "single-best", "regression", "pairwise-classification"] {
        toy.run(&format!("train {TABLES} --selector {selector} -o model")).succeeds();
        let choices = toy.run("predict model features.csv").succeeds();
        let chosen = choices.lines().filter(|line| line.ends_with("main choice new"));
        assert_eq!(chosen.count(), 40, "{selector}: {choices}");
    }
}
