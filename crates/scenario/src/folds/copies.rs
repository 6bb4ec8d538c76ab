//! Finding instances that are one and the same under several names.

use foldhash::HashMap;
use itertools::Itertools;
use ndarray::ArrayView2;

use crate::Dataset;

/// With fewer different rows than this, the features tell kinds of instances, and not instances, apart.
const FEWEST_DIFFERENT: usize = 10;

/// The sets of rows that are copies of one instance, each in ascending order.
///
/// Copies have the same features. Coarse features, such as a size in whole numbers, are also shared by
/// instances that differ. So the agreement must be too close for chance: in the features alone, since runs of
/// one instance vary, or else in the features and the runs together.
pub fn copies(data: &Dataset) -> Vec<Vec<usize>> {
    let features = data.instances.values.view();
    let mut found = equal_beyond_chance(&[features]);
    let mut is_found = vec![false; data.len()];
    found.iter().flatten().for_each(|&row| is_found[row] = true);
    let has_features = |row: usize| features.row(row).iter().any(|value| !value.is_nan());
    let with_runs = equal_beyond_chance(&[features, data.loss.view()]);
    found.extend(with_runs.into_iter().filter(|rows| !is_found[rows[0]] && has_features(rows[0])));
    found.sort();
    found
}

/// The sets of rows that are equal in all of `tables`, where chance would make less than one such pair.
fn equal_beyond_chance(tables: &[ArrayView2<f64>]) -> Vec<Vec<usize>> {
    let cells = |row: usize| tables.iter().flat_map(move |table| table.row(row)).map(|&value| bits(value));
    let mut rows = (0..tables[0].nrows()).collect_vec();
    rows.sort_by(|&a, &b| cells(a).cmp(cells(b)));
    let classes = rows.chunk_by(|&a, &b| cells(a).eq(cells(b))).collect_vec();
    let repeated = classes.iter().filter(|rows| rows.len() > 1).collect_vec();
    if repeated.is_empty() || classes.len() < FEWEST_DIFFERENT {
        return Vec::new();
    }

    // Were the columns independent, two rows would agree as often as the product of their values' shares.
    let different = classes.len() as f64;
    let mut chance_pairs = vec![different * (different - 1.0) / 2.0; repeated.len()];
    for column in tables.iter().flat_map(|table| table.columns()) {
        if chance_pairs.iter().all(|&pairs| pairs < 1.0) {
            break;
        }
        let mut counts: HashMap<u64, f64> = HashMap::default();
        for rows in &classes {
            *counts.entry(bits(column[rows[0]])).or_default() += 1.0;
        }
        for (pairs, rows) in chance_pairs.iter_mut().zip(&repeated) {
            let value = column[rows[0]];
            if !value.is_nan() {
                *pairs *= counts[&bits(value)] / different;
            }
        }
    }
    let beyond_chance = repeated.into_iter().zip(chance_pairs).filter(|&(_, pairs)| pairs < 1.0);
    beyond_chance.map(|(rows, _)| rows.to_vec()).collect()
}

/// The same for all missing values, and for both zeros.
fn bits(value: f64) -> u64 {
    if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }
}
