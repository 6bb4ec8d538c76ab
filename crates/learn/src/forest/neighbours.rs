//! A forest that says which training rows are like a new one: those that share its leaves.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use ndarray::ArrayView2;
use rand::Rng as _;

use super::ForestSettings;
use super::grow::{Targets, each_tree};
use super::sample::{Sample, drawn};
use super::split::GROUP;
use super::tree::{Tree, for_each_leaf};
use crate::stored::v1::NeighbourForestV1;
use crate::{Inputs, Point, Rng};

/// Each tree splits on this many random mixtures of the outputs. Mixtures keep distances about as they
/// are, make the trees differ, and make the cost of a split independent of the number of outputs.
const SKETCH: usize = GROUP - 1;

/// A forest whose prediction is a weight for each training row.
#[derive(Clone, Debug)]
pub struct NeighbourForest {
    /// A leaf's payload is its only row or, from `rows` on, where its entry starts in the list beside the
    /// tree: a count, then that many rows.
    trees: Vec<(Tree, Box<[u32]>)>,
    rows: usize,
}

/// Which trees did not see each training row.
pub struct OutOfBag<'a> {
    inputs: &'a Inputs,
    /// For each tree, whether it was grown on each row.
    seen: Vec<Vec<bool>>,
}

impl NeighbourForest {
    /// Groups rows with similar `targets`.
    pub fn fit<'a>(
        inputs: &'a Inputs,
        targets: ArrayView2<f64>,
        settings: &ForestSettings,
        seed: u64,
    ) -> (Self, OutOfBag<'a>) {
        let exact = Targets::new(targets);
        let grown = each_tree(inputs, None, settings, seed, |mut seedling| {
            let signs = (exact.outputs > SKETCH).then(|| signs(exact.outputs, &mut seedling.rng));
            let sketch = signs.map(|signs| sketch(&exact, &signs, seedling.samples()));
            let seen = drawn(seedling.samples(), inputs.len());
            let mut members = Vec::new();
            let tree = seedling.grow(sketch.as_ref().unwrap_or(&exact), &mut |samples, _| {
                if let [only] = samples {
                    return only.row;
                }
                let payload = inputs.len() + members.len();
                members.push(samples.len() as u32);
                members.extend(samples.iter().map(|sample| sample.row));
                payload as u32
            });
            ((tree, members.into()), seen)
        });
        let (trees, seen) = grown.into_iter().unzip();
        (Self { trees, rows: inputs.len() }, OutOfBag { inputs, seen })
    }

    /// How many rows it was fitted on.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The rows that share leaves with `point`, in ascending order, with weights that sum to 1.
    pub fn neighbours(&self, point: &Point) -> Vec<(u32, f32)> {
        self.neighbours_in(&Vec::from_iter(0..self.trees.len()), &point.ranks)
    }

    /// The neighbours of a training row as if it were new. It has none if every tree saw it.
    pub fn neighbours_out_of_bag(&self, out_of_bag: &OutOfBag, row: usize) -> Vec<(u32, f32)> {
        let trees = (0..self.trees.len()).filter(|&tree| !out_of_bag.seen[tree][row]);
        self.neighbours_in(&Vec::from_iter(trees), out_of_bag.inputs.ranks_of(row))
    }

    fn neighbours_in(&self, trees: &[usize], ranks: &[u16]) -> Vec<(u32, f32)> {
        let mut leaves = Vec::with_capacity(trees.len());
        let pair = |index: usize| (&self.trees[trees[index]].0, ranks);
        for_each_leaf(trees.len(), pair, |index, leaf| leaves.push((trees[index] as u32, leaf)));
        self.weigh(&leaves)
    }

    fn weigh(&self, leaves: &[(u32, u32)]) -> Vec<(u32, f32)> {
        // A bit for each row that has a weight gives them in order, without sorting.
        let (mut weights, mut present) = (vec![0.0; self.rows], vec![0u64; self.rows.div_ceil(64)]);
        for &(tree, leaf) in leaves {
            let only = [leaf];
            let members = (leaf as usize).checked_sub(self.rows).map_or(&only[..], |start| {
                let entry = self.trees[tree as usize].1.get(start..).and_then(<[u32]>::split_first);
                entry.and_then(|(&count, rest)| rest.get(..count as usize)).unwrap_or_default()
            });
            let share = 1.0 / (members.len() * leaves.len()) as f32;
            for &row in members.iter().filter(|&&row| (row as usize) < self.rows) {
                present[row as usize / 64] |= 1 << (row % 64);
                weights[row as usize] += share;
            }
        }
        let mut rows = Vec::with_capacity(present.iter().map(|bits| bits.count_ones() as usize).sum());
        for (word, mut bits) in present.into_iter().enumerate() {
            while bits != 0 {
                let row = 64 * word + bits.trailing_zeros() as usize;
                rows.push((row as u32, weights[row]));
                bits &= bits - 1;
            }
        }
        rows
    }
}

/// For each output, its factor in each mixture. The last is padding.
fn signs(outputs: usize, rng: &mut Rng) -> Vec<[f32; GROUP]> {
    let mut sign = |mixture| if mixture < SKETCH && rng.r#gen() { 1.0 } else { -1.0 };
    (0..outputs).map(|_| std::array::from_fn(&mut sign)).collect()
}

/// The mixtures of the rows of `samples`. On so few columns, a general matrix product mostly copies.
fn sketch(targets: &Targets, signs: &[[f32; GROUP]], samples: &[Sample]) -> Targets {
    const AT_ONCE: usize = 8;
    let mut values = vec![0.0; targets.values.len() / targets.outputs * SKETCH];
    dispatch!(Level::new(), simd => {
        for samples in samples.chunks(AT_ONCE) {
            let rows: [_; AT_ONCE] = std::array::from_fn(|at| &targets.of(samples[at % samples.len()].row)[..signs.len()]);
            let mut sums = [f32x8::splat(simd, 0.0); AT_ONCE];
            for (output, signs) in signs.iter().enumerate() {
                let signs = f32x8::load_array_ref(simd, signs);
                for (sum, row) in sums.iter_mut().zip(rows) {
                    *sum += signs * row[output];
                }
            }
            for (sample, sum) in samples.iter().zip(sums) {
                values[sample.row as usize * SKETCH..][..SKETCH].copy_from_slice(&sum.to_array()[..SKETCH]);
            }
        }
    });
    Targets { values, outputs: SKETCH, scale: 1.0 }
}

crate::stored_as!(NeighbourForest => NeighbourForestV1<'a>, trees, rows);
