//! Online learners on streams with a known answer.

use solvefolio_scenario::Dataset;
use strum::VariantArray;

use super::*;
use crate::tests::dataset;
use crate::{Config, Model, quietly};

fn learner(data: &Dataset, settings: OnlineSettings) -> Online {
    Online::new(data.algorithms.clone(), data.instances.schema.clone(), data.objective, settings, 1).unwrap()
}

fn stream(data: &Dataset, learner: &mut Online) -> Stream {
    replay(data, learner, (0..data.len()).collect(), &quietly).unwrap()
}

fn mean_loss(stream: &Stream, rows: std::ops::Range<usize>) -> f64 {
    stream.losses.selector[rows.clone()].iter().sum::<f64>() / rows.len() as f64
}

#[test]
fn every_policy_learns_and_features_help() {
    let data = dataset(400);
    for &exploration in Exploration::VARIANTS {
        let [with, without] = [false, true].map(|featureless| {
            stream(&data, &mut learner(&data, OnlineSettings { exploration, featureless, half_life: None }))
        });
        assert!(
            without.losses.scores_on(&data, without.second_half()).gap_closed.unwrap() > 0.7,
            "{exploration}"
        );
        // The specialists take 5.5 s on average, and one timeout adds 5 s to this mean.
        assert!(mean_loss(&with, 200..400) < 20.0_f64.min(mean_loss(&without, 200..400)), "{exploration}");
    }
}

#[test]
fn it_sees_nothing_of_runs_that_it_did_not_make() {
    let data = dataset(100);
    let before = stream(&data, &mut learner(&data, OnlineSettings::default()));
    let mut changed = data.clone();
    for (row, plan) in before.plans.iter().enumerate() {
        let made: Vec<_> = data
            .trace(row, &plan.cores[0], 0.0)
            .filter_map(|(step, ..)| Some(step.slot()?.algorithm))
            .collect();
        (0..4)
            .filter(|algorithm| !made.contains(algorithm))
            .for_each(|algorithm| changed.loss[[row, algorithm]] = 0.001);
    }
    changed.loss.row_mut(99).fill(1000.0);
    let changed = changed.with_losses(&changed.loss);
    assert_ne!(changed.loss.row(98), data.loss.row(98));
    assert_eq!(stream(&changed, &mut learner(&data, OnlineSettings::default())).plans, before.plans);
}

#[test]
fn it_recovers_when_two_algorithms_trade_places() {
    let mut data = dataset(900);
    (450..900).for_each(|row| data.loss.swap([row, 0], [row, 1]));
    let data = data.with_losses(&data.loss);
    for half_life in [None, Some(50.0)] {
        let stream = stream(&data, &mut learner(&data, OnlineSettings { half_life, ..Default::default() }));
        let (before, upset, after) =
            (mean_loss(&stream, 300..450), mean_loss(&stream, 450..470), mean_loss(&stream, 750..900));
        assert!(after < upset / 2.0 && after < 2.0 * before, "{before}, {upset}, {after}");
    }
}

#[test]
fn a_stored_learner_goes_on_alike_and_takes_in_a_new_algorithm() {
    let data = dataset(300);
    let model =
        Model::train(&data.subset(&Vec::from_iter(0..60)).with_algorithms(&[0, 1]), &Config::default(), 1)
            .unwrap();
    let mut first = Online::from_model(&model, OnlineSettings::default(), 1).unwrap();
    assert_eq!(["a", "c", "steady"].map(|name| first.add_algorithm(name)), [0, 2, 3]);
    let mut second = Online::from_bytes(&first.to_bytes().unwrap()).unwrap();
    let result = stream(&data, &mut first);
    assert_eq!(stream(&data, &mut second).plans, result.plans);
    assert!(mean_loss(&result, 200..300) < 30.0, "{}", mean_loss(&result, 200..300));
}
