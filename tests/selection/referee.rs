//! Our scores against those that the independent referee gives for our exported plans.

use std::path::Path;
use std::process::Command;

use solvefolio::{Config, Dataset, Scoring};
use solvefolio_select::SELECTORS;

use crate::support::{Expect, Need, Trial, shared, solvefolio, test};

const NEEDS: [Need; 2] = [Need::Shared, Need::Python("yaml")];

pub fn tests() -> Vec<Trial> {
    let Ok(folders) = shared().join("aslib").read_dir() else {
        return vec![test("selection::referee", &NEEDS, || panic!("the shared folder has no scenarios"))];
    };
    let trial = |entry: std::fs::DirEntry| {
        test(format!("selection::referee::{}", entry.file_name().display()), &NEEDS, move || {
            every_selector_agrees(&entry.path())
        })
    };
    folders.flatten().map(trial).collect()
}

fn every_selector_agrees(scenario: &Path) {
    let data = Dataset::new(&solvefolio::load(scenario).unwrap().scenario, &Scoring::default()).unwrap();
    for about in SELECTORS.iter().map(|entry| entry.about).filter(|about| about.applies_to(&data)) {
        // Scoring does not depend on the size of a forest, so small ones keep this quick.
        let small = Config { trees: Some(4), ..Config::named(about.name) }.unread().unwrap().is_empty()
            && about.name != "default";
        agrees(scenario, &["--selector", about.name, "--trees", "4"][..if small { 4 } else { 2 }]);
    }
    agrees(scenario, &["--selector", "knn", "--presolve", "--keep", "3"]);
    agrees(scenario, &["--cores", "2", "--trees", "10"]);
}

fn agrees(scenario: &Path, flags: &[&str]) {
    let scratch = tempfile::tempdir().unwrap();
    let plans = scratch.path().join("plans.csv");
    let ours =
        solvefolio().arg("evaluate").arg(scenario).args(flags).args(["--json", "--plans"]).arg(&plans).json();
    let theirs =
        Command::new("python3").arg(shared().join("referee/referee.py")).arg(scenario).arg(&plans).json();
    assert!(theirs["gap_closed"].is_number());
    for (key, expected) in theirs.as_object().unwrap() {
        let (found, expected) = (ours[key].as_f64().unwrap(), expected.as_f64().unwrap());
        assert!(
            (found - expected).abs() <= 1e-9 * expected.abs().max(1e-3),
            "{flags:?}: {key} is {found}, not {expected}"
        );
    }
}
