//! Whole reports on small scenarios whose answer is known.

use std::path::Path;

use solvefolio_scenario::table::{Goal, Sheet, Tables};
use solvefolio_scenario::{Folds, Measure, RunRecord, Scenario, Scoring, Status};
use solvefolio_select::{Config, quietly};

use super::*;

fn sheet(file: &str, header: &str, cells: impl Fn(usize) -> String) -> Sheet {
    let rows = (0..60).map(|row| format!("i{row},{}\n", cells(row))).join("");
    Sheet::parse(Path::new(file), &format!("instance,{header}\n{rows}")).unwrap()
}

/// Sixty instances, with the cells that `runs` and `feature` give each.
fn study(goal: Goal, runs: fn(usize) -> &'static str, feature: Option<fn(usize) -> usize>) -> Study {
    let features = feature.map(|feature| {
        sheet("features.csv", "noise,size", |row| format!("{},{}", row * 37 % 11, feature(row)))
    });
    let performance = sheet("toy.csv", "fast,steady", |row| runs(row).into());
    let tables = Tables { performance, goal, measure: None, features, feature_costs: None };
    let mut study = Study::new(&tables.join().unwrap().scenario, &Scoring::default()).unwrap();
    if feature.is_some() {
        let folds = Folds::of(study.data(), 1, 1).unwrap();
        study.evaluate("regression", &Config::named("regression"), &folds, 1, &quietly).unwrap();
    }
    study
}

fn complementary(row: usize) -> &'static str {
    if row < 20 { "1,50" } else { "100,20" }
}

fn report(studies: &[Study]) -> Report {
    let report = Report::new(studies, 1).unwrap();
    let mut plots = report.files().into_iter().filter(|(name, _)| name.ends_with(".svg"));
    assert_eq!(plots.find(|(_, svg)| svg.contains("NaN") || svg.contains("inf")), None);
    report
}

#[test]
fn a_telling_feature_makes_selection_pay() {
    let report = report(&[study(Goal::Runtime(100.0), complementary, Some(|row| row / 20))]);
    assert!(report.verdicts()[0].starts_with("Selection pays here"));
    let page = report.html();
    assert!(page.contains("<strong>13.67 s</strong> PAR10 over all instances; the single best has 30.00 s"));
    assert!(page.contains("Most telling: size"));
}

#[test]
fn a_useless_feature_is_not_said_to_pay() {
    let runs = |row| if row / 11 % 2 == 0 { "1,50" } else { "50,1" };
    let report = report(&[study(Goal::Runtime(100.0), runs, Some(|_| 7))]);
    assert!(!report.verdicts()[0].starts_with("Selection pays"), "{:?}", report.verdicts());
    assert!(!report.html().contains("Most telling"));
}

#[test]
fn runs_alone_give_the_bound_and_the_solver_analysis() {
    let report = report(&[study(Goal::Maximize, complementary, None)]);
    assert_eq!(
        report.verdicts(),
        ["Selection could at best take performance from 67.00, with fast alone, to 83.33."]
    );
    let names = report.files().into_iter().map(|(name, _)| name).collect_vec();
    assert!(names.contains(&"shapley.svg".into()) && !names.contains(&"importance.svg".into()));
}

#[test]
fn a_dominant_solver_leaves_nothing_to_gain() {
    for runs in [|_| "1,2", |_| "100,100", |_| "0,0"] {
        for feature in [None, Some(std::convert::identity as fn(usize) -> usize)] {
            let verdict = &report(&[study(Goal::Runtime(100.0), runs, feature)]).verdicts()[0];
            assert!(
                verdict.starts_with("Selection cannot pay here") && verdict.contains("fast"),
                "{verdict}"
            );
        }
    }
}

