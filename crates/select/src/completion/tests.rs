//! Completion, on tables whose hidden runs are known.

use itertools::iproduct;
use ndarray::Array2;
use rand::Rng as _;
use solvefolio_scenario::{Dataset, Objective, Observations, Observed};

use super::hazard::{finish, spans_at, survival};
use super::*;
use crate::tests::dataset;
use crate::{Config, Model};

fn with_half_removed(data: &Dataset) -> Dataset {
    let mut rng = solvefolio_learn::rng(1, 0);
    data.with_losses(&data.loss.mapv(|loss| if rng.gen_bool(0.5) { f64::NAN } else { loss }))
}

#[test]
fn draws_follow_the_hazard_from_where_the_run_was_stopped() {
    let hazard = [0.1, 0.1, 0.2, 0.0, 0.5, 0.3, 0.2, 0.4];
    let ends = (0..1000).map(|part| -libm::logf((part as f32 + 0.5) / 1000.0));
    let ends: Vec<_> =
        ends.map(|resistance| finish(&hazard, Observed::Censored(1.0), 100.0, resistance)).collect();
    assert!(ends.iter().all(|end| end.value() >= 1.0));
    // From a hundredth to a tenth of the cutoff are the spans with the rates 0.5 and 0.3.
    let outlasting = ends.iter().filter(|end| end.value() > 10.0).count() as f32 / 1000.0;
    assert!((outlasting - (-0.8f32).exp()).abs() < 0.002);
    assert!((survival(&hazard, spans_at(0.01), spans_at(0.1)) - (-0.8f32).exp()).abs() < 1e-5);
}

#[test]
fn features_tell_which_missing_runs_would_succeed_and_known_runs_stay() {
    let truth = dataset(300);
    let data = with_half_removed(&truth);
    let filled = completed(&data, 1).unwrap();
    assert!(filled.coverage().is_complete());
    let mut errors = Vec::new();
    for (row, algorithm) in iproduct!(0..300, 0..4) {
        if data.runs().of(row, algorithm).len() == 0 {
            errors.push((filled.loss[[row, algorithm]] - truth.loss[[row, algorithm]]).abs());
        } else {
            assert!(filled.runs().of(row, algorithm).eq(data.runs().of(row, algorithm)));
        }
    }
    // Each algorithm's mean would be wrong by about 440.
    let error = errors.iter().sum::<f64>() / errors.len() as f64;
    assert!(error < 200.0, "{error}");
}

#[test]
fn a_capped_run_takes_longer_than_its_cap_but_is_no_timeout() {
    let truth = dataset(120);
    let data = truth.with_runs(Observations::from_fn(120, 4, |row, algorithm| {
        let run = truth.runs().at(row, algorithm, 0.0);
        Some(if row % 2 == 0 && run.value() > 3.0 { Observed::Censored(3.0) } else { run })
    }));
    let filled = completed(&data, 1).unwrap();
    let capped = (0..120).filter(|&row| data.runs().at(row, row % 3, 0.0) == Observed::Censored(3.0));
    let draws: Vec<_> = capped.flat_map(|row| filled.runs().of(row, row % 3)).collect();
    assert!(draws.iter().all(|draw| draw.value() >= 3.0));
    assert!(4 * draws.iter().filter_map(|draw| draw.solution()).count() > draws.len());
}

#[test]
fn a_faster_algorithm_with_few_runs_is_chosen_throughout() {
    for objective in
        [Objective::Runtime { cutoff: 100.0, penalty: 10.0 }, Objective::Quality { maximize: false }]
    {
        let mut data = dataset(40).with_algorithms(&[0, 1, 2]);
        data.objective = objective;
        let data = data.with_losses(&Array2::from_shape_fn((40, 3), |(row, algorithm)| {
            let loss = 4.0 * data.instances.values[[row, 2]] * [1.0, 2.0, 0.25][algorithm];
            if algorithm == 2 && row >= 12 { f64::NAN } else { loss }
        }));
        for selector in ["default", "single-best", "regression", "knn"] {
            let model = Model::train(&data, &Config::named(selector), 1).unwrap();
            let plans = model.plan(&data.instances, &model.resources()).unwrap();
            let others = plans.iter().filter(|plan| plan.main_choice(objective.cutoff()) != Some(2)).count();
            assert_eq!(others, 0, "{selector}, {objective:?}");
        }
    }
}
