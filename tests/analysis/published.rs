//! Tables as they are published, and folders as other tools need them.

use std::process::Command;

use serde_json::Value;

use super::{Tables, fixture};
use crate::support::{Expect, Need, Trial, solvefolio, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        each_table_gives_its_worked_result,
        doubtful_input_is_refused_with_its_cause,
        check_names_roles_and_what_is_suspect,
        markers_are_numbers_outside_satzillas_features,
        runs_and_features_come_from_several_places,
        algorithms_and_instances_can_be_left_out,
        compressed_tables_are_read: [Need::Program("gzip"), Need::Program("xz")],
        what_is_written_keeps_the_rules_of_aslib,
        what_is_written_opens_in_asf: [Need::Python("asf"), Need::Python("arff"), Need::Python("yaml")],
    ]
}

/// The binary among the worked cases.
fn among_cases(line: &str) -> Command {
    let mut command = solvefolio();
    command.current_dir(fixture("cases")).args(line.split(' '));
    command
}

fn each_table_gives_its_worked_result() {
    // The flags after `--performance`, then the algorithms, the single best and the virtual best.
    let cases = [
        ("vbs-column/runs.csv --cutoff 100", 2, 2026.0 / 6.0, 50.0 / 6.0),
        (
            "combined-metadata/metadata.csv --features ./combined-metadata/metadata.csv --minimize",
            2,
            92.0 / 6.0,
            86.0 / 6.0,
        ),
        ("wrong-answer-counted/runs.csv --cutoff 100", 2, 25.0, 9.0),
        ("rejected-proof-counted/runs.csv --cutoff 100", 2, 25.0, 9.0),
        (
            "hash-and-benchmark/runs.csv --features hash-and-benchmark/features.csv --cutoff 100",
            2,
            20.0,
            12.0,
        ),
        (
            "hash-and-benchmark/runs-distinct-names.csv --features hash-and-benchmark/features.csv --cutoff 100",
            2,
            20.0,
            12.0,
        ),
        ("competition-status-words/runs.csv --cutoff 100", 2, 20.0, 12.0),
        ("benchexec-table/results.table.csv --cutoff 100", 2, 20.0, 12.0),
        (
            "sparkle-tables/performance_data.csv --features sparkle-tables/feature_data.csv --cutoff 100",
            2,
            20.0,
            12.0,
        ),
        ("book.xlsx#runs --features book.xlsx#features --cutoff 100", 2, 20.0, 12.0),
    ];
    let evaluate =
        |source: &str| among_cases(&format!("evaluate --selector single-best --json {source}")).json();
    let is_near = |value: &Value, wanted: f64, within: f64| (value.as_f64().unwrap() - wanted).abs() < within;
    for (flags, algorithms, sbs, vbs) in cases {
        let result = evaluate(&format!("--performance {flags}"));
        let is_right = is_near(&result["sbs"], sbs, 1e-9) && is_near(&result["vbs"], vbs, 1e-9);
        assert!(is_right && result["algorithms"] == algorithms, "{flags}: {result}");
    }
    for table in ["index-column/ix.csv", "status-column/outcome.csv"] {
        let result = evaluate(&format!("--performance {table} --cutoff 100"));
        assert!(result["algorithms"] == 2 && is_near(&result["vbs"], 60.56, 0.005), "{table}: {result}");
    }
    let old = evaluate("aslib-v1-description/scenario");
    assert!(old["sbs"] == 35.0 && old["vbs"] == 12.0, "{old}");
}

