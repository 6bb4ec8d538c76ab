//! Growing the trees of a forest.

use fearless_simd::{Level, Simd, dispatch};
use ndarray::ArrayView2;
use rayon::prelude::*;

use super::layout::{ColumnLayout, LANES};
use super::sample::{Sample, Sampler, below};
use super::split::{GROUP, NodeRows, NodeSplit, Splitter};
use super::tree::{Tree, TreeNode};
use super::{ForestSettings, Splits};
use crate::{Inputs, Rng};

/// A node with more rows looks for its split among [`SEARCHED_ROWS`] of them, and among all only if those have none.
/// They show a good split as well, and a tree then takes time in proportion to its rows.
const LARGE_NODE: usize = 8192;
const SEARCHED_ROWS: usize = 2048;

/// Targets by row, scaled so that sums of their squares stay far inside the range of `f32`.
#[derive(Clone)]
pub struct Targets {
    pub values: Vec<f32>,
    pub outputs: usize,
    /// What the values were divided by: a power of two, so nothing is lost.
    pub scale: f64,
}

impl Targets {
    pub fn new(targets: ArrayView2<f64>) -> Self {
        let largest = targets.fold(0.0, |largest, value| value.abs().max(largest));
        let scale = if largest.is_normal() { libm::ldexp(1.0, libm::ilogb(largest)) } else { 1.0 };
        Self {
            values: targets.iter().map(|value| (value / scale) as f32).collect(),
            outputs: targets.ncols(),
            scale,
        }
    }

    #[inline(always)]
    pub fn of(&self, row: u32) -> &[f32] {
        &self.values[row as usize * self.outputs..][..self.outputs]
    }
}

/// One tree to be grown. Its samples are drawn already.
pub struct Seedling<'a> {
    grower: &'a mut Grower,
    settings: &'a ForestSettings,
    layout: &'a ColumnLayout,
    random_splits: bool,
    pub rng: Rng,
}

/// Buffers that are reused from tree to tree.
#[derive(Default)]
struct Grower {
    samples: Vec<Sample>,
    spare: Vec<Sample>,
    channels: Vec<f32>,
    mean: Vec<f32>,
    nodes: Vec<TreeNode>,
    pending: Vec<Pending>,
    splitter: Splitter,
}

/// A node that is still to be made, from a range of the samples.
struct Pending {
    start: usize,
    end: usize,
    depth: usize,
    /// The split whose right child it is.
    parent: Option<usize>,
}

/// Hands `grow` a seedling for each tree, in parallel. The result does not depend on the thread count.
pub fn each_tree<T: Send>(
    inputs: &Inputs,
    weights: Option<&[f64]>,
    settings: &ForestSettings,
    seed: u64,
    grow: impl Fn(Seedling) -> T + Sync,
) -> Vec<T> {
    let (sampler, layouts) = (Sampler::new(settings.sampling, inputs.len(), weights), inputs.layouts());
    let trees =
        (0..settings.trees).into_par_iter().with_min_len(4).map_init(Grower::default, |grower, tree| {
            let mut rng = crate::rng(seed, tree);
            sampler.draw(&mut rng, &mut grower.samples);
            let random_splits =
                settings.splits == Splits::Random || settings.splits == Splits::Mixed && tree % 2 == 1;
            // A lone tree, as in boosting, would otherwise always get the first copy.
            let layout =
                layouts.for_tree((tree + seed as usize % settings.trees) % settings.trees, settings.trees);
            grow(Seedling { grower, settings, layout, random_splits, rng })
        });
    trees.collect()
}

