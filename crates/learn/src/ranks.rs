//! Feature values as small integers that keep their order, which is all that a tree needs.

use itertools::Itertools;

use crate::stored::v1::RankingV1;

/// Ranks lie below this.
pub const LEVELS: u16 = 2048;
/// Trees number features in 16 bits.
pub const MOST_FEATURES: usize = 65_000;

/// Maps one feature's values to their quantiles in the training data.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// A value above `cuts[i - 1]` and at most `cuts[i]` has `ranks[i]`.
    cuts: Vec<f64>,
    ranks: Vec<u16>,
    /// Below all values if training saw missing ones, so that trees can split them off. Otherwise the median.
    missing: u16,
    /// The middle training value, for models that cannot take a missing one.
    median: f64,
}

impl Ranking {
    /// The ranking, and the rank of each of `values`. None for a feature that is the same everywhere.
    pub fn fit(values: &[f64]) -> Option<(Self, Vec<u16>)> {
        let sorted = ascending_rows(values);
        let value = |&row: &u32| values[row as usize];
        let median = value(sorted.get(sorted.len() / 2)?);
        let absent = values.len() - sorted.len();
        // Equal values share the middle of their span; rank 0 is kept for missing ones.
        let middle = |below: usize, count: usize| {
            ((2 * below + count) * usize::from(LEVELS - 1) / (2 * values.len())) as u16
        };
        let missing = middle(0, absent);
        let mut by_row = vec![missing; values.len()];
        let mut cuts = Vec::new();
        let mut ranks = Vec::new();
        let mut below = absent;
        let mut previous = value(&sorted[0]);
        for equal in sorted.chunk_by(|a, b| value(a) == value(b)) {
            let own = value(&equal[0]);
            let rank = middle(below, equal.len()) + 1;
            if ranks.last() != Some(&rank) {
                let halfway = previous.midpoint(own);
                cuts.extend(ranks.last().map(|_| if halfway < own { halfway } else { previous }));
                ranks.push(rank);
            }
            equal.iter().for_each(|&row| by_row[row as usize] = rank);
            below += equal.len();
            previous = own;
        }
        let mut ranking = Self { cuts, ranks, missing, median };
        if absent == 0 {
            ranking.missing = ranking.rank(median);
        }
        (absent > 0 || ranking.ranks.len() > 1).then_some((ranking, by_row))
    }

    pub fn is_sound(&self) -> bool {
        self.ranks.len() == self.cuts.len() + 1
            && self.ranks.iter().fold(self.missing, |a, &b| a.max(b)) < LEVELS
    }

    pub fn impute(&self, value: f64) -> f64 {
        if value.is_nan() { self.median } else { value }
    }

    pub fn rank(&self, value: f64) -> u16 {
        let [rank] = search([(self, value)]);
        rank
    }
}

/// The rows of the values that are not missing, by ascending value.
///
/// Single integers sort several times faster than pairs, so a row's number takes the place of its value's last bits.
/// Values that differ only in those are put in order afterwards.
fn ascending_rows(values: &[f64]) -> Vec<u32> {
    let row_bits = values.len().next_power_of_two() as i64 - 1;
    let ordered = |value: f64| {
        let bits = value.to_bits() as i64;
        bits ^ (bits >> 63 & i64::MAX)
    };
    let known = values.iter().zip(0..).filter(|(value, _)| !value.is_nan());
    let mut keys = known.map(|(&value, row): (_, i64)| ordered(value) & !row_bits | row).collect_vec();
    keys.sort_unstable();
    for close in keys.chunk_by_mut(|a, b| a ^ b <= row_bits && a ^ b >= 0).filter(|close| close.len() > 1) {
        close.sort_unstable_by_key(|key| ordered(values[(key & row_bits) as usize]));
    }
    keys.into_iter().map(|key| (key & row_bits) as u32).collect()
}

/// The rank of each of `count` pairs of a ranking and a value.
#[inline(always)]
pub fn ranks<'a>(count: usize, pair: impl Fn(usize) -> (&'a Ranking, f64)) -> Vec<u16> {
    const AT_ONCE: usize = 16;
    let mut ranks = Vec::with_capacity(count + AT_ONCE);
    for start in (0..count).step_by(AT_ONCE) {
        ranks.extend(search::<AT_ONCE>(std::array::from_fn(|lane| pair((start + lane).min(count - 1)))));
    }
    ranks.truncate(count);
    ranks
}

/// Several binary searches in step and without branches, so that their waits for memory overlap.
#[inline(always)]
fn search<const N: usize>(pairs: [(&Ranking, f64); N]) -> [u16; N] {
    let longest = pairs.iter().map(|(ranking, _)| ranking.cuts.len()).max().unwrap_or(0);
    let (mut below, mut step) = ([0; N], (longest + 1).next_power_of_two() / 2);
    while step > 0 {
        for (below, (ranking, value)) in below.iter_mut().zip(pairs) {
            let cut = ranking.cuts.get(*below + step - 1).unwrap_or(&f64::INFINITY);
            *below += std::hint::select_unpredictable(*cut < value, step, 0);
        }
        step /= 2;
    }
    std::array::from_fn(|lane| {
        let (ranking, value) = pairs[lane];
        if value.is_nan() { ranking.missing } else { ranking.ranks[below[lane]] }
    })
}

/// A rank as a number with mean 0 and, without ties, variance 1.
pub fn standardise(rank: u16) -> f64 {
    (f64::from(rank) / f64::from(LEVELS) - 0.5) * 12f64.sqrt()
}

/// The inverse of [`standardise`].
pub fn unstandardise(value: f64) -> u16 {
    (((value / 12f64.sqrt() + 0.5) * f64::from(LEVELS)).round() as u16).min(LEVELS)
}

crate::stored_as!(Ranking => RankingV1<'a>, cuts, ranks, missing, median);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_keep_order_and_put_missing_values_first() {
        let (ranking, _) = Ranking::fit(&[5.0, f64::NAN, 1.0, f64::INFINITY, 5.0, -1e300]).unwrap();
        let ranks = [f64::NAN, -1e300, 1.0, 5.0, f64::INFINITY].map(|value| ranking.rank(value));
        assert!(ranks.is_sorted_by(|a, b| a < b), "{ranks:?}");
        assert_eq!((ranking.rank(2.9), ranking.rank(3.1)), (ranks[2], ranks[3]));
    }

    #[test]
    fn training_rows_get_the_ranks_of_their_values_however_close_those_are() {
        let values = [1f64.next_up(), 0.0, 1.0, f64::NAN, -0.0, (-1f64).next_down(), 1.0, -1.0];
        let (ranking, by_row) = Ranking::fit(&values).unwrap();
        assert_eq!(by_row, values.map(|value| ranking.rank(value)));
        assert!([3, 5, 7, 1, 2, 0].map(|row| by_row[row]).is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn a_value_missing_only_after_training_is_the_median() {
        let (ranking, _) = Ranking::fit(&[3.0, 1.0, 2.0]).unwrap();
        assert_eq!(ranking.rank(f64::NAN), ranking.rank(2.0));
    }

    #[test]
    fn constant_features_have_no_ranking() {
        assert!(Ranking::fit(&[0.0, -0.0]).is_none());
        assert!(Ranking::fit(&[f64::NAN, f64::NAN]).is_none());
        assert!(Ranking::fit(&[2.0, f64::NAN]).is_some());
    }
}
