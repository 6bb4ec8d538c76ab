//! A forest that says which training rows are like a new one: those that share its leaves.

use ndarray::{Array2, ArrayView2};
use rand::Rng as _;
use serde::{Deserialize, Serialize};

use super::ForestSettings;
use super::grow::{Targets, each_tree};
use super::sample::left_out;
use super::split::GROUP;
use super::tree::{Tree, for_each_leaf};
use crate::{Inputs, Point, Rng};

/// Each tree splits on this many random mixtures of the outputs. Mixtures keep distances about as they
/// are, make the trees differ, and make the cost of a split independent of the number of outputs.
const SKETCH: usize = GROUP - 1;

/// A forest whose prediction is a weight for each training row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NeighbourForest {
    /// A leaf's payload is its only row or, from `rows` on, where its entry starts in the list beside the
    /// tree: a count, then that many rows.
    trees: Vec<(Tree, Box<[u32]>)>,
    rows: usize,
}

/// For each training row, its leaves in the trees that did not see it.
pub struct OutOfBag(Vec<Vec<(u32, u32)>>);

impl NeighbourForest {
    /// Groups rows with similar `targets`.
    pub fn fit(
        inputs: &Inputs,
        targets: ArrayView2<f64>,
        settings: &ForestSettings,
        seed: u64,
    ) -> (Self, OutOfBag) {
        let exact = Targets::new(targets);
        let grown = each_tree(inputs, None, settings, seed, |mut seedling| {
            let sketch = (exact.outputs > SKETCH).then(|| sketch(&exact, &mut seedling.rng));
            let unseen = left_out(seedling.samples(), inputs.len());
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
            let mut leaves = Vec::with_capacity(unseen.len());
            let note = |index: usize, leaf| leaves.push((unseen[index], leaf));
            for_each_leaf(unseen.len(), |index| (&tree, inputs.ranks_of(unseen[index])), note);
            ((tree, members.into()), leaves)
        });
        let mut out_of_bag = vec![Vec::new(); inputs.len()];
        for (tree, (_, leaves)) in grown.iter().enumerate() {
            leaves.iter().for_each(|&(row, leaf)| out_of_bag[row].push((tree as u32, leaf)));
        }
        let trees = grown.into_iter().map(|(tree, _)| tree).collect();
        (Self { trees, rows: inputs.len() }, OutOfBag(out_of_bag))
    }

    /// The rows that share leaves with `point`, in ascending order, with weights that sum to 1.
    pub fn neighbours(&self, point: &Point) -> Vec<(u32, f32)> {
        let mut leaves = Vec::with_capacity(self.trees.len());
        let pair = |tree: usize| (&self.trees[tree].0, &point.ranks[..]);
        for_each_leaf(self.trees.len(), pair, |tree, leaf| leaves.push((tree as u32, leaf)));
        self.weigh(&leaves)
    }

    /// The neighbours of a training row as if it were new. It has none if every tree saw it.
    pub fn neighbours_out_of_bag(&self, out_of_bag: &OutOfBag, row: usize) -> Vec<(u32, f32)> {
        self.weigh(&out_of_bag.0[row])
    }

    fn weigh(&self, leaves: &[(u32, u32)]) -> Vec<(u32, f32)> {
        let (mut weights, mut rows) = (vec![0.0; self.rows], Vec::new());
        for &(tree, leaf) in leaves {
            let only = [leaf];
            let members = (leaf as usize).checked_sub(self.rows).map_or(&only[..], |start| {
                let entry = &self.trees[tree as usize].1[start..];
                &entry[1..=entry[0] as usize]
            });
            let share = 1.0 / (members.len() * leaves.len()) as f32;
            for &row in members {
                if weights[row as usize] == 0.0 {
                    rows.push(row);
                }
                weights[row as usize] += share;
            }
        }
        rows.sort_unstable();
        rows.into_iter().map(|row| (row, weights[row as usize])).collect()
    }
}

fn sketch(targets: &Targets, rng: &mut Rng) -> Targets {
    let shape = (targets.values.len() / targets.outputs, targets.outputs);
    let signs =
        Array2::from_shape_simple_fn((targets.outputs, SKETCH), || if rng.r#gen() { 1.0 } else { -1.0 });
    // With factors of ±1 the product is the same with and without fused multiply-add.
    let mixed = ArrayView2::from_shape(shape, &targets.values).expect("stored by row").dot(&signs);
    Targets { values: mixed.iter().copied().collect(), outputs: SKETCH, scale: 1.0 }
}