fn doubtful_input_is_refused_with_its_cause() {
    for (flags, cause) in [
        ("minus-512/p.csv --cutoff 100 --features units/units.csv", "units.csv:2: '5 kB' in column 'size'"),
        ("minus-512/p.csv --cutoff 300", "end at 100, and none of theirs later"),
        (
            "groups-case/wide.csv --cutoff 100 --groups groups-case/groups.csv",
            "'alpha' and 'ALPHA' look alike",
        ),
        ("book.xlsx --cutoff 100", "it has the sheets 'runs', 'features'; name one"),
        ("minus-512/p.csv --cutoff 100 --column ignore=c", "no table has a column 'c'"),
        ("minus-512/p.csv --cutoff 100 --column ignor=a", "did you mean 'ignore'?"),
    ] {
        let message = among_cases(&format!("evaluate --performance {flags}")).fails();
        assert!(message.contains(cause), "{flags}: {message}");
    }
}

fn check_names_roles_and_what_is_suspect() {
    for (folder, code, finding) in [
        ("unknown-run-status", 1, "algorithm_runs.arff:15: 'runstatus' must be a status"),
        ("unknown-status", 1, "feature_runstatus.arff:9: 'size' must be a status"),
        ("ok-without-value", 0, "algorithm_runs.arff:10: 1 of 8 runs are 'ok' but have no value"),
    ] {
        let report = among_cases(&format!("check check-misses/{folder}")).exits_with(code);
        assert!(report.contains(finding), "{report}");
    }
    let report = among_cases("check --performance vbs-column/runs.csv --cutoff 100 --json").json();
    let roles: Vec<_> =
        report["tables"][0]["columns"].as_array().unwrap().iter().map(|c| &c["role"]).collect();
    assert_eq!(roles, ["instance", "algorithm", "algorithm", "ignore"]);

    let tables = Tables::new();
    let time = |row: usize| 1.0 + (row % 30) as f64 / 7.0;
    tables.write("runs.csv", "instance,a,b", |row| format!("{},100", time(row)));
    tables.write("features.csv", "instance,probe,noise", |row| {
        format!("{},{}", time(row), (row % 30 * 7919) % 1009)
    });
    let report = tables.run("check TABLES").succeeds();
    assert!(report.contains("'probe' equals the result of 'a'"), "{report}");
    assert!(report.contains("30 sets of instances look like copies"), "{report}");
}

fn markers_are_numbers_outside_satzillas_features() {
    let line = "evaluate --performance minus-512/p.csv --features minus-512/m.csv --cutoff 100 --selector regression";
    assert_eq!(among_cases(line).arg("--json").json()["gap_closed"], 1.0);
}

fn runs_and_features_come_from_several_places() {
    let tables = Tables::new();
    let score = |source: &str| {
        let result =
            tables.run(&format!("evaluate --selector regression --cutoff 100 --json {source}")).json();
        ["algorithms", "sbs", "score", "vbs"].map(|key| result[key].as_f64().unwrap())
    };
    let times = |row| if row < 20 { ["1", "50"] } else { ["100", "20"] };
    tables.write("runs.csv", "instance,a,b", |row| times(row).join(","));
    std::fs::create_dir(tables.path("each")).unwrap();
    tables.write("each/a.csv", "instance,time", |row| times(row)[0].into());
    tables.write("each/b.csv", "instance,time", |row| times(row)[1].into());
    tables.run("convert TABLES -o aslib").succeeds();
    for source in [
        "--performance each/a.csv --performance each/b.csv --features features.csv",
        "--performance each --features aslib",
        "--performance aslib/algorithm_runs.arff --features aslib/feature_values.arff",
    ] {
        assert_eq!(score(source), [2.0, 30.0, 820.0 / 60.0, 820.0 / 60.0], "{source}");
    }
    for output in ["each/a.csv", "aslib/feature_values.arff"] {
        let line = format!("train --performance each --features aslib --cutoff 100 -o {output}");
        assert!(tables.run(&line).fails().contains("is an input"), "{output}");
    }
}

