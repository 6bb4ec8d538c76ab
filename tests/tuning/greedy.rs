//! `configure knapsack` and `configure mwis`.

use itertools::Itertools;
use tempfile::TempDir;

use super::{call, folder_with};
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        the_best_exponent_lies_between_two_breakpoints,
        graphs_are_read_in_both_formats,
        online_learners_keep_within_their_bounds,
        a_private_choice_is_random_and_reveals_nothing_else,
        bad_files_and_options_are_named,
    ]
}

/// The first is worth 7 and not 6 from log2(1.5) = 0.585 on, and the second 9 and not 5 up to log2(1.8) = 0.848.
fn knapsacks(copies: usize) -> TempDir {
    let texts = ["3 4\n6 4\n4 2\n3 2\n", "2 4\n9 4\n5 2\n"];
    folder_with((0..2 * copies).map(|index| (format!("k/{index}.txt"), texts[index % 2])))
}

fn the_best_exponent_lies_between_two_breakpoints() {
    let best = call(&knapsacks(1), "configure knapsack k --json").json();
    assert_eq!((best["rho"].as_f64(), best["value"].as_f64()), (Some(0.7), Some(8.0)));
    for (end, ratio) in [1.5f64, 1.8].into_iter().enumerate() {
        assert!((best["interval"][end].as_f64().unwrap() - ratio.log2()).abs() < 1e-9);
    }
    assert_eq!(best["values_at_ends"], serde_json::json!([7.5, 6.0]));
    assert_eq!(best["bound"]["max_breakpoints"], 3);
}

fn graphs_are_read_in_both_formats() {
    let folder = folder_with([
        ("star.col", "p edge 4 3\nn 1 8\nn 2 3\nn 3 3\nn 4 3\ne 1 2\ne 1 3\ne 1 4\n"),
        ("star.graph", "4 3 10\n8 2 3 4\n3 1\n3 1\n3 1\n"),
    ]);
    let best = call(&folder, "configure mwis star.col star.graph --range -1 2 --json").json();
    assert_eq!((best["value"].as_f64(), best["pieces"].as_u64()), (Some(9.0), Some(2)));
}

fn online_learners_keep_within_their_bounds() {
    let folder = knapsacks(200);
    for learner in ["forecaster", "net"] {
        let regret = &call(&folder, "configure knapsack k --json --online").arg(learner).json()["regret"];
        let expected = regret["expected"].as_f64().unwrap();
        // Choosing uniformly at random would have a regret of 239.
        assert!(expected > 0.0 && expected < regret["bound"].as_f64().unwrap().min(120.0), "{expected}");
        assert_eq!(regret["choices"].as_array().unwrap().len(), 400);
    }
}

fn a_private_choice_is_random_and_reveals_nothing_else() {
    let folder = knapsacks(200);
    let draws = |options: &str| {
        [0; 3].map(|_| call(&folder, &format!("configure knapsack k --json {options}")).json())
    };
    let private = draws("--private 2");
    assert!(!private.iter().all_equal() && draws("--private 2 --seeded").iter().all_equal());
    assert!(private.iter().all(|draw| (0.584..0.849).contains(&draw["rho"].as_f64().unwrap())));
    let keys = private[0].as_object().unwrap().keys().collect_vec();
    assert_eq!(keys, ["instances", "rho", "epsilon", "seeded", "max_value", "utility"]);
}

fn bad_files_and_options_are_named() {
    let folder = folder_with([("a.txt", "2 4\n9 4\n5 two\n"), ("b.txt", "1 4\n9 4\n")]);
    for (arguments, expected) in [
        ("a.txt", "a.txt:3: 'two' is not a number"),
        ("b.txt --range 1 0", "the lower first"),
        ("b.txt --confidence 95", "between 0 and 1"),
        ("b.txt --private 0", "epsilon must be positive"),
    ] {
        let message = call(&folder, &format!("configure knapsack {arguments}")).fails();
        assert!(message.contains(expected), "{message}");
    }
}
