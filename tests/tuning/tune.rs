//! `tune`, and the use of what it writes.

use tempfile::TempDir;

use super::{call, folder_with, interrupted_after};
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        the_file_repeats_on_any_threads_and_is_a_config,
        an_interrupt_leaves_a_usable_file,
        families_reach_the_inner_folds
    ]
}

fn the_file_repeats_on_any_threads_and_is_a_config() {
    let folder = TempDir::new().unwrap();
    let [one, two] = [1, 2].map(|threads| {
        let arguments =
            format!("tune demo --selector knn --keep 3 --trials 8 --threads {threads} -o tuned.toml --json");
        (call(&folder, &arguments).json(), std::fs::read_to_string(folder.path().join("tuned.toml")).unwrap())
    });
    assert_eq!(one, two);
    assert_eq!((one.0["trials"].as_u64(), one.0["config"]["keep"].as_u64()), (Some(8), Some(3)));
    assert!(one.1.contains("# What mattered: "), "{}", one.1);
    assert_eq!(call(&folder, "evaluate demo --config tuned.toml --json").json()["selector"], "knn");
}

fn an_interrupt_leaves_a_usable_file() {
    let folder = TempDir::new().unwrap();
    let mut command = call(&folder, "tune demo --time 1000 -o tuned.toml --json");
    assert_eq!(interrupted_after(&mut command, &folder.path().join("tuned.toml"))["interrupted"], true);
    call(&folder, "train demo --config tuned.toml -o model").succeeds();
}

/// Features name the family, and say nothing of a new one. So the nearest neighbour seems perfect if families leak.
fn families_reach_the_inner_folds() {
    let mut tables =
        ["instance,a,b\n", "instance,x\n", "instance,family\n", "instance,fold\n"].map(String::from);
    for row in 0..120 {
        let family = row / 4;
        let [a, b] = if family % 2 == 0 { [1, 50] } else { [50, 1] }.map(|time| f64::from(time + row % 4));
        tables[0] += &format!("i{row},{a},{b}\n");
        tables[1] += &format!("i{row},{}\n", 100 * family + row % 4);
        tables[2] += &format!("i{row},f{family}\n");
        tables[3] += &format!("i{row},{}\n", 1 + family % 5);
    }
    let folder = folder_with(["runs.csv", "features.csv", "groups.csv", "folds.csv"].into_iter().zip(tables));
    let lead = |option: &str| {
        let tables = "--performance runs.csv --features features.csv --cutoff 100";
        let arguments = format!("tune {tables} --selector knn --trials 30 -o tuned.toml --json {option}");
        call(&folder, &arguments).json()["lead"].as_f64().unwrap()
    };
    let leads = ["", "--groups groups.csv", "--folds folds.csv"].map(lead);
    // Pre-solving gains little over a start that leaking flatters, and much over one that fails on new families.
    assert!(leads[0] < 30.0 && leads[1] > 30.0 && leads[2] > 30.0, "{leads:?}");
}