#[test]
fn several_scenarios_are_ranked_together() {
    let studies =
        [Goal::Runtime(100.0), Goal::Minimize].map(|goal| study(goal, complementary, Some(|row| row / 20)));
    let report = report(&studies);
    assert_eq!(
        report.verdicts()[0],
        "With the regression selector, selection clearly pays on 2 of 2 scenarios."
    );
    let names = report.files().into_iter().map(|(name, _)| name).collect_vec();
    assert!(names.iter().all_unique() && names.contains(&"2-toy-cactus.svg".into()));
    assert!(names.contains(&"critical-difference.svg".into()));
}

fn file(report: &Report, name: &str) -> String {
    report.files().into_iter().find(|file| file.0 == name).expect(name).1
}

#[test]
fn the_overview_keeps_a_selector_that_one_scenario_lacks() {
    let mut studies = [0, 1].map(|_| study(Goal::Runtime(100.0), complementary, Some(|row| row / 20)));
    let folds = Folds::of(studies[1].data(), 1, 1).unwrap();
    studies[1].evaluate("own", &Config::named("single-best"), &folds, 1, &quietly).unwrap();
    let report = report(&studies);
    let rows = "| toy | 100% | – |\n| toy | 100% | 0% |\n| Mean | 100% | – |\n";
    assert!(file(&report, "scenarios.md").ends_with(rows));
    assert!(report.html().contains("Means and ranks leave out own"));
    let latex = comparison_latex(report.comparison());
    assert!(latex.contains("toy & 30.00 & 30.00 & \\textbf{13.67} & 30.00 & 13.67 \\\\"), "{latex}");
}

#[test]
fn selectors_on_other_folds_are_not_compared() {
    let mut study = study(Goal::Runtime(100.0), complementary, Some(|row| row));
    let other = Folds::of(study.data(), 1, 2).unwrap();
    assert!(study.evaluate("knn", &Config::named("knn"), &other, 1, &quietly).is_err());
}

/// Three instances. `a` is repeated on the first, capped on the second and not run on the third.
fn messy() -> Study {
    let runs = [
        (0, 0, 1, 10.0, Status::Ok),
        (0, 0, 2, 3.0, Status::Memout),
        (0, 1, 1, 60.0, Status::Ok),
        (1, 0, 1, 40.0, Status::Capped),
        (1, 1, 1, 30.0, Status::Ok),
        (2, 1, 1, 90.0, Status::Ok),
    ];
    let runs = runs.map(|(instance, algorithm, repetition, value, status)| RunRecord {
        instance,
        algorithm,
        repetition,
        values: [value].into(),
        status,
    });
    let scenario = Scenario {
        instances: ["x", "y", "z"].map(String::from).into(),
        algorithms: ["a", "b"].map(String::from).into(),
        measures: vec![Measure { name: "time".into(), runtime: true, maximize: false }],
        cutoff: Some(100.0),
        runs: runs.into(),
        ..Scenario::default()
    };
    Study::new(&scenario, &Scoring::default()).unwrap()
}

#[test]
fn no_figure_rests_on_a_run_that_was_not_made() {
    let report = report(&[messy()]);
    // At best `a` scores (505 + 40 + 0) / 3, and at worst (505 + 1000 + 1000) / 3. `b` may lose the third instance.
    let rows = "| b | 60.0 | 60.0 | 60.0 | 3 | 3 | 0 | 0 | 2 |\n| a | 181.7 | 835.0 | 505.0 | 1 | 0.5 | 1 | 1 | 0 |\n";
    let solvers = file(&report, "solvers.md").replace(".00 ", ".0 ");
    assert!(solvers.ends_with(rows), "{solvers}");
    assert!(
        report.verdicts()[0]
            .ends_with("the best solver scores 60.00 s, and the virtual best 30.00 to 60.00 s.")
    );
    assert!(report.files().iter().all(|(name, _)| name != "shapley.svg" && name != "correlation.svg"));
    let page = report.html();
    assert!(page.contains("missing for 1 of 6 pairs") && page.contains("1 run was capped"));
    assert!(
        ["solved in 50%", "out of memory", "capped at 40.0", "not run"]
            .iter()
            .all(|words| page.contains(words))
    );
}
