//! The training rows nearest to a new one, by the distance between standardised features.

use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};

use crate::ranks::{standardise, unstandardise};
use crate::stored::StoredForm;
use crate::stored::v1::NearestRowsV1;
use crate::{Inputs, Point};

/// A distance is summed this many features at a time, and given up once it is too large. Squared differences of so
/// many ranks fit 32 bits.
const STRETCH: usize = 64;

/// Searches all rows: with dozens of features, an index would visit nearly all of them too.
///
/// It holds ranks, which are a quarter the size of standardised features and give the same order of distances.
#[derive(Clone, Debug)]
pub struct NearestRows {
    rows: usize,
    /// For each stretch of features, its ranks in every row. Most rows are given up after the first, which then
    /// stays in the cache.
    stretches: Vec<Vec<[i16; STRETCH]>>,
    width: usize,
}

impl StoredForm<'_, NearestRows> for NearestRowsV1 {
    fn of(NearestRows { rows, stretches, width }: &NearestRows) -> Self {
        let ranks = |row: usize| stretches.iter().flat_map(move |stretch| stretch[row]).take(*width);
        Self((0..*rows).map(|row| ranks(row).map(|rank| standardise(rank as u16)).collect()).collect())
    }

    fn restore(self) -> NearestRows {
        let width = self.0.iter().map(Vec::len).min().unwrap_or(0);
        let ranks = self.0.iter().map(|row| row.iter().copied().map(unstandardise).collect::<Vec<_>>());
        NearestRows::of(ranks, width)
    }
}

fn padded(ranks: &[u16]) -> impl Iterator<Item = [i16; STRETCH]> {
    ranks.chunks(STRETCH).map(|ranks| std::array::from_fn(|at| ranks.get(at).map_or(0, |&rank| rank as i16)))
}

impl NearestRows {
    /// Over all rows of `inputs`.
    pub fn new(inputs: &Inputs) -> Self {
        Self::of((0..inputs.len()).map(|row| inputs.ranks_of(row)), inputs.width())
    }

    fn of(rows: impl ExactSizeIterator<Item = impl AsRef<[u16]>>, width: usize) -> Self {
        let (count, mut stretches) = (rows.len(), vec![Vec::new(); width.div_ceil(STRETCH)]);
        for ranks in rows {
            stretches.iter_mut().zip(padded(ranks.as_ref())).for_each(|(stretch, ranks)| stretch.push(ranks));
        }
        Self { rows: count, stretches, width }
    }

    /// The numbers of rows and of features.
    pub fn dim(&self) -> (usize, usize) {
        (self.rows, self.width)
    }

    /// The `count` rows nearest to `point`, the nearest first; of equals, the earlier.
    pub fn find(&self, point: &Point, count: usize) -> Vec<usize> {
        let point: Vec<_> = padded(&point.ranks).collect();
        let (mut nearest, mut reach) = (BinaryHeap::new(), u64::MAX);
        dispatch!(Level::new(), _simd => {
            for row in 0..self.rows {
                let mut distance = 0;
                for (stretch, own) in self.stretches.iter().zip(&point) {
                    let differences = stretch[row].iter().zip(own).map(|(a, b)| i32::from(a - b));
                    distance += differences.map(|difference| difference * difference).sum::<i32>() as u64;
                    if distance >= reach {
                        break;
                    }
                }
                if distance < reach {
                    nearest.push((distance, row));
                    if nearest.len() > count {
                        nearest.pop();
                        reach = nearest.peek().map_or(0, |&(farthest, _)| farthest);
                    }
                }
            }
        });
        nearest.into_sorted_vec().into_iter().map(|(_, row)| row).collect()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use ndarray::Array2;
    use rand::Rng as _;

    use super::*;
    use crate::squared_distance;

    #[test]
    fn it_agrees_with_sorting_all_distances_also_after_storing() {
        let mut rng = crate::rng(1, 0);
        for width in [0, 3, 64, 150] {
            let inputs =
                Inputs::new(Array2::from_shape_simple_fn((80, width), || rng.r#gen()).view()).unwrap();
            let nearest = NearestRowsV1::of(&NearestRows::new(&inputs)).restore();
            let distance = |row: usize| {
                squared_distance(&inputs.point(row).standardised(), &inputs.point(7).standardised())
            };
            let expected =
                (0..80).sorted_by(|&a, &b| distance(a).total_cmp(&distance(b))).take(9).collect_vec();
            assert_eq!(nearest.find(&inputs.point(7), 9), expected);
        }
    }
}
