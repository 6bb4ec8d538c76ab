//! Feature steps against the naive reference, enumeration and worked examples.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use rand::SeedableRng;
use solvefolio_scenario::Status;

use super::*;
use crate::testing::{is_satisfiable, three_sat, untidy_formula};
use crate::{Answer, Formula, Random};

fn extractor(formula: &Formula) -> Extractor {
    Extractor::with_formula("f.cnf".as_ref(), formula.clone().into())
}

fn formula_schema() -> FeatureSchema {
    let steps = STEPS.iter().filter(|step| step.needs_formula());
    feature_schema(&Vec::from_iter(steps.map(|step| step.name))).unwrap()
}

fn values(formula: &Formula, steps: &[&str]) -> BTreeMap<String, f64> {
    let schema = feature_schema(steps).unwrap();
    let (record, _) = extractor(formula).record(&schema, 0, None).unwrap();
    schema.features.into_iter().map(|feature| feature.name).zip(record.values).collect()
}

#[test]
fn counting_features_equal_the_naive_reference() {
    let random = &mut Random::seed_from_u64(1);
    let mut compared = 0;
    for round in 0..600 {
        let formula = untidy_formula(random, 3 + round % 40, 33);
        let found = values(&formula, &["diameter"]);
        let Some(expected) = reference::counting_features(&formula) else {
            assert_eq!(found["nclauses"], 0.0);
            continue;
        };
        for (name, value) in found {
            assert!(
                (value - expected[&name]).abs() < 1e-9,
                "{name}: {value}, not {}: {formula:?}",
                expected[&name]
            );
        }
        compared += 1;
    }
    assert!(compared > 400, "{compared}");
}

#[test]
fn sampled_means_are_close_to_the_exact_ones() {
    // Dense enough that both the clauses and their neighbours are sampled.
    let formula = three_sat(&mut Random::seed_from_u64(2), 40, 1300);
    let formula: Formula =
        formula.clauses().filter(|c| c[0] != c[1] || c[1] != c[2]).map(Vec::from).collect();
    let (found, expected) = (values(&formula, &["base"]), reference::counting_features(&formula).unwrap());
    for name in ["CG-mean", "cluster-coeff-mean"] {
        assert_ne!(found[name], expected[name]);
        assert!(
            (found[name] / expected[name] - 1.0).abs() < 0.08,
            "{name}: {} {}",
            found[name],
            expected[name]
        );
    }
}

#[test]
fn every_probe_that_answers_is_right() {
    let (random, schema) = (&mut Random::seed_from_u64(3), formula_schema());
    let mut answering = BTreeSet::new();
    for _ in 0..150 {
        let formula = untidy_formula(random, 9, 60);
        let expected = if is_satisfiable(&formula) { 10 } else { 20 };
        let mut extractor = extractor(&formula);
        let undecided = extractor.compute(&schema, 0, None).unwrap().status == Status::Ok;
        for step in 0..schema.steps.len() {
            let Computed { values, status, answer, .. } = extractor.compute(&schema, step, None).unwrap();
            assert_eq!(status == Status::Presolved, answer != Answer::Unknown);
            assert!([0, expected].contains(&answer.exit_code()), "{formula:?}");
            assert!(values.iter().all(|value| value.is_finite()) || (!undecided && step > 0));
            if undecided && status == Status::Presolved {
                answering.insert(schema.steps[step].name.as_str());
            }
        }
    }
    assert_eq!(
        answering,
        BTreeSet::from(["counting", "gsat", "learning", "lp", "propagation", "saps", "search-space", "xor"])
    );
}

#[test]
fn values_depend_on_neither_variable_numbers_nor_earlier_steps() {
    let schema = formula_schema();
    let formula = three_sat(&mut Random::seed_from_u64(4), 300, 1300);
    let renamed: Formula =
        formula.clauses().map(|clause| clause.iter().map(|l| l.signum() * 301 - l)).collect();
    let (record, _) = extractor(&formula).record(&schema, 0, None).unwrap();
    for (index, step) in schema.steps.iter().enumerate() {
        let expected: Vec<_> = step.provides.iter().map(|&feature| record.values[feature]).collect();
        assert_eq!(
            extractor(&renamed).compute(&schema, index, None).unwrap().values,
            expected,
            "{}",
            step.name
        );
    }
}

#[test]
fn probes_on_a_cycle_of_equivalences() {
    // One decision fixes all ten variables, and the farthest is five edges away.
    let cycle: Formula = (1..=10).flat_map(|v| [[v, -(v % 10 + 1)], [-v, v % 10 + 1]]).collect();
    let found = values(&cycle, &["diameter", "propagation", "search-space"]);
    assert_eq!((found["DIAMETER-min"], found["DIAMETER-max"]), (5.0, 5.0));
    assert_eq!(found["vars-reduced-depth-1"], 0.9);
    assert_eq!(found["lobjois-mean-depth-over-vars"], 0.1);
    assert_eq!(found["lobjois-log-num-nodes-over-vars"], 0.1);
}

