//! Splitting instances for cross-validation.

mod copies;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

pub use self::copies::copies;
use crate::names::Interner;
use crate::{Dataset, Error};

/// How many folds are made where a scenario has none.
pub const DEFAULT_FOLDS: usize = 10;

/// A partition of the instances into at least two folds.
#[derive(Clone, Debug, PartialEq)]
pub struct Folds(Vec<u32>);

/// One round of cross-validation.
#[derive(Clone, Debug)]
pub struct Split {
    /// The rows to learn from.
    pub train: Vec<usize>,
    /// The rows to score on.
    pub test: Vec<usize>,
}

impl Folds {
    /// Folds from each instance's label.
    pub fn new(labels: Vec<u32>) -> Result<Self, Error> {
        if labels.iter().all_equal() {
            return Err(Error::Unusable("cross-validation needs instances in at least two folds".into()));
        }
        Ok(Self(labels))
    }

    /// The scenario's own folds for a `repetition` (counted from 1), or ten [drawn](Self::drawn) ones if it has none.
    pub fn of(data: &Dataset, repetition: usize, seed: u64) -> Result<Self, Error> {
        match data.given_folds.get(repetition.wrapping_sub(1)) {
            Some(labels) => Self::new(labels.clone()),
            None if data.given_folds.is_empty() => {
                Self::drawn(data, DEFAULT_FOLDS, seed.wrapping_add(repetition as u64))
            }
            None => Err(Error::Unusable(format!(
                "{} has {} repetitions of cross-validation, and no number {repetition}",
                data.name,
                data.given_folds.len()
            ))),
        }
    }

    /// At most `count` folds, each of whole [`units`], whatever folds the scenario has.
    pub fn drawn(data: &Dataset, count: usize, seed: u64) -> Result<Self, Error> {
        let units = units(data);
        if !data.groups.is_empty() && units.iter().all_equal() {
            return Err(Error::Unusable("cross-validation needs at least two groups".into()));
        }
        Self::seeded(&units, count, seed)
    }

    /// At most `count` folds of about equal size, labelled from 1. Instances of one group share a fold.
    pub fn seeded<G: Ord>(groups: &[G], count: usize, seed: u64) -> Result<Self, Error> {
        let rows = (0..groups.len()).sorted_by_key(|&row| &groups[row]).collect_vec();
        let mut members = rows.chunk_by(|&a, &b| groups[a] == groups[b]).collect_vec();
        members.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        members.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
        let (mut sizes, mut labels) = (vec![0; count.max(1)], vec![0; groups.len()]);
        for rows in members {
            let smallest = sizes.iter().position_min().unwrap_or(0);
            sizes[smallest] += rows.len();
            rows.iter().for_each(|&row| labels[row] = smallest as u32 + 1);
        }
        Self::new(labels)
    }

    /// Each instance's fold.
    pub fn labels(&self) -> &[u32] {
        &self.0
    }

    /// One split per fold, in the order of the labels.
    pub fn splits(&self) -> Vec<Split> {
        let split = |label: &u32| {
            let (test, train) = (0..self.0.len()).partition(|&row| self.0[row] == *label);
            Split { train, test }
        };
        self.0.iter().sorted().dedup().map(split).collect()
    }
}

/// A label for each instance, which it shares with its family and its [`copies`]. What is learned of one of those
/// tells too much of the others, so they count as one wherever instances are drawn.
pub fn units(data: &Dataset) -> Vec<usize> {
    let mut families = Interner::default();
    let own = |row: usize| data.groups.get(row).map_or(row, |family| families.intern(family));
    let labels = (0..data.len()).map(own).collect_vec();
    // Copies in different families join those. Each label points towards the lowest that it is joined with.
    let mut joined = Vec::from_iter(0..data.len());
    for rows in copies(data) {
        let roots = rows.iter().map(|&row| root(&joined, labels[row])).sorted().collect_vec();
        roots.iter().for_each(|&label| joined[label] = roots[0]);
    }
    labels.into_iter().map(|label| root(&joined, label)).collect()
}

fn root(joined: &[usize], mut label: usize) -> usize {
    while joined[label] != label {
        label = joined[label];
    }
    label
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::{FeatureTable, Instances, Objective, Observations, Observed};

    /// 60 instances with two features, and a runtime for one algorithm.
    fn data(features: impl Fn(usize) -> [f64; 2], runtime: impl Fn(usize) -> f64) -> Dataset {
        let names = (0..60).map(|row| format!("{row:02}")).collect_vec();
        let mut instances = Instances::new(&names, &FeatureTable::default());
        instances.values = Array2::from_shape_fn((60, 2), |(row, column)| features(row)[column]);
        let runs = Observations::from_fn(60, 1, |row, _| Some(Observed::Solved(runtime(row))));
        Dataset::from_runs(
            instances,
            vec!["a".into()],
            Objective::Runtime { cutoff: 100.0, penalty: 10.0 },
            runs,
        )
    }

    #[test]
    fn copies_share_a_fold_even_if_their_runs_differ() {
        let data = data(|row| [(row % 20) as f64, (row % 20) as f64 / 7.0], |row| row as f64);
        assert_eq!(copies(&data), (0..20).map(|row| vec![row, row + 20, row + 40]).collect_vec());
        let folds = Folds::of(&data, 1, 1).unwrap();
        assert!((0..40).all(|row| folds.labels()[row] == folds.labels()[row + 20]));
    }

    #[test]
    fn coarse_or_missing_features_make_no_copies() {
        let own = |row| row as f64;
        assert!(copies(&data(|row| [(row % 3) as f64; 2], |row| (row % 3) as f64)).is_empty());
        assert!(copies(&data(|row| [(row % 5) as f64, (row % 6) as f64], own)).is_empty());
        assert!(copies(&data(|row| [if row < 9 { f64::NAN } else { own(row) }; 2], |_| 1.0)).is_empty());
        // One feature is too little evidence, unless the runs agree too.
        let size = |row: usize| [(row % 30) as f64, 0.0];
        assert!(copies(&data(size, own)).is_empty());
        assert_eq!(copies(&data(size, |row| (row % 30) as f64)).len(), 30);
    }

    #[test]
    fn a_copy_joins_two_families() {
        let mut data = data(|row| [(row % 59) as f64; 2], |_| 1.0);
        data.groups = (0..60).map(|row| (row / 10).to_string()).collect();
        assert_eq!(units(&data).into_iter().dedup().collect_vec(), [0, 1, 2, 3, 4, 0]);
    }

    #[test]
    fn groups_stay_together_and_folds_are_even() {
        let groups: Vec<_> = (0..120).map(|row| row % 20).collect();
        let folds = Folds::seeded(&groups, 10, 3).unwrap();
        assert!((0..100).all(|row| folds.labels()[row] == folds.labels()[row + 20]));
        assert!(folds.splits().iter().all(|split| split.test.len() == 12 && split.train.len() == 108));
        assert_ne!(folds, Folds::seeded(&groups, 10, 4).unwrap());
    }

    #[test]
    fn one_group_cannot_be_cross_validated() {
        assert!(Folds::seeded(&["a", "a"], 10, 0).is_err());
    }
}
