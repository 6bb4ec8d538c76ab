//! The design space against the registry, and tuning on scenarios whose answer is known.

use itertools::Itertools;
use rand::Rng;
use solvefolio_scenario::{
    Feature, FeatureRecord, FeatureSchema, FeatureStep, FeatureTable, Folds, Instances, Objective,
};

use super::*;
use crate::{SELECTORS, cross_validate, quietly};

/// The cheap step tells which of three algorithms is fast, if `informative`. The expensive one is noise.
pub(super) fn scenario(informative: bool) -> Dataset {
    let mut rng = solvefolio_learn::rng(1, 0);
    let names = (0..90).map(|row| format!("{row:02}")).collect_vec();
    let step = |name: &str, feature| FeatureStep {
        name: name.into(),
        provides: vec![feature],
        requires: vec![],
        default: true,
    };
    let schema = FeatureSchema {
        features: vec![Feature::numeric("kind"), Feature::numeric("noise")],
        steps: vec![step("cheap", 0), step("expensive", 1)],
        extractor: None,
    };
    let record = |subject: usize| FeatureRecord {
        subject,
        repetition: 1,
        values: vec![(subject % 3) as f64, rng.r#gen()],
        statuses: vec![solvefolio_scenario::Status::Ok; 2],
        costs: vec![0.0, if informative { 20.0 } else { 0.0 }],
    };
    let table = FeatureTable { schema, records: (0..names.len()).map(record).collect() };
    let algorithms = ["a", "b", "c"].map(String::from).to_vec();
    let loss = |(row, algorithm)| {
        rng.gen_range(1.0..10.0) * if informative && row % 3 != algorithm { 9.0 } else { 1.0 }
    };
    let objective = Objective::Runtime { cutoff: 100.0, penalty: 10.0 };
    let unknown = solvefolio_scenario::Observations::from_fn(names.len(), 3, |_, _| None);
    Dataset::from_runs(Instances::new(&names, &table), algorithms, objective, unknown)
        .with_losses(&ndarray::Array2::from_shape_fn((names.len(), 3), loss))
}

fn tuner(selector: &str, trials: usize) -> Tuner {
    Tuner::new(Config::named(selector), Budget { trials, ..Budget::UNLIMITED })
}

#[test]
fn the_space_reaches_every_selector_and_sets_only_what_is_read() {
    let data = scenario(true);
    let mut rng = solvefolio_learn::rng(1, 0);
    let base = Config { cores: Some(2), ..Config::default() };
    let design = Design::new(&data, &base).unwrap();
    assert_eq!(design.config(&design.space.default_configuration()).unwrap(), base);
    let configs = (0..1000).map(|_| design.config(&design.space.sample(&mut rng)).unwrap()).collect_vec();
    for config in &configs {
        assert!(config.unread().unwrap().is_empty() && config.cores == Some(2), "{config:?}");
        assert!(config.keep.is_none_or(|keep| keep == 2) && config.steps != Some(Vec::new()));
    }
    for entry in SELECTORS {
        assert_eq!(
            configs.iter().any(|config| config.selector == entry.about.name),
            entry.about.applies_to(&data)
        );
    }
    assert!(configs.iter().any(|config| config.kernel_width.is_some()));
}

#[test]
fn an_expensive_and_useless_step_is_dropped() {
    let data = scenario(true);
    let tuned = tuner("knn", 30).tune(&data, 1, &|_| ControlFlow::Continue(())).unwrap();
    assert_eq!((tuned.config.steps, tuned.trials), (Some(vec!["cheap".into()]), 30));
    assert_eq!(tuned.importance[0].0, "steps");

    let folds = Folds::seeded(&data.instances.names, 3, 1).unwrap();
    let score =
        |selector: &dyn Selector| cross_validate(&data, selector, &folds, 1, &quietly).unwrap().scores.score;
    assert!(score(&tuner("knn", 30)) < score(&Config::named("knn")) - 10.0);
}

#[test]
fn a_lead_by_chance_does_not_move_the_choice() {
    let data = scenario(false);
    let tunings = (0..5)
        .map(|seed| tuner("knn", 20).tune(&data, seed, &|_| ControlFlow::Continue(())).unwrap())
        .collect_vec();
    assert!(tunings.iter().filter(|tuned| tuned.lead > 0.0).count() >= 4);
    assert!(tunings.iter().filter(|tuned| tuned.config == Config::named("knn")).count() >= 4);
}

#[test]
fn a_start_that_cannot_be_fitted_is_an_error() {
    let mut tuner = tuner("knn", 5);
    tuner.base.steps = Some(vec!["absent".into()]);
    let error = tuner.tune(&scenario(true), 1, &|_| ControlFlow::Continue(())).unwrap_err();
    assert!(error.to_string().contains("'absent'"));
}