#[test]
fn probes_on_the_smallest_contradiction() {
    // Every assignment falsifies one clause, and only one half everywhere satisfies the relaxation.
    let found =
        values(&Formula::from_iter([[1, 2], [1, -2], [-1, 2], [-1, -2]]), &["lp", "gsat", "learning"]);
    assert!((found["LPSLack-min"] - 0.5).abs() < 1e-6 && found["lpIntRatio"] == 0.0);
    assert_eq!((found["gsat_BestSolution_Mean"], found["gsat_FirstLocalMinStep_Mean"]), (1.0, 0.0));
    assert_eq!((found["learnt-clauses"], found["learnt-size-max"]), (1.0, 1.0));
}

#[test]
fn surveys_are_trivial_below_the_clustering_threshold_only() {
    let freedom = |clauses| values(&three_sat(&mut Random::seed_from_u64(5), 2000, clauses), &["survey"])["SP-unconstraint-mean"];
    assert!(freedom(6000) > 0.99);
    assert!(freedom(8400) < 0.6);
}

#[test]
fn one_huge_clause_and_one_ubiquitous_variable_give_all_values() {
    let dense = three_sat(&mut Random::seed_from_u64(6), 20_000, 90_000);
    let signs = [20_001, -20_001].into_iter().cycle();
    let mut formula: Formula =
        dense.clauses().zip(signs).map(|(clause, hub)| [clause, &[hub]].concat()).collect();
    formula.push(1..=100_000);
    let (record, _) = extractor(&formula).record(&formula_schema(), 0, None).unwrap();
    assert!(record.values.iter().all(|value| value.is_finite()));
}

#[test]
fn a_huge_formula_gets_estimates_and_no_probe() {
    // A third of the clauses are binary, and only those are Horn.
    let clause = |index: i32| {
        [index % 1000 + 1, -(index % 999 + 1001), 2000].into_iter().take(2 + (index % 3).min(1) as usize)
    };
    let found = values(&(0..10_000_000).map(clause).collect(), &["diameter"]);
    assert_eq!([found["nvars"], found["nclauses"]], [2000.0, 1e7]);
    assert!(
        (found["BINARY+"] - 1.0 / 3.0).abs() < 0.01 && found["horn-clauses-fraction"] == found["BINARY+"]
    );
    assert!(found["VG-mean"].is_nan() && found["DIAMETER-mean"].is_nan());
}

#[test]
fn a_large_formula_has_the_same_values_under_a_deadline() {
    let formula = three_sat(&mut Random::seed_from_u64(8), 50_000, 200_000);
    let base = |deadline| extractor(&formula).compute(&formula_schema(), 0, deadline).unwrap();
    let guarded = base(Some(Instant::now() + std::time::Duration::from_secs(600)));
    assert_eq!(guarded.values, base(None).values);
    assert!(guarded.seconds > 0.0);
}

#[test]
fn a_passed_deadline_gives_a_timeout_and_no_values() {
    let formula = three_sat(&mut Random::seed_from_u64(7), 300, 1300);
    let computed = extractor(&formula).compute(&formula_schema(), 4, Some(Instant::now())).unwrap();
    assert_eq!(computed.status, Status::Timeout);
    assert!(!computed.values.is_empty() && computed.values.iter().all(|value| value.is_nan()));
}

#[test]
fn schemas_add_requirements_and_name_each_feature_once() {
    let steps = |wanted: &[&str]| {
        let steps = feature_schema(wanted).unwrap().steps.into_iter();
        Vec::from_iter(steps.map(|step| (step.name, step.requires, step.default)))
    };
    assert_eq!(steps(&["lp"]), [("base".into(), vec![], true), ("lp".into(), vec![0], true)]);
    assert_eq!(steps(&["image", "bytes"]), [("bytes".into(), vec![], true), ("image".into(), vec![], false)]);
    assert!(steps(&["all"]).iter().all(|step| step.0 != "image"));
    let features = feature_schema(&["all", "image"]).unwrap().features;
    assert_eq!(BTreeSet::from_iter(features.iter().map(|feature| &feature.name)).len(), features.len());
    assert!(feature_schema(&["survy"]).unwrap_err().to_string().contains("survey"));
}

#[test]
fn a_models_schema_is_matched_by_name_and_a_foreign_one_refused() {
    let features = ["nclauses", "nvarsOrig"].map(Feature::numeric).into();
    let mut schema = FeatureSchema::single_step("base", features);
    let mut extractor = extractor(&Formula::from_iter([[1, 7]]));
    assert!(extractor.compute(&schema, 0, None).unwrap_err().to_string().contains("another extractor"));
    schema.extractor = Some(EXTRACTOR.into());
    assert_eq!(extractor.compute(&schema, 0, None).unwrap().values, [1.0, 7.0]);
}
