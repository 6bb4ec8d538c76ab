//! Forests on seeded data with a known answer.

use itertools::Itertools;
use ndarray::{Array2, Axis};
use rand::Rng as _;

use super::*;
use crate::Inputs;

fn uniform(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut rng = crate::rng(seed, 0);
    Array2::from_shape_simple_fn((rows, columns), || rng.r#gen())
}

fn one_tree(max_depth: usize) -> ForestSettings {
    ForestSettings {
        trees: 1,
        feature_share: 1.0,
        sampling: Sampling::Share(1.0),
        max_depth,
        ..Default::default()
    }
}

fn squared_error(forest: &Forest, inputs: &Inputs, y: &Array2<f64>) -> f64 {
    let error = |row| {
        forest.predict(&inputs.point(row)).iter().zip(y.row(row)).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
    };
    (0..inputs.len()).map(error).sum()
}

#[test]
fn a_stump_finds_the_split_that_brute_force_finds() {
    // Eight distinct values of about equal share each get a bin of their own, so histograms are exact too.
    for (seed, (rows, outputs)) in (0..).zip([5, 20, 400].into_iter().cartesian_product([1, 2, 7, 12])) {
        let x = uniform(rows, 21, seed).mapv(|value| (value * 8.0).floor());
        let y = uniform(rows, outputs, seed + 100);
        let spread =
            |rows: &[usize]| y.select(Axis(0), rows).var_axis(Axis(0), 0.0).sum() * rows.len() as f64;
        let errors = (0..21).cartesian_product(0..7).filter_map(|(feature, limit)| {
            let (left, right): (Vec<_>, Vec<_>) =
                (0..rows).partition(|&row| x[[row, feature]] <= f64::from(limit));
            (!left.is_empty() && !right.is_empty()).then(|| spread(&left) + spread(&right))
        });
        let inputs = Inputs::new(x.view()).unwrap();
        let stump = Forest::fit(&inputs, y.view(), None, &one_tree(1), seed);
        let (found, best) = (squared_error(&stump, &inputs, &y), errors.fold(f64::MAX, f64::min));
        assert!((found - best).abs() < 1e-4, "{rows} rows, {outputs} outputs: {found} against {best}");
    }
}

#[test]
fn a_full_tree_fits_its_training_data_at_any_scale() {
    let inputs = Inputs::new(uniform(300, 3, 1).view()).unwrap();
    for (scale, splits) in [(1e-30, Splits::Best), (1e100, Splits::Random)] {
        let y = uniform(300, 1, 2) * scale;
        let tree =
            Forest::fit(&inputs, y.view(), None, &ForestSettings { splits, ..one_tree(usize::MAX) }, 1);
        assert!(squared_error(&tree, &inputs, &y).sqrt() < 1e-5 * scale);
    }
}

#[test]
fn missing_values_can_be_the_signal() {
    let mut x = uniform(200, 4, 1);
    let y = Array2::from_shape_fn((200, 1), |(row, _)| (row % 2) as f64);
    (0..200).step_by(2).for_each(|row| x[[row, 2]] = f64::NAN);
    let inputs = Inputs::new(x.view()).unwrap();
    let forest = Forest::fit(&inputs, y.view(), None, &ForestSettings::default(), 1);
    let predict = |value| forest.predict(&inputs.encoder().encode(&[0.5, 0.5, value, 0.5]))[0];
    assert!(predict(f64::NAN) < 0.1 && predict(0.5) > 0.9);
}

#[test]
fn weights_decide_where_no_feature_does() {
    let inputs = Inputs::new(Array2::zeros((100, 2)).view()).unwrap();
    let y = Array2::from_shape_fn((100, 1), |(row, _)| f64::from(row < 10));
    let weights = y.iter().map(|y| 1.0 + 35.0 * y).collect_vec();
    for sampling in [Sampling::Bootstrap, Sampling::Share(1.0)] {
        let forest = Forest::fit(
            &inputs,
            y.view(),
            Some(&weights),
            &ForestSettings { sampling, ..Default::default() },
            1,
        );
        assert!((forest.predict(&inputs.point(0))[0] - 0.8).abs() < 0.02);
    }
}

#[test]
fn out_of_bag_predictions_learn_signal_but_not_noise() {
    let x = uniform(400, 5, 1);
    let inputs = Inputs::new(x.view()).unwrap();
    let error = |y: Array2<f64>| {
        let (_, predicted) = Forest::fit_out_of_bag(&inputs, y.view(), None, &ForestSettings::default(), 1);
        (&predicted - &y).powi(2).mean().unwrap() / y.var(0.0)
    };
    assert!(error(x.select(Axis(1), &[3])) < 0.2);
    assert!(error(uniform(400, 1, 2)) > 0.95);
}

#[test]
fn neighbours_are_alike_in_what_matters() {
    let x = uniform(300, 6, 1);
    let inputs = Inputs::new(x.view()).unwrap();
    let y = Array2::from_shape_fn((300, 20), |(row, output)| f64::from(x[[row, 0]] > 0.5) * output as f64);
    let settings = ForestSettings { splits: Splits::Mixed, ..Default::default() };
    let (forest, out_of_bag) = NeighbourForest::fit(&inputs, y.view(), &settings, 1);
    let neighbours = forest.neighbours(&inputs.encoder().encode(&[0.9, 0.1, 0.1, 0.1, 0.1, 0.1]));
    let alike: f32 =
        neighbours.iter().filter(|(row, _)| x[[*row as usize, 0]] > 0.5).map(|(_, weight)| weight).sum();
    assert!((0.9..1.001).contains(&alike), "{alike}");
    for row in 0..300 {
        let neighbours = forest.neighbours_out_of_bag(&out_of_bag, row);
        assert!(!neighbours.is_empty() && neighbours.iter().all(|(other, _)| *other as usize != row));
    }
}

#[test]
fn a_large_node_finds_a_step_and_a_lone_outlier() {
    let x = Array2::from_shape_fn((40_000, 2), |(row, column)| [row as f64, f64::from(row == 777)][column]);
    let inputs = Inputs::new(x.view()).unwrap();
    let y = Array2::from_shape_fn((40_000, 1), |(row, _)| f64::from(row >= 20_000) + 4.0 * x[[row, 1]]);
    let settings =
        ForestSettings { trees: 3, feature_share: 1.0, sampling: Sampling::Share(1.0), ..Default::default() };
    let forest = Forest::fit(&inputs, y.view(), None, &settings, 1);
    assert_eq!(
        [5, 777, 19_900, 20_100].map(|row| forest.predict(&inputs.point(row))[0]),
        [0.0, 4.0, 0.0, 1.0]
    );
}
