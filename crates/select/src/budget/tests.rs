//! Budgets on a scenario whose best plans are known.

use solvefolio_scenario::{Losses, Observations, Observed};

use super::*;
use crate::tests::dataset;
use crate::{Config, Model};

#[test]
fn a_tenth_of_the_cost_finds_the_specialists() {
    let data = dataset(300);
    let budget = full_cost(&data) / 10.0;
    let purchase = buy(&data, budget, 1).unwrap();
    let cost = |run: &Request| data.loss[[run.row, run.algorithm]].min(run.limit);
    assert!((purchase.runs.iter().map(cost).sum::<f64>() - purchase.spent).abs() < 1e-6);
    assert!((0.95 * budget..=budget).contains(&purchase.spent));
    let model = Model::train(&purchase.data, &Config::default(), 1).unwrap();
    let plans = model.plan(&data.instances, &model.resources()).unwrap();
    let scores = Losses::against(&data, &plans, &[data.single_best(0..300); 300]).scores(&data);
    assert!(scores.gap_closed.unwrap() > 0.9, "{scores:?}");
}

#[test]
fn nothing_is_seen_that_was_not_paid_for() {
    let data = dataset(90);
    let purchase = buy(&data, 2000.0, 1).unwrap();
    let changed = data.with_runs(Observations::from_fn(90, 4, |row, algorithm| {
        Some(match purchase.data.runs().at(row, algorithm, 0.0) {
            Observed::Censored(seconds) if seconds < 100.0 => Observed::Solved(seconds.next_up()),
            shown => shown,
        })
    }));
    assert_ne!(changed.loss, data.loss);
    assert_eq!(buy(&changed, 2000.0, 1).unwrap().runs, purchase.runs);
}

#[test]
fn any_budget_is_kept_and_an_ample_one_buys_all() {
    let data = dataset(30);
    for budget in [0.0, 1e-9, 1.0, 150.0, full_cost(&data)] {
        assert!(buy(&data, budget, 1).unwrap().spent <= budget);
    }
    let purchase = buy(&data, 30.0 * 4.0 * 100.0, 1).unwrap();
    assert_eq!((purchase.data.runs(), purchase.runs.len()), (data.runs(), 120));
}
