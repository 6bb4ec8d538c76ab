//! The search, against brute force and worked examples.

use itertools::Itertools;
use ndarray::{Array2, array};
use rand::Rng as _;
use solvefolio_scenario::{Objective, Plan, Slot, Step};

use super::*;

const OBJECTIVE: Objective = Objective::Runtime { cutoff: 100.0, penalty: 10.0 };

fn belief(loss: &Array2<f64>) -> Belief {
    let runtimes = Runtimes::new(
        loss.iter().map(|&loss| (loss < 100.0).then_some(loss)),
        loss.ncols(),
        OBJECTIVE,
        STATIC_BLUR,
    );
    Belief::new(&runtimes, &runtimes.prior(), 100.0)
}

#[test]
fn the_search_comes_close_to_brute_force() {
    let mut rng = solvefolio_learn::rng(1, 0);
    let excess = (0..40).map(|_| {
        let runtime = || if rng.gen_bool(0.4) { 1000.0 } else { 100f64.powf(rng.r#gen()) };
        let mut belief = belief(&Array2::from_shape_simple_fn((12, 3), runtime));
        belief.starts = featureless::STARTS;
        let found = belief.loss(&belief.runs_of(&belief.best_schedules(&[0, 1, 2], 1)[0]));
        let splits =
            (0..=50).cartesian_product(0..=50).filter(|(a, b)| a + b <= 50).map(|(a, b)| [a, b, 50 - a - b]);
        let all = (0..3).permutations(3).cartesian_product(splits).map(|(order, shares)| {
            belief.loss(
                &order.iter().zip(shares).map(|(&a, share)| belief.run(a, share as f32 / 50.0)).collect_vec(),
            )
        });
        found / all.fold(f32::MAX, f32::min) - 1.0
    });
    let excess = excess.collect_vec();
    assert!(
        excess.iter().sum::<f32>() / 40.0 < 0.02 && excess.iter().all(|&excess| excess < 0.25),
        "{excess:?}"
    );
}

#[test]
fn expected_loss_and_chance_match_a_worked_example() {
    // The first instance is solved after 1 s, the second after 10 + 5 s, the third not at all.
    let belief = belief(&array![[1.0, 1000.0], [1000.0, 5.0], [1000.0, 1000.0]]);
    let schedule = vec![Slot::timed(0, 10.0), Slot::rest(1)];
    assert!((belief.loss(&belief.runs_of(&schedule)) * 100.0 - (1.0 + 15.0 + 1000.0) / 3.0).abs() < 0.01);
    let plan = Plan { cores: vec![schedule.into_iter().map(Step::Run).collect()] };
    assert!((belief.chance(&plan) - 2.0 / 3.0).abs() < 1e-4);
}

#[test]
fn a_failed_run_changes_the_next_choice() {
    let mut belief = belief(&array![[1.0, 1000.0, 70.0], [1.0, 1000.0, 70.0], [1000.0, 70.0, 1000.0]]);
    assert_eq!(belief.best_schedules(&[1, 2], 1), [[Slot::rest(2)]]);
    assert!((belief.observe_failure(belief.run(0, 0.1)) - 1.0 / 3.0).abs() < 1e-3);
    assert_eq!(belief.best_schedules(&[1, 2], 1), [[Slot::rest(1)]]);
}

#[test]
fn cores_get_algorithms_that_complement_each_other() {
    let belief = belief(&array![[60.0, 61.0, 1000.0], [60.0, 61.0, 1000.0], [1000.0, 1000.0, 60.0]]);
    assert_eq!(belief.best_schedules(&[0, 1, 2], 2), [[Slot::rest(0)], [Slot::rest(2)]]);
}

#[test]
fn a_presolver_spares_easy_instances_the_features() {
    let mut data = crate::tests::dataset(60);
    data.instances.costs.fill(10.0);
    (0..30).for_each(|row| data.loss[[row, 1]] = 0.1);
    let schedule = presolver(&data.with_losses(&data.loss));
    assert!(
        schedule[0].algorithm == 1 && schedule.iter().filter_map(|slot| slot.budget).sum::<f64>() <= 5.01
    );
}

#[test]
fn thinning_keeps_heavy_rows_and_the_total_weight() {
    let rows = [(0, 0.5)].into_iter().chain((1..=1000).map(|row| (row, 0.0005))).collect();
    let thinned = thin(rows, 20);
    assert_eq!((thinned[0], thinned.len()), ((0, 0.5), 11));
    assert!((thinned.iter().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-5);
}
