//! A grown tree, and finding a row's leaf in it.

use crate::stored::StoredForm;
use crate::stored::v1::TreeV1;

const LEAF: u16 = u16::MAX;

/// A split or a leaf.
#[derive(Clone, Copy, Debug)]
pub struct TreeNode {
    feature: u16,
    /// Ranks up to this go left.
    threshold: u16,
    /// In a split, how many nodes the left subtree has. In a leaf, whatever the forest keeps there.
    payload: u32,
}

/// Nodes in preorder, as little-endian bytes, so that loading a model is a copy and no more.
///
/// Checking the nodes would take longer than that, so any bytes are a tree: a walk only goes forwards, and ends at
/// a leaf or at the last node. A forest in turn takes any payload.
#[derive(Clone, Debug)]
pub struct Tree(Box<[[u8; 8]]>);

impl TreeNode {
    pub fn leaf(payload: u32) -> Self {
        Self { feature: LEAF, threshold: 0, payload }
    }

    pub fn split(feature: u16, threshold: u16) -> Self {
        Self { feature, threshold, payload: 0 }
    }

    pub fn set_left_size(&mut self, nodes: usize) {
        self.payload = nodes as u32;
    }
}

impl Tree {
    pub fn new(nodes: &[TreeNode]) -> Self {
        let bits = |node: &TreeNode| {
            u64::from(node.feature) | u64::from(node.threshold) << 16 | u64::from(node.payload) << 32
        };
        Self(nodes.iter().map(|node| bits(node).to_le_bytes()).collect())
    }

    #[inline(always)]
    fn node(&self, index: usize) -> TreeNode {
        let bits = self.0.get(index).map_or(LEAF.into(), |bytes| u64::from_le_bytes(*bytes));
        TreeNode { feature: bits as u16, threshold: (bits >> 16) as u16, payload: (bits >> 32) as u32 }
    }

    /// The payload of the leaf of a row with these ranks.
    pub fn leaf(&self, ranks: &[u16]) -> u32 {
        let [payload] = descend([(self, ranks)]);
        payload
    }
}

/// Calls `visit` with the index and leaf payload of each pair of a tree and a row, in order.
#[inline(always)]
pub fn for_each_leaf<'a>(
    count: usize,
    pair: impl Fn(usize) -> (&'a Tree, &'a [u16]),
    mut visit: impl FnMut(usize, u32),
) {
    const AT_ONCE: usize = 8;
    for start in (0..count).step_by(AT_ONCE) {
        let payloads = descend::<AT_ONCE>(std::array::from_fn(|lane| pair((start + lane).min(count - 1))));
        (start..count).zip(payloads).for_each(|(index, payload)| visit(index, payload));
    }
}

/// Walks several trees in step and without branches, so that their cache misses overlap.
#[inline(always)]
fn descend<const N: usize>(pairs: [(&Tree, &[u16]); N]) -> [u32; N] {
    let mut at = [0; N];
    loop {
        let mut moved = 0;
        for (at, (tree, ranks)) in at.iter_mut().zip(pairs) {
            let node = tree.node(*at);
            let inner = usize::from(node.feature != LEAF);
            let rank = ranks.get(usize::from(node.feature) * inner).copied().unwrap_or(0);
            *at += inner * (1 + usize::from(rank > node.threshold) * node.payload as usize);
            moved |= inner;
        }
        if moved == 0 {
            return std::array::from_fn(|lane| pairs[lane].0.node(at[lane]).payload);
        }
    }
}

impl<'a> StoredForm<'a, Tree> for TreeV1<'a> {
    fn of(tree: &'a Tree) -> Self {
        Self(tree.0.as_flattened())
    }

    fn restore(self) -> Tree {
        Tree(self.0.as_chunks().0.into())
    }
}
