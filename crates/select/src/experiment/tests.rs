//! Experiments on data whose answers are known.

use std::sync::Arc;

use itertools::Itertools;
use ndarray::Array2;
use rand::Rng as _;
use solvefolio_scenario::*;

use super::*;
use crate::tests::{dataset, scenario};
use crate::{Config, Model, cross_validate, quietly};

fn run(mut experiment: Experiment, configs: &[Config]) -> Experiment {
    for config in configs {
        experiment.run(&Contender::built_in(&config.selector, config.clone()), &quietly).unwrap();
    }
    experiment
}

fn cross_validated(data: Dataset, seeds: usize, configs: &[Config]) -> Experiment {
    let protocol = Protocol { seeds, folds: Some(3), ..Protocol::once(1) };
    run(Experiment::cross_validation(Arc::new(data), &protocol).unwrap(), configs)
}

/// The verdict on plans that run the algorithms which `pick` gives for each row.
fn summary_of(data: Dataset, pick: impl Fn(usize) -> Vec<usize>) -> Summary {
    let plan = |row| Plan { cores: pick(row).into_iter().map(|a| vec![Step::Run(Slot::rest(a))]).collect() };
    let plans = (0..data.len()).map(plan).collect_vec();
    let mut experiment = cross_validated(data, 1, &[]);
    experiment.enter("picks", &plans).unwrap();
    Summary::of_last(&experiment)
}

#[test]
fn comparisons_separate_good_from_bad_and_are_paired() {
    let configs = ["single-best", "knn", "knn"].map(Config::named);
    let experiment = cross_validated(dataset(120), 1, &configs);
    let comparison = compare([&experiment], 1);
    let findings = &comparison.scenarios[0];
    let [bad, good, twin] = &findings.selectors[..] else { panic!("three selectors") };
    let gap = good.gap.unwrap();
    assert!(gap.low < gap.value && gap.value < gap.high && bad.against_best.unwrap().high < 0.0);
    assert_eq!(twin.against_best.map(|difference| (difference.low, difference.high)), Some((0.0, 0.0)));
    assert_eq!([bad.verdict, good.verdict], [Verdict::DoesNotPay, Verdict::Pays]);
    assert_eq!([good.p_against_best, twin.p_against_best], [None, Some(1.0)]);
    assert_eq!(bad.p_against_best, Some(3.0 * findings.tests[0].margin.p_value));
    assert_eq!(comparison.mean[1].gap, good.gap);
}

#[test]
fn each_seed_is_the_experiment_that_it_would_be_alone() {
    let mut data = dataset(60);
    data.given_folds = [2, 3].map(|count| (0..60).map(|row| row / 3 % count).collect()).into();
    let config = Config { trees: Some(3), ..Config::named("regression") };
    let protocol = Protocol { seeds: 3, ..Protocol::once(5) };
    let experiment = Experiment::cross_validation(Arc::new(data.clone()), &protocol).unwrap();
    let standing = Summary::of_last(&run(experiment, std::slice::from_ref(&config))).standing;
    let alone = [(5, 1), (6, 2), (7, 1)].map(|(seed, repetition)| {
        cross_validate(&data, &config, &Folds::of(&data, repetition, seed).unwrap(), seed, &quietly)
            .unwrap()
            .scores
    });
    assert_eq!(standing.by_seed, alone);
    let mean = alone.iter().map(|scores| scores.score).sum::<f64>() / 3.0;
    let variance = alone.iter().map(|scores| (scores.score - mean).powi(2)).sum::<f64>() / 2.0;
    assert!((standing.scores.score - mean).abs() < 1e-9 && standing.scores.instances == 60);
    assert!((standing.spread.unwrap().score - variance.sqrt()).abs() < 1e-9);
}

