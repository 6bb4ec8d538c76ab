//! `tune`, and the use of what it writes.

use tempfile::TempDir;

use super::{call, interrupted_after};
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![the_file_repeats_on_any_threads_and_is_a_config, an_interrupt_leaves_a_usable_file]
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
