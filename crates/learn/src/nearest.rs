//! The training rows nearest to a new one, by the distance between standardised features.

use std::collections::BinaryHeap;
use std::ops::Range;

use fearless_simd::{Level, dispatch};
use itertools::Itertools;
use rayon::prelude::*;

use crate::ranks::{standardise, unstandardise};
use crate::stored::StoredForm;
use crate::stored::v1::NearestRowsV1;
use crate::{Inputs, Point};

/// A distance is summed this many features at a time, and given up once it is too large. Squared differences of so
/// many ranks fit 32 bits.
const STRETCH: usize = 64;
/// Up to so many rows, all are searched: with dozens of features, an exact index would visit nearly all of them too.
const EXACT_ROWS: usize = 10_000;
/// More rows are divided among so many cells.
const CELLS: usize = 256;
/// The nearest cells are searched until they hold so many rows, and this many for each one that is wanted.
const CANDIDATES: usize = 2048;
const CANDIDATES_PER_NEIGHBOUR: usize = 12;

/// Finds near rows: exactly among up to 10,000, and among more by an inverted file (Sivic and Zisserman, 2003), so
/// that a search takes about the same time however many there are.
#[derive(Clone, Debug)]
pub struct NearestRows {
    /// Cell by cell.
    rows: RankedRows,
    /// For each cell, the row that its members are nearest to.
    centres: RankedRows,
    cells: Vec<Range<usize>>,
    width: usize,
}

/// Rows as ranks, which are a quarter the size of standardised features and give the same order of distances.
#[derive(Clone, Debug)]
struct RankedRows {
    numbers: Vec<usize>,
    /// For each stretch of features, its ranks in every row. Most rows are given up after the first, which then
    /// stays in the cache.
    stretches: Vec<Vec<[i16; STRETCH]>>,
}

fn padded(ranks: &[u16]) -> impl Iterator<Item = [i16; STRETCH]> {
    ranks.chunks(STRETCH).map(|ranks| std::array::from_fn(|at| ranks.get(at).map_or(0, |&rank| rank as i16)))
}

impl RankedRows {
    fn new<'a>(rows: impl Iterator<Item = (usize, &'a [u16])>, width: usize) -> Self {
        let mut block = Self { numbers: Vec::new(), stretches: vec![Vec::new(); width.div_ceil(STRETCH)] };
        for (number, ranks) in rows {
            block.numbers.push(number);
            block.stretches.iter_mut().zip(padded(ranks)).for_each(|(stretch, ranks)| stretch.push(ranks));
        }
        block
    }

    /// The numbers of the `count` rows within `spans` that are nearest to `ranks`, the nearest first; of equals,
    /// those that were looked at first.
    fn nearest(
        &self,
        ranks: &[u16],
        spans: impl IntoIterator<Item = Range<usize>>,
        count: usize,
    ) -> Vec<usize> {
        let point = padded(ranks).collect_vec();
        let mut nearest = BinaryHeap::new();
        let mut reach = u64::MAX;
        dispatch!(Level::new(), _simd => {
            for span in spans {
                for row in span {
                    let mut distance = 0;
                    for (stretch, own) in self.stretches.iter().zip(&point) {
                        let differences = stretch[row].iter().zip(own).map(|(a, b)| i32::from(a - b));
                        distance += differences.map(|difference| difference * difference).sum::<i32>() as u64;
                        if distance >= reach {
                            break;
                        }
                    }
                    if distance < reach {
                        nearest.push((distance, self.numbers[row]));
                        if nearest.len() > count {
                            nearest.pop();
                            reach = nearest.peek().map_or(0, |&(farthest, _)| farthest);
                        }
                    }
                }
            }
        });
        nearest.into_sorted_vec().into_iter().map(|(_, number)| number).collect()
    }

    fn nearest_of_all(&self, ranks: &[u16], count: usize) -> Vec<usize> {
        self.nearest(ranks, Some(0..self.numbers.len()), count)
    }
}