#[test]
fn beating_the_single_best_of_each_fold_is_not_enough() {
    // Each algorithm is a little better in one half of the families, so holding a family out favours the other.
    let mut data = dataset(200).with_algorithms(&[0, 1]);
    data.groups = (0..200).map(|row| (row % 20).to_string()).collect();
    let data = data.with_losses(&Array2::from_shape_fn((200, 2), |(row, a)| 10.0 + ((row + a) % 2) as f64));
    let protocol = Protocol { folds: Some(20), ..Protocol::once(1) };
    let mut experiment = Experiment::cross_validation(Arc::new(data), &protocol).unwrap();
    experiment.enter("always a", &vec![Plan::only(0); 200]).unwrap();
    let Summary { setup, standing } = Summary::of_last(&experiment);
    assert_eq!(standing.scores.gap_closed, Some(0.5));
    assert!(standing.margins[0].is_clear());
    assert_eq!(standing.verdict, Verdict::DoesNotPay);
    assert_eq!(setup.baselines[standing.rival].kind, BaselineKind::Hindsight);
}

#[test]
fn on_two_cores_a_selector_must_beat_the_best_pair() {
    // The third algorithm is best alone, and so in the greedy pair, but the first two are the best pair.
    let loss = Array2::from_shape_fn((60, 3), |(row, a)| [[1.0, 90.0, 30.0], [90.0, 1.0, 30.0]][row % 2][a]);
    let data = dataset(60).with_algorithms(&[0, 1, 2]).with_losses(&loss);
    let Summary { setup, standing } = summary_of(data, |row| vec![row % 2, 2]);
    let scores = setup.baselines.iter().map(|baseline| baseline.scores.score).collect_vec();
    assert_eq!([scores[0], scores[1], scores[3], scores[4]], [30.0, 30.0, 1.0, 1.0]);
    assert!(scores[2] > 15.0 && standing.margins[2].is_clear());
    assert_eq!(standing.verdict, Verdict::NoGap);
    assert!(standing.conclusion.contains("best 2 in hindsight (a, b)"));
}

#[test]
fn no_verdict_rests_on_runs_that_were_not_made() {
    let data = dataset(90);
    let without = |is_unknown: fn(usize, usize) -> bool| {
        let loss = Array2::from_shape_fn((90, 4), |(row, a)| match is_unknown(row, a) {
            true => f64::NAN,
            false => data.loss[[row, a]],
        });
        summary_of(data.with_losses(&loss), |row| vec![row % 3]).standing.verdict
    };
    assert_eq!(without(|_, _| false), Verdict::Pays);
    assert_eq!(without(|row, a| row == 1 && a == 0), Verdict::Pays);
    assert_eq!(without(|row, a| row % 2 == 0 && a == row % 3), Verdict::Unknown);
    // An algorithm that was hardly run could be the best of all.
    assert_eq!(without(|row, a| a == 0 && row % 3 != 0), Verdict::Unknown);
}

/// Any mix of repetitions, failures, capped and unknown runs, of runtimes or of a quality.
fn messy(seed: u64) -> Dataset {
    let mut rng = solvefolio_learn::rng(seed, 1);
    let mut scenario = scenario(rng.gen_range(6..30), seed);
    scenario.measures[0] = Measure { name: "m".into(), runtime: seed % 4 != 3, maximize: seed % 8 == 3 };
    let is_complete = rng.gen_bool(0.6);
    let statuses = [Status::Ok, Status::Ok, Status::Ok, Status::Timeout, Status::Crash, Status::Capped];
    for run in std::mem::take(&mut scenario.runs) {
        for repetition in 1..=rng.gen_range(u32::from(is_complete)..4) {
            let status = statuses[rng.gen_range(0..statuses.len() - usize::from(is_complete))];
            let value = if status == Status::Crash { f64::NAN } else { f64::from(rng.gen_range(0..12) * 10) };
            scenario.runs.push(RunRecord { repetition, status, values: vec![value].into(), ..run });
        }
    }
    Dataset::new(&scenario, &Scoring::default()).unwrap()
}

