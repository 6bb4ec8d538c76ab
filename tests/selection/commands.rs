//! `evaluate`, `compare`, `train`, `predict`, `check` and `online` on a scenario whose answers are known.

use itertools::Itertools;

use super::fixture::Toy;
use crate::support::{Expect, Need, Trial, shared, solvefolio, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        evaluate_scores_by_par_k,
        compare_ranks_selectors_and_skips_none_in_silence,
        predict_names_the_main_choice_and_matches_features_by_name,
        predict_takes_a_folder_without_runs,
        bad_models_and_flags_are_refused,
        check_lists_every_error_and_evaluate_writes_nothing,
        online_writes_plans_in_stream_order,
        check_finds_the_known_oddities: [Need::Shared],
        algorithm_features_are_inputs: [Need::Shared],
    ]
}

fn evaluate_scores_by_par_k() {
    let toy = Toy::new();
    let scores = toy.run("evaluate toy --selector regression --par 2 --json").json();
    assert_eq!([&scores["score"], &scores["vbs"], &scores["gap_closed"]], [60.0, 60.0, 1.0]);
    let scores = toy.run("evaluate toy --selector single-best --keep 1 --par 2 --json").json();
    assert_eq!(scores["score"], scores["sbs"]);
    assert!(toy.run("evaluate toy").succeeds().contains("gap closed 100.0%"));
}

fn compare_ranks_selectors_and_skips_none_in_silence() {
    let toy = Toy::new();
    let comparison =
        toy.run("compare toy toy --selectors single-best,knn,regression --trees 10 --json").json();
    let means = comparison["mean"].as_array().unwrap();
    assert_eq!(
        means.iter().map(|mean| mean["gap"]["value"].as_f64().unwrap()).collect_vec(),
        [0.0, 1.0, 1.0]
    );
    assert!(toy.run("compare toy --selectors image").fails().contains("none of these selectors applies"));
}

fn predict_names_the_main_choice_and_matches_features_by_name() {
    let toy = Toy::new();
    toy.run("train toy -o model").succeeds();
    toy.write("new.csv", "instance,depth,extra,Size\nz,1,0,35\na,0,0,3\n");
    let predictions = toy.run("predict model new.csv --explain --json --plans plans.csv").json();
    assert_eq!([&predictions[0]["algorithm"], &predictions[1]["algorithm"]], ["right, #2", "left"]);
    assert_eq!(predictions[0]["explanation"]["algorithms"][0]["median"], 60.0);
    assert!(
        toy.read("plans.csv")
            .starts_with("instance,action,name,budget\nz,features,count,\nz,run,\"right, #2\",")
    );
    assert!(
        toy.run("predict model new.csv")
            .succeeds()
            .starts_with("z: main choice right, #2\n  plan: features count, then")
    );
    toy.write("new.csv", "instance,depth\nz,1\n");
    assert!(toy.run("predict model new.csv").fails().contains("missing: 'size'"));
}

fn predict_takes_a_folder_without_runs() {
    let toy = Toy::new();
    toy.run("train toy --selector knn -o model").succeeds();
    std::fs::remove_file(toy.path("toy/algorithm_runs.arff")).unwrap();
    assert_eq!(toy.run("predict model toy --json").json()[39]["algorithm"], "right, #2");
    assert!(toy.run("evaluate toy").fails().contains("no algorithm runs"));
}

fn bad_models_and_flags_are_refused() {
    let toy = Toy::new();
    toy.write("model", "not a model");
    assert!(toy.run("predict model toy").fails().contains("model: not a Solvefolio model"));
    assert!(toy.run("train toy -o model --selector knn --trees 5").fails().contains("--trees has no effect"));
    assert!(toy.run("train toy -o model --keep 0").fails().contains("keep must be"));
    assert!(toy.run("train toy -o model --steps cont").fails().contains("did you mean 'count'?"));
    toy.write("c.toml", "neighbours = 3");
    assert!(toy.run("train toy -o model --config c.toml").fails().contains("does not read 'neighbours'"));
    assert_eq!(toy.read("model"), "not a model");
}

fn check_lists_every_error_and_evaluate_writes_nothing() {
    let toy = Toy::new();
    assert_eq!(toy.run("check toy --json").json()["valid"], true);
    toy.write(
        "toy/algorithm_runs.arff",
        &toy.read("toy/algorithm_runs.arff").replace("i3,1,left,60", "i3,1,left,fast"),
    );
    toy.write("toy/feature_values.arff", &toy.read("toy/feature_values.arff").replace("i0,1,0,0", "i0,1,0"));
    let listing = toy.run("check toy").exits_with(1);
    assert!(
        listing.contains("algorithm_runs.arff:14: 'runtime'")
            && listing.contains("feature_values.arff:7: 3 values")
    );
    assert!(toy.run("evaluate toy --plans plans.csv").fails().contains("algorithm_runs.arff:14"));
    assert!(!toy.path("plans.csv").exists());
}

fn online_writes_plans_in_stream_order() {
    let toy = Toy::new();
    let outcome = toy.run("online toy --in-order --json --plans plans.csv --plot regret.svg").json();
    let figure = |key: &str| outcome[key].as_f64().unwrap();
    assert!((figure("regret") - 40.0 * (figure("score") - figure("sbs"))).abs() < 1e-6);
    assert_eq!(outcome["second_half"]["instances"], 20);
    let plans = toy.read("plans.csv");
    let order = plans.lines().skip(1).map(|line| line.split(',').next().unwrap()).dedup();
    assert!(order.eq((0..40).map(|index| format!("i{index}"))));
    assert!(toy.read("regret.svg").contains("virtual best"));
    toy.run("train toy -o model").succeeds();
    // A model of the stream's own instances would know their runs.
    assert_eq!(toy.run("online toy --in-order --model model --json").json()["score"], outcome["score"]);
    for file in ["toy/algorithm_runs.arff", "toy/feature_values.arff"] {
        toy.write(file, &toy.read(file).replace("\ni", "\nother"));
    }
    assert!(toy.run("online toy --model model --json").json()["score"].as_f64().unwrap() < figure("score"));
}

fn check_finds_the_known_oddities() {
    let check = |name| solvefolio().arg("check").arg(shared().join("aslib").join(name)).succeeds();
    assert!(check("QBF-2016").contains("no run is solved after"));
    assert!(check("SAT18-EXP").contains("look like feature times"));
    let clean = check("SAT12-HAND");
    assert!(!clean.contains("no run is solved after") && !clean.contains("look like feature times"));
}

fn algorithm_features_are_inputs() {
    let evaluate = |name| {
        let mut command = solvefolio();
        command.arg("evaluate").arg(shared().join("aslib").join(name));
        command.args(["--selector", "regression", "--algorithm-features", "--trees", "10", "--json"]);
        command
    };
    assert!(evaluate("SAT11-HAND-ALGO").json()["gap_closed"].as_f64().unwrap() > 0.3);
    assert!(evaluate("SAT11-HAND").fails().contains("needs algorithm features"));
}
