//! Whole reports on small scenarios whose answer is known.

use std::path::Path;

use solvefolio_scenario::table::{Goal, Sheet, Tables};
use solvefolio_scenario::{Folds, Scoring};
use solvefolio_select::{Config, quietly};

use super::*;

/// Sixty instances, with the cells that `runs` and `feature` give each.
fn study(goal: Goal, runs: fn(usize) -> &'static str, feature: Option<fn(usize) -> usize>) -> Study {
    let sheet = |header: &str, cells: &dyn Fn(usize) -> String| {
        let rows = (0..60).map(|row| format!("i{row},{}\n", cells(row))).join("");
        Sheet::parse(Path::new("toy.csv"), &format!("instance,{header}\n{rows}")).unwrap()
    };
    let features =
        feature.map(|feature| sheet("noise,size", &|row| format!("{},{}", row * 37 % 11, feature(row))));
    let performance = sheet("fast,steady", &|row| runs(row).into());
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
    let verdict = "Selection pays here: the regression selector takes PAR10 from 30.00 s to 13.67 s.";
    assert_eq!(report.verdicts(), [verdict]);
    assert!(report.html().contains("Most telling: size"));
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
        let report = report(&[study(Goal::Runtime(100.0), runs, Some(|row| row))]);
        assert_eq!(report.verdicts(), ["Selection cannot pay here: no solver beats fast on any instance."]);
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
    assert_eq!(names[0], "critical-difference.svg");
}