impl Seedling<'_> {
    /// The rows that were drawn for this tree.
    pub fn samples(&self) -> &[Sample] {
        &self.grower.samples
    }

    /// Grows the tree. `leaf` turns a leaf's samples and their mean targets into its payload.
    pub fn grow(mut self, targets: &Targets, leaf: &mut dyn FnMut(&[Sample], &[f32]) -> u32) -> Tree {
        dispatch!(Level::new(), simd => self.grow_with(simd, targets, leaf));
        Tree::new(&self.grower.nodes)
    }

    #[inline(always)]
    fn grow_with<S: Simd>(
        &mut self,
        simd: S,
        targets: &Targets,
        leaf: &mut dyn FnMut(&[Sample], &[f32]) -> u32,
    ) {
        let stride = if targets.outputs == 1 { 2 } else { (targets.outputs + 1).next_multiple_of(GROUP) };
        self.grower.prepare(targets.outputs, stride);
        // Bootstrap weights are whole numbers; other weights need room for rounding.
        let min_leaf = self.settings.min_leaf as f32 - 0.99;
        while let Some(Pending { start, end, depth, parent }) = self.grower.pending.pop() {
            let index = self.grower.nodes.len();
            if let Some(parent) = parent {
                self.grower.nodes[parent].set_left_size(index - parent - 1);
            }
            if let [only] = self.grower.samples[start..end] {
                self.grower.nodes.push(TreeNode::leaf(leaf(&[only], targets.of(only.row))));
                continue;
            }
            let (drawn, may_split) = (self.grower.samples.len(), depth < self.settings.max_depth);
            let some = (may_split && end - start > LARGE_NODE)
                .then(|| self.grower.append_some(start, end, &mut self.rng));
            let mut split = None;
            for (start, end) in some.into_iter().chain([(start, end)]) {
                let (weight, varies) = self.grower.summarise(start, end, targets);
                if varies && weight >= 2.0 * min_leaf && may_split {
                    self.grower.centre(start, end, targets, stride);
                    split = self.best_split(simd, (start, end), (targets.outputs, stride), weight, min_leaf);
                }
                if split.is_some() {
                    break;
                }
            }
            self.grower.samples.truncate(drawn);
            let grower = &mut *self.grower;
            match split {
                Some(split) => {
                    let (middle, threshold) = grower.partition(start, end, self.layout, split);
                    grower.nodes.push(TreeNode::split(self.layout.feature(split.position), threshold));
                    grower.pending.push(Pending {
                        start: middle,
                        end,
                        depth: depth + 1,
                        parent: Some(index),
                    });
                    grower.pending.push(Pending { start, end: middle, depth: depth + 1, parent: None });
                }
                None => grower.nodes.push(TreeNode::leaf(leaf(&grower.samples[start..end], &grower.mean))),
            }
        }
    }

    #[inline(always)]
    fn best_split<S: Simd>(
        &mut self,
        simd: S,
        (start, end): (usize, usize),
        (outputs, stride): (usize, usize),
        weight: f32,
        min_leaf: f32,
    ) -> Option<NodeSplit> {
        let Grower { samples, channels, splitter, .. } = &mut *self.grower;
        let channels = &channels[..(end - start) * stride];
        let node = NodeRows { samples: &samples[start..end], channels, stride, outputs, weight, min_leaf };
        let width = self.layout.width();
        // All splits of two rows are equally good.
        let wanted =
            if end - start == 2 { 1 } else { (self.settings.feature_share * width as f64 + 1e-9) as usize };
        let (mut position, mut tried, mut best) = (below(width, &mut self.rng), 0, None::<NodeSplit>);
        while tried < width && (tried < wanted || best.is_none()) {
            let lanes = (if tried < wanted && end - start > 2 { wanted } else { width } - tried).min(LANES);
            let rng = self.random_splits.then_some(&mut self.rng);
            if let Some(split) = splitter.search(simd, &node, self.layout, (position, lanes), rng)
                && best.is_none_or(|best| split.gain > best.gain)
            {
                best = Some(split);
            }
            tried += lanes;
            position += lanes;
            position -= if position >= width { width } else { 0 };
        }
        best
    }
}