#[test]
fn on_one_core_the_single_best_closes_none_of_the_gap() {
    for seed in 0..200 {
        let standing =
            Summary::of_last(&cross_validated(messy(seed), 2, &[Config::named("single-best")])).standing;
        let scores = &standing.scores;
        assert_eq!(scores.score.to_bits(), scores.sbs.to_bits(), "seed {seed}");
        assert!(scores.gap_closed.is_none_or(|gap| gap == 0.0), "seed {seed}");
        assert!(scores.bounds.iter().all(|bounds| bounds.gain == [0.0; 2]), "seed {seed}");
        assert_ne!(standing.verdict, Verdict::Pays, "seed {seed}");
    }
}

fn test_scenario() -> Scenario {
    Scenario { name: "test".into(), ..scenario(30, 2) }
}

fn transfer(test: &Scenario, aliases: &[[&str; 2]]) -> Result<Transfer, Error> {
    let aliases = aliases.iter().map(|pair| pair.map(String::from)).collect_vec();
    Transfer::new(&dataset(60), &Dataset::new(test, &Scoring::default())?, &aliases)
}

fn tested(transfer: Transfer) -> Vec<Plan> {
    let experiment = Experiment::train_and_test(transfer, &Protocol::once(4)).unwrap();
    run(experiment, &[Config::default()]).entrants.remove(0).evaluations.remove(0).plans
}

#[test]
fn a_test_scenario_gets_the_plans_of_the_trained_model() {
    let transfer = transfer(&test_scenario(), &[]).unwrap();
    assert_eq!(transfer.differences, [""; 0], "names that recur with other features are other instances");
    let model = Model::train(&dataset(60), &Config::default(), 4).unwrap();
    assert_eq!(model.plan(&transfer.test.instances, &model.resources()).unwrap(), tested(transfer));
}

#[test]
fn other_names_are_paired_and_the_rest_is_named() {
    let mut test = test_scenario();
    test.algorithms = ["z", "b", "c", "new"].map(String::from).into();
    test.features.schema.features[0].name = "sort".into();
    test.features.schema.features[2].name = "hiss".into();
    test.cutoff = Some(50.0);
    let transfer = transfer(&test, &[["a", "z"], ["sort", "kind"]]).unwrap();
    let expected = [
        "the cutoff is 100 s in training, and 50 s in the test",
        "algorithms only in training are left out: 'steady'",
        "algorithms only in the test are left out: 'new'",
        "features only in training are not used: 'noise'",
        "features only in the test are not used: 'hiss'",
    ];
    assert_eq!(transfer.differences, expected);
    let algorithms = transfer.test.algorithms.clone();
    let choices =
        tested(transfer).into_iter().map(|plan| algorithms[plan.main_choice(Some(50.0)).unwrap()].clone());
    assert!(choices.eq(["z", "b", "c"].into_iter().cycle().take(30)));
    assert!(self::transfer(&test, &[["a", "b"]]).unwrap_err().to_string().contains("with two names"));
}

#[test]
fn test_instances_are_left_out_of_training() {
    let transfer = transfer(&scenario(20, 1), &[]).unwrap();
    assert_eq!(transfer.training.instances.names[0], "i0020");
    assert!(self::transfer(&scenario(60, 1), &[]).unwrap_err().to_string().contains("none is left"));
}

#[test]
fn a_learning_curve_tells_a_selector_that_still_gains_from_one_that_does_not() {
    let curve = |instances, config: Config| {
        let experiment = cross_validated(dataset(instances), 1, std::slice::from_ref(&config));
        let contender = Contender::built_in("learner", config);
        LearningCurve::new(&experiment, &contender, &experiment.entrants[0], &quietly).unwrap()
    };
    let rising = curve(84, Config { neighbours: Some(16), ..Config::named("knn") });
    assert_eq!(
        rising.points.iter().map(|point| point.training_instances).collect_vec(),
        [7.0, 14.0, 28.0, 56.0]
    );
    assert!(rising.more_would_help);
    assert!(!curve(300, Config::named("single-best")).more_would_help);
}
