//! Which features tell solvers apart: permutation importance on held-out instances.

use itertools::Itertools;
use ndarray::{Array2, Axis};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use solvefolio_learn::{Error, Forest, ForestSettings, Inputs, derive_seed, most_informative, rng};
use solvefolio_scenario::Dataset;
use solvefolio_select::best_subset;

const PARTS: usize = 3;
/// The most held-out instances of each part on which features are shuffled.
const MOST_TESTED: usize = 150;
/// Shuffling takes time in the square of the number of features, so more than these are filtered first.
const MOST_FEATURES: usize = 300;

/// Each forest learns from at most this many instances, and predicts the solvers that complement each other most.
const MOST_TRAINED: usize = 4000;
const MOST_SOLVERS: usize = 32;

/// For each feature, its share of the error that shuffling features adds to a forest's prediction of how
/// much better or worse than the others each solver is. All are zero if no feature helps.
pub fn importances(data: &Dataset, seed: u64) -> Result<Vec<f64>, Error> {
    let mut targets =
        data.loss.select(Axis(1), &best_subset(data, MOST_SOLVERS).into_iter().sorted().collect_vec());
    if let Some(cutoff) = data.objective.cutoff() {
        targets.mapv_inplace(|loss| (loss / cutoff).ln_1p());
    }
    targets.rows_mut().into_iter().for_each(|mut row| row -= row.mean().unwrap_or(0.0));
    let mut rows = (0..data.len()).collect_vec();
    rows.shuffle(&mut rng(seed, PARTS));
    let added = rows.par_chunks(rows.len().div_ceil(PARTS)).enumerate().map(|(part, test)| {
        let train = rows.chunks(rows.len().div_ceil(PARTS)).enumerate().filter(|(other, _)| *other != part);
        let train = train.flat_map(|(_, rows)| rows).copied().take(MOST_TRAINED).collect_vec();
        let test = &test[..test.len().min(MOST_TESTED)];
        added_errors(&data.instances.values, &targets, &train, test, derive_seed(seed, part))
    });
    let added: Vec<_> = added.collect::<Result<_, _>>()?;
    // Shuffling also moves the error of a forest that has learned only noise.
    let has_learned = added.iter().map(|part| part.0).sum::<f64>() > 0.0;
    let total = |feature: usize| {
        if has_learned { added.iter().map(|part| part.1[feature]).sum::<f64>().max(0.0) } else { 0.0 }
    };
    let totals = (0..data.instances.values.ncols()).map(total).collect_vec();
    let sum = totals.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    Ok(totals.into_iter().map(|total| total / sum).collect())
}

/// The error that a forest saves against predicting the mean, and the error that shuffling each feature adds.
fn added_errors(
    values: &Array2<f64>,
    targets: &Array2<f64>,
    train: &[usize],
    test: &[usize],
    seed: u64,
) -> Result<(f64, Vec<f64>), Error> {
    let mut saved = 0.0;
    let mut added = vec![0.0; values.ncols()];
    if train.is_empty() {
        return Ok((saved, added));
    }
    let seen = values.select(Axis(0), train);
    let wanted = targets.select(Axis(0), train);
    let mut inputs = Inputs::new(seen.view())?;
    if inputs.width() > MOST_FEATURES {
        inputs = Inputs::of_columns(seen.view(), &most_informative(&inputs, wanted.view(), MOST_FEATURES))?;
    }
    let settings = ForestSettings { trees: 24, min_leaf: 3, ..ForestSettings::default() };
    let forest = Forest::fit(&inputs, wanted.view(), None, &settings, seed);
    let columns = inputs.encoder().columns();
    let mean = wanted.mean_axis(Axis(0)).unwrap_or_default().to_vec();
    // The rows are in random order, so taking a value from the next one shuffles it.
    for (&row, &donor) in test.iter().circular_tuple_windows() {
        let miss = |predicted: &[f64]| {
            predicted.iter().zip(targets.row(row)).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
        };
        let error = |point: &[f64]| miss(&forest.predict(&inputs.encoder().encode(point)));
        let mut point = values.row(row).to_vec();
        let intact = error(&point);
        saved += miss(&mean) - intact;
        for &column in &columns {
            point[column] = values[[donor, column]];
            added[column] += error(&point) - intact;
            point[column] = values[[row, column]];
        }
    }
    Ok((saved, added))
}