impl Grower {
    fn prepare(&mut self, outputs: usize, stride: usize) {
        let count = self.samples.len();
        self.spare.resize(count, Sample::default());
        self.channels.clear();
        self.channels.resize(count * stride, 0.0);
        self.mean.resize(outputs, 0.0);
        self.splitter.reserve(count);
        self.nodes.clear();
        self.pending.push(Pending { start: 0, end: count, depth: 0, parent: None });
    }

    /// Appends one sample from each of [`SEARCHED_ROWS`] equal parts of a node, and gives their range.
    fn append_some(&mut self, start: usize, end: usize, rng: &mut Rng) -> (usize, usize) {
        let (first, edge) = (self.samples.len(), |part| start + part * (end - start) / SEARCHED_ROWS);
        for part in 0..SEARCHED_ROWS {
            self.samples.push(self.samples[edge(part) + below(edge(part + 1) - edge(part), rng)]);
        }
        (first, self.samples.len())
    }

    /// Sets `mean`, and gives the node's weight and whether its targets differ.
    #[inline(always)]
    fn summarise(&mut self, start: usize, end: usize, targets: &Targets) -> (f32, bool) {
        let samples = &self.samples[start..end];
        let Some(first) = samples.first().map(|sample| targets.of(sample.row)) else { return (0.0, false) };
        let (mut weight, mut varies) = (0.0, false);
        if let &[first] = first {
            let mut sum = 0.0;
            for sample in samples {
                let value = targets.values[sample.row as usize];
                (weight, sum, varies) =
                    (weight + sample.weight, sum + sample.weight * value, varies | (value != first));
            }
            self.mean[0] = sum / weight;
        } else {
            self.mean.fill(0.0);
            for sample in samples {
                let values = targets.of(sample.row);
                self.mean.iter_mut().zip(values).for_each(|(sum, value)| *sum += sample.weight * value);
                (weight, varies) = (weight + sample.weight, varies || values != first);
            }
            self.mean.iter_mut().for_each(|sum| *sum /= weight);
        }
        (weight, varies)
    }

    /// Fills `channels` for the node's samples.
    #[inline(always)]
    fn centre(&mut self, start: usize, end: usize, targets: &Targets, stride: usize) {
        let samples = &self.samples[start..end];
        if let &[mean] = &self.mean[..] {
            for (channels, sample) in self.channels.as_chunks_mut().0.iter_mut().zip(samples) {
                *channels = [sample.weight, sample.weight * (targets.values[sample.row as usize] - mean)];
            }
            return;
        }
        for (channels, sample) in self.channels.chunks_exact_mut(stride).zip(samples) {
            channels[0] = sample.weight;
            for ((channel, value), mean) in
                channels[1..].iter_mut().zip(targets.of(sample.row)).zip(&self.mean)
            {
                *channel = sample.weight * (value - mean);
            }
        }
    }

    /// Moves the left samples to the front, without branches. Gives their end, and the rank midway between the sides.
    #[inline(always)]
    fn partition(
        &mut self,
        start: usize,
        end: usize,
        layout: &ColumnLayout,
        split: NodeSplit,
    ) -> (usize, u16) {
        let (samples, limit) = (&mut self.samples[start..end], split.threshold as u16);
        let (mut left, mut right) = (0, 0);
        let (mut gap_below, mut gap_above) = (u16::MAX, u16::MAX);
        for index in 0..samples.len() {
            let sample = samples[index];
            let rank = layout.rank(sample.row, split.position);
            (samples[left], self.spare[right]) = (sample, sample);
            (left, right) = (left + usize::from(rank <= limit), right + usize::from(rank > limit));
            // On the wrong side a difference wraps around to a large number.
            gap_below = gap_below.min(limit.wrapping_sub(rank));
            gap_above = gap_above.min(rank.wrapping_sub(limit + 1));
        }
        samples[left..].copy_from_slice(&self.spare[..right]);
        (start + left, (limit - gap_below).midpoint(limit + 1 + gap_above))
    }
}