impl NearestRows {
    /// Over all rows of `inputs`.
    pub fn new(inputs: &Inputs) -> Self {
        Self::of(&(0..inputs.len()).map(|row| inputs.ranks_of(row)).collect_vec(), inputs.width())
    }

    fn of(rows: &[&[u16]], width: usize) -> Self {
        let spacing = if rows.len() > EXACT_ROWS { rows.len().div_ceil(CELLS) } else { EXACT_ROWS };
        let centres = RankedRows::new(rows.iter().copied().step_by(spacing).enumerate(), width);
        let cell_of: Vec<_> = rows.par_iter().map(|ranks| centres.nearest_of_all(ranks, 1)[0]).collect();
        let order = (0..rows.len()).sorted_by_key(|&row| cell_of[row]).collect_vec();
        let bounds =
            (0..=centres.numbers.len()).map(|cell| order.partition_point(|&row| cell_of[row] < cell));
        Self {
            cells: bounds.tuple_windows().map(|(start, end)| start..end).collect(),
            rows: RankedRows::new(order.iter().map(|&row| (row, rows[row])), width),
            centres,
            width,
        }
    }

    /// The numbers of rows and of features.
    pub fn dim(&self) -> (usize, usize) {
        (self.rows.numbers.len(), self.width)
    }

    /// The `count` rows nearest to `point`, the nearest first; of equals, the earlier.
    pub fn find(&self, point: &Point, count: usize) -> Vec<usize> {
        let mut wanted = CANDIDATES.max(count.saturating_mul(CANDIDATES_PER_NEIGHBOUR));
        let mut spans = Vec::new();
        for cell in self.centres.nearest_of_all(&point.ranks, CELLS) {
            // Rows that are all alike fall into one cell, however many they are.
            let Range { start, end } = self.cells[cell];
            let length = (end - start).min(wanted.max(EXACT_ROWS));
            spans.push(start..start + length);
            wanted = wanted.saturating_sub(length);
            if wanted == 0 {
                break;
            }
        }
        self.rows.nearest(&point.ranks, spans, count)
    }
}

impl StoredForm<'_, NearestRows> for NearestRowsV1 {
    fn of(NearestRows { rows, width, .. }: &NearestRows) -> Self {
        let mut standardised = vec![Vec::new(); rows.numbers.len()];
        for (row, &number) in rows.numbers.iter().enumerate() {
            let ranks = rows.stretches.iter().flat_map(|stretch| stretch[row]).take(*width);
            standardised[number] = ranks.map(|rank| standardise(rank as u16)).collect();
        }
        Self(standardised)
    }

    fn restore(self) -> NearestRows {
        let width = self.0.iter().map(Vec::len).min().unwrap_or(0);
        let ranks =
            self.0.iter().map(|row| row.iter().copied().map(unstandardise).collect_vec()).collect_vec();
        NearestRows::of(&ranks.iter().map(Vec::as_slice).collect_vec(), width)
    }
}

#[cfg(test)]
mod tests {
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

    #[test]
    fn among_many_rows_it_finds_nearly_all_of_the_nearest_also_after_storing() {
        let mut rng = crate::rng(1, 0);
        let values = Array2::from_shape_simple_fn((3 * EXACT_ROWS, 8), || rng.r#gen());
        let inputs = Inputs::new(values.view()).unwrap();
        let nearest = NearestRows::new(&inputs);
        let restored = NearestRowsV1::of(&nearest).restore();
        let mut found = 0;
        for point in (0..20).map(|row| inputs.point(row)) {
            let rows = nearest.find(&point, 50);
            assert_eq!(rows, restored.find(&point, 50));
            let exact = nearest.rows.nearest_of_all(&point.ranks, 50);
            found += rows.iter().filter(|row| exact.contains(row)).count();
        }
        assert!(found > 900, "{found} of 1000");
    }
}
