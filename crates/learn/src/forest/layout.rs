//! Ranks laid out so that one vector load gives a row's values of sixteen random features.
//!
//! Gathering a random subset of features at each node would take most of the time. Instead there are a few
//! copies of the ranks with shuffled columns; a tree uses one, and each node a window of it at a random offset.

use ndarray::ArrayView2;
use rand::seq::SliceRandom;

/// How many features are tried at once.
pub const LANES: usize = 16;
const MOST_COPIES: usize = 8;
/// Large data gets fewer copies, to stay near this many ranks in all.
const RANK_BUDGET: usize = 1 << 25;

pub struct Layouts(Vec<ColumnLayout>);

pub struct ColumnLayout {
    /// The feature at each position. The first ones are repeated at the end, so that windows wrap around.
    features: Vec<u16>,
    ranks: Vec<u16>,
}

impl Layouts {
    pub fn new(ranks: ArrayView2<u16>) -> Self {
        let copies = (RANK_BUDGET / ranks.len().max(1)).clamp(1, MOST_COPIES);
        Self((0..copies).map(|copy| ColumnLayout::new(ranks, copy)).collect())
    }

    /// Neighbouring trees share a copy, which keeps it in the cache.
    pub fn for_tree(&self, tree: usize, trees: usize) -> &ColumnLayout {
        &self.0[tree * self.0.len() / trees]
    }
}

impl ColumnLayout {
    fn new(ranks: ArrayView2<u16>, copy: usize) -> Self {
        let mut order: Vec<u16> = (0..ranks.ncols() as u16).collect();
        order.shuffle(&mut crate::rng(0, copy));
        let features: Vec<u16> = order.iter().copied().cycle().take(order.len() + LANES - 1).collect();
        let mut shuffled = Vec::with_capacity(ranks.nrows() * features.len());
        for row in ranks.rows() {
            let row = row.to_slice().expect("ranks are stored by row");
            shuffled.extend(features.iter().map(|&feature| row[usize::from(feature)]));
        }
        Self { features, ranks: shuffled }
    }

    /// The number of distinct features.
    pub fn width(&self) -> usize {
        self.features.len().saturating_sub(LANES - 1)
    }

    pub fn feature(&self, position: usize) -> u16 {
        self.features[position]
    }

    #[inline(always)]
    pub fn rank(&self, row: u32, position: usize) -> u16 {
        self.ranks[row as usize * self.features.len() + position]
    }

    #[inline(always)]
    pub fn window(&self, row: u32, start: usize) -> &[u16; LANES] {
        let start = row as usize * self.features.len() + start;
        self.ranks[start..start + LANES].try_into().expect("the range has that length")
    }
}