fn algorithms_and_instances_can_be_left_out() {
    let tables = Tables::new();
    tables.write("runs.csv", "instance,a,b,c", |row| ["1,50,7", "100,20,", "100,100,9"][row / 20].into());
    tables.run("convert TABLES -o aslib").succeeds();
    tables.run("convert aslib -o folder").succeeds();
    for source in ["TABLES", "aslib", "folder"] {
        let line = |flags: &str| format!("evaluate {source} --selector single-best --json {flags}");
        let facts = |flags: &str| {
            let result = tables.run(&line(flags)).json();
            ["instances", "algorithms", "vbs"].map(|key| result[key].as_f64().unwrap())
        };
        assert_eq!(facts("--algorithms a,b"), [60.0, 2.0, 1021.0 / 3.0]);
        assert_eq!(facts("--exclude c --solvable-only"), [40.0, 2.0, 10.5]);
        assert_eq!(facts("--algorithms c --missing unsolved"), [60.0, 1.0, 1016.0 / 3.0]);
        assert!(tables.run(&line("--missing unknown")).json()["bounds"].is_object(), "{source}");
        assert!(tables.run(&line("--exclude d")).fails().contains("unknown algorithm 'd'"));
    }
}

fn compressed_tables_are_read() {
    let tables = Tables::new();
    let evaluate = |file: &str| {
        tables
            .run(&format!("evaluate --performance {file} --cutoff 100 --selector single-best --json"))
            .json()
    };
    for (program, packed) in [("gzip", "runs.csv.gz"), ("xz", "runs.csv.xz")] {
        Command::new(program).arg("-k").arg(tables.path("runs.csv")).succeeds();
        assert_eq!(evaluate(packed), evaluate("runs.csv"));
    }
}

/// Writes the folders `timed` and `scored` from tables with words for failures, a nominal feature and no folds.
fn converted() -> Tables {
    let tables = Tables::new();
    tables.write("runs.csv", "instance,a,b c", |row| ["0.5,timeout", "crash,7"][row % 2].into());
    tables.write("features.csv", "instance,size,kind", |row| format!("{row},{}", ["red", "blue"][row % 2]));
    tables.run("convert TABLES -o timed").succeeds();
    tables.run("convert --performance runs.csv --features features.csv --maximize -o scored").succeeds();
    tables
}

fn what_is_written_keeps_the_rules_of_aslib() {
    let tables = converted();
    for (folder, flag) in [("timed", "--cutoff=100"), ("scored", "--maximize")] {
        let runs = tables.read(&format!("{folder}/algorithm_runs.arff"));
        let (head, rows) = runs.split_once("@DATA\n").unwrap();
        assert!(head.trim_end().ends_with("runstatus {ok, timeout, memout, not_applicable, crash, other}"));
        assert!(rows.lines().count() == 120 && !rows.contains('?'), "{rows}");
        assert_eq!(
            tables.read(&format!("{folder}/cv.arff")).split_once("@DATA\n").unwrap().1.lines().count(),
            60
        );
        let score = |source: &str| {
            let result = tables.run(&format!("evaluate {source} --selector knn --json")).json();
            ["sbs", "score", "vbs"].map(|key| result[key].as_f64().unwrap())
        };
        assert_eq!(score(folder), score(&format!("--performance runs.csv --features features.csv {flag}")));
    }
}

fn what_is_written_opens_in_asf() {
    const SCRIPT: &str = "
import sys
from asf.scenario import read_aslib_scenario
for folder in sys.argv[1:]:
    features, runs, _, folds, _, maximize, cutoff = read_aslib_scenario(folder)
    print(runs.shape, int(runs.isna().sum().sum()), features['kind'].sum(), folds['fold'].nunique(), maximize, cutoff + 0)
";
    let tables = converted();
    let folders = ["timed", "scored"].map(|folder| tables.path(folder));
    let printed = Command::new("python3").args(["-c", SCRIPT]).args(folders).succeeds();
    assert_eq!(printed, "(60, 2) 0 30.0 10 False 100.0\n(60, 2) 0 30.0 10 True 0.0\n");
}
