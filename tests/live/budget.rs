//! `collect --budget`.

use itertools::Itertools;
use serde_json::Value;
use solvefolio_scenario::Status;

use super::fixture::Folder;
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        a_budget_is_kept_and_goes_on,
        an_ample_budget_completes_the_table,
        a_budget_is_refused_where_it_cannot_work
    ]
}

const CUTOFF: f64 = 0.2;
const OPTIONS: &str = "--clock cpu --cutoff 0.2 --threads 2";

/// Each solver solves the instances of its own kind at once, and spins on the others.
fn two_kinds(folder: &Folder, instances: usize, solvers: &[&str]) {
    for number in 0..instances {
        folder.write(&format!("in/{number}"), &format!("kind {}\nnumber {number}\n", number % 2));
    }
    let script = "read _ kind < \"$1\"; while [ k$kind != $0 ]; do :; done";
    let scripts = solvers.iter().map(|&name| (name, script)).collect_vec();
    folder.portfolio("domain = 'generic'\nfeatures.command = ['cat']", &scripts);
}

/// The CPU seconds of all entries in the journal.
fn journalled_seconds(folder: &Folder) -> f64 {
    let seconds = |entry: &Value| match &entry["result"]["run"] {
        Value::Null => entry["result"]["features"][0]["seconds"].as_f64().unwrap(),
        run => run["cpu"].as_f64().unwrap(),
    };
    folder.entries().iter().map(seconds).sum()
}

fn a_budget_is_kept_and_goes_on() {
    let folder = Folder::new();
    let collect = |budget: f64| {
        let result = folder.collect(&format!("{OPTIONS} --budget {budget}")).json();
        let spent = result["budget"]["spent"].as_f64().unwrap();
        assert!((spent - journalled_seconds(&folder)).abs() < 1e-9);
        // A run may overshoot its limit on a busy machine.
        assert!(spent <= budget + 0.5, "{result}");
        result
    };
    two_kinds(&folder, 40, &["k0", "k1"]);
    let first = collect(4.0);
    let scenario = folder.scenario();
    let capped = scenario.runs.iter().filter(|run| run.status == Status::Capped).collect_vec();
    assert!(!capped.is_empty() && capped.iter().all(|run| run.values[0] < CUTOFF));

    // The single best's loss follows from the kinds of the instances that were tested.
    let estimate = &first["budget"]["estimate"];
    let tested = estimate["instances"].as_array().unwrap_or_else(|| panic!("{first}"));
    let kinds =
        tested.iter().map(|name| format!("k{}", name.as_str().unwrap().parse::<usize>().unwrap() % 2));
    let timeouts = kinds.filter(|kind| estimate["single_best"] != *kind).count();
    let [sbs, score, gain] = [&estimate["sbs"], &estimate["score"], &estimate["gain"]["value"]]
        .map(|value| value.as_f64().unwrap());
    assert!((sbs - 10.0 * CUTOFF * timeouts as f64 / tested.len() as f64).abs() < 0.05, "{first}");
    assert!(score < CUTOFF && (gain - (sbs - score)).abs() < 1e-9, "{first}");

    let again = collect(4.0);
    assert_eq!((&again["new_runs"], &again["budget"]), (&0.into(), &first["budget"]));

    let kept = folder.entries();
    two_kinds(&folder, 40, &["k0", "k1", "new"]);
    collect(6.0);
    let entries = folder.entries();
    assert!(!folder.statuses("new").is_empty() && kept.iter().all(|entry| entries.contains(entry)));
    folder.call("train out -o m").succeeds();
}

fn an_ample_budget_completes_the_table() {
    let folder = Folder::new();
    two_kinds(&folder, 6, &["k0", "k1"]);
    let result = folder.collect(&format!("{OPTIONS} --budget 1h")).json();
    assert_eq!(result["budget"]["more_would_pay"], false);
    assert_eq!(folder.statuses("k0"), [Status::Ok, Status::Timeout].repeat(3));
    assert_eq!(folder.collect(OPTIONS).json()["new_runs"], 0);
}

fn a_budget_is_refused_where_it_cannot_work() {
    let folder = Folder::new();
    two_kinds(&folder, 4, &["k0"]);
    assert!(folder.collect("--budget 1h --repetitions 2").fails().contains("--repetitions"));
    assert!(folder.collect("--budget 0.000001").fails().contains("features took"));
    folder.portfolio("domain = 'generic'\nsuccess.quality = '(\\d+)'", &[("a", "echo 1")]);
    assert!(folder.collect("--budget 1h").fails().contains("needs runtimes"));
}
