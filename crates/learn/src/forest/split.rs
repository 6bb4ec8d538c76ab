//! Finding a node's best split among sixteen features at once, one in each vector lane.
//!
//! With targets centred on the node's mean, a split lowers the squared error in proportion to
//! Σ left² / (left weight × right weight), where `left` is an output's weighted sum on the left.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use rand::Rng as _;

use super::layout::{ColumnLayout, LANES};
use super::sample::Sample;
use crate::Rng;

/// Up to this many rows, trying each row's value as a threshold is quicker than a histogram.
const SMALL_NODE: usize = 28;
/// A histogram spans only the node's own range of ranks, so splits get finer as nodes get smaller.
const BINS: usize = 32;

/// Channels are summed in groups that fit the vector registers: this many for several outputs.
pub const GROUP: usize = 8;

/// The rows of a node.
pub struct NodeRows<'a> {
    pub samples: &'a [Sample],
    /// For each sample, `stride` numbers: its weight, each weighted and centred target, then zeros.
    pub channels: &'a [f32],
    /// 2 for one output, else a multiple of [`GROUP`].
    pub stride: usize,
    pub outputs: usize,
    pub weight: f32,
    pub min_leaf: f32,
}

/// Rows whose rank at `position` of the layout is at most `threshold` go left.
#[derive(Clone, Copy)]
pub struct NodeSplit {
    pub gain: f32,
    pub position: usize,
    pub threshold: f32,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Aligned<T>(T);

/// Buffers that are reused from node to node.
#[derive(Default)]
pub struct Splitter {
    /// Each sample's ranks in the current window.
    tile: Vec<Aligned<[f32; LANES]>>,
    /// Each sample's bins in the current window.
    bins: Vec<Aligned<[i32; LANES]>>,
}

/// The best threshold so far in each lane.
struct BestSplit<S: Simd> {
    gain: f32x16<S>,
    threshold: f32x16<S>,
}

impl<S: Simd> BestSplit<S> {
    #[inline(always)]
    fn offer(
        &mut self,
        node: &NodeRows,
        threshold: f32x16<S>,
        high: f32x16<S>,
        left: f32x16<S>,
        squares: f32x16<S>,
    ) {
        let right = -left + node.weight;
        let gain = squares / (left * right);
        let better =
            gain.simd_gt(self.gain) & left.min(right).simd_ge(node.min_leaf) & threshold.simd_lt(high);
        self.gain = better.select(gain, self.gain);
        self.threshold = better.select(threshold, self.threshold);
    }
}

impl Splitter {
    pub fn reserve(&mut self, samples: usize) {
        self.tile.resize(samples.max(self.tile.len()), Aligned::default());
        self.bins.resize(self.tile.len(), Aligned::default());
    }

    /// The best split on the `lanes` features from `start` on: at any threshold, or at random ones if given `rng`.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        node: &NodeRows,
        layout: &ColumnLayout,
        (start, lanes): (usize, usize),
        rng: Option<&mut Rng>,
    ) -> Option<NodeSplit> {
        let count = node.samples.len();
        let (mut low, mut high) = (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, 0.0));
        for (slot, sample) in self.tile.iter_mut().zip(node.samples) {
            let window = layout.window(sample.row, start);
            let ranks = f32x16::from_fn(
                simd,
                #[inline(always)]
                |lane| f32::from(window[lane]),
            );
            ranks.store_array(&mut slot.0);
            (low, high) = (low.min(ranks), high.max(ranks));
        }

        let lane = f32x16::from_fn(
            simd,
            #[inline(always)]
            |lane| lane as f32,
        );
        let unused = lane.simd_ge(lanes as f32);
        let high = unused.select(low, high);
        if !low.simd_lt(high).any_true() {
            return None;
        }
        let mut best = BestSplit { gain: f32x16::splat(simd, -1.0), threshold: low };
        if let Some(rng) = rng {
            let bits: [u64; 4] = [rng.r#gen(), rng.r#gen(), rng.r#gen(), rng.r#gen()];
            let share = f32x16::from_fn(
                simd,
                #[inline(always)]
                |lane| f32::from((bits[lane / 4] >> (lane % 4 * 16)) as u16),
            );
            self.try_threshold(simd, node, low + (high - low) * share * (1.0 / 65536.0), high, &mut best);
        } else if count <= SMALL_NODE && node.stride == 2 {
            self.try_each_row(simd, node, high, &mut best);
        } else if count <= SMALL_NODE {
            for ranks in &self.tile[..count] {
                self.try_threshold(simd, node, f32x16::load_array_ref(simd, &ranks.0), high, &mut best);
            }
        } else {
            self.try_histogram(simd, node, lanes, (low, high), &mut best);
        }
        let gain = best.gain.reduce_max();
        let lane = best.gain.simd_eq(gain).to_bitmask().trailing_zeros() as usize % LANES;
        (gain >= 0.0).then(|| NodeSplit {
            gain,
            position: start + lane,
            threshold: best.threshold.to_array()[lane],
        })
    }

    #[inline(always)]
    fn try_threshold<S: Simd>(
        &self,
        simd: S,
        node: &NodeRows,
        threshold: f32x16<S>,
        high: f32x16<S>,
        best: &mut BestSplit<S>,
    ) {
        if node.stride == 2 {
            let [[weight, sum]] = self.left_sums(simd, node.channels.chunks(2), [threshold]);
            return best.offer(node, threshold, high, weight, sum * sum);
        }
        let (mut weight, mut squares) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for first in (0..node.stride).step_by(GROUP) {
            let [sums]: [[_; GROUP]; 1] =
                self.left_sums(simd, node.channels[first..].chunks(node.stride), [threshold]);
            if first == 0 {
                weight = sums[0];
            } else {
                squares += sums[0] * sums[0];
            }
            for &sum in &sums[1..] {
                squares += sum * sum;
            }
        }
        best.offer(node, threshold, high, weight, squares);
    }

    /// Tries each row's ranks as thresholds for one output. Several at once hide how long each addition takes.
    #[inline(always)]
    fn try_each_row<S: Simd>(&self, simd: S, node: &NodeRows, high: f32x16<S>, best: &mut BestSplit<S>) {
        const AT_ONCE: usize = 4;
        for rows in self.tile[..node.samples.len()].chunks(AT_ONCE) {
            let thresholds: [_; AT_ONCE] = std::array::from_fn(
                #[inline(always)]
                |at| f32x16::load_array_ref(simd, &rows[at.min(rows.len() - 1)].0),
            );
            let sums = self.left_sums(
                simd,
                node.channels.as_chunks::<2>().0.iter().map(|pair| &pair[..]),
                thresholds,
            );
            for ([weight, sum], threshold) in sums.into_iter().zip(thresholds) {
                best.offer(node, threshold, high, weight, sum * sum);
            }
        }
    }

    /// For each threshold, the sums of each sample's first `N` channels over the samples at or below it.
    #[inline(always)]
    fn left_sums<'a, S: Simd, const N: usize, const T: usize>(
        &self,
        simd: S,
        channels: impl Iterator<Item = &'a [f32]>,
        thresholds: [f32x16<S>; T],
    ) -> [[f32x16<S>; N]; T] {
        let mut sums = [[f32x16::splat(simd, 0.0); N]; T];
        for (ranks, channels) in self.tile.iter().zip(channels) {
            let ranks = f32x16::load_array_ref(simd, &ranks.0);
            for (sums, &threshold) in sums.iter_mut().zip(&thresholds) {
                let left = ranks.simd_le(threshold);
                for (sum, &value) in sums.iter_mut().zip(&channels[..N]) {
                    *sum = left.select(*sum + value, *sum);
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn try_histogram<S: Simd>(
        &mut self,
        simd: S,
        node: &NodeRows,
        lanes: usize,
        (low, high): (f32x16<S>, f32x16<S>),
        best: &mut BestSplit<S>,
    ) {
        // Whole ranks per bin. A rank's middle is never near a bin's edge, so rounding cannot misplace it.
        let width = ((high - low + 1.0) * (1.0 / BINS as f32)).ceil();
        let (per_rank, origin) = (f32x16::splat(simd, 1.0) / width, low - 0.5);
        let bins = &mut self.bins[..node.samples.len()];
        for (bins, ranks) in bins.iter_mut().zip(&self.tile) {
            let bin: i32x16<S> = ((f32x16::load_array_ref(simd, &ranks.0) - origin) * per_rank).to_int();
            bin.store_array(&mut bins.0);
        }

        let zero = f32x16::splat(simd, 0.0);
        let (mut weights, mut squares) = ([zero; BINS], [zero; BINS]);
        for first in (0..=node.outputs).step_by(2) {
            let mut histogram = Aligned([[[0.0; 2]; LANES]; BINS]);
            let channels = &node.channels[first..];
            match lanes {
                ..=4 => scatter::<4>(&mut histogram.0, bins, channels, node.stride),
                5..=8 => scatter::<8>(&mut histogram.0, bins, channels, node.stride),
                9..=12 => scatter::<12>(&mut histogram.0, bins, channels, node.stride),
                _ => scatter::<LANES>(&mut histogram.0, bins, channels, node.stride),
            }
            let (mut even, mut odd) = (zero, zero);
            for (bin, pairs) in histogram.0.iter().enumerate() {
                let (front, back) = pairs.as_flattened().split_at(LANES);
                let pair = f32x16::from_slice(simd, front).deinterleave(f32x16::from_slice(simd, back));
                (even, odd) = (even + pair.0, odd + pair.1);
                if first == 0 {
                    (weights[bin], squares[bin]) = (even, odd * odd);
                } else {
                    squares[bin] += even * even + odd * odd;
                }
            }
        }
        let mut threshold = origin;
        for bin in 0..BINS - 1 {
            threshold += width;
            best.offer(node, threshold, high, weights[bin], squares[bin]);
        }
    }
}

/// Adds each sample's pair of channels to its bin in each of the first `N` lanes.
#[inline(always)]
fn scatter<const N: usize>(
    histogram: &mut [[[f32; 2]; LANES]; BINS],
    bins: &[Aligned<[i32; LANES]>],
    channels: &[f32],
    stride: usize,
) {
    for (bins, channels) in bins.iter().zip(channels.chunks(stride)) {
        let pair = [channels[0], channels[1]];
        for (lane, &bin) in bins.0[..N].iter().enumerate() {
            let cell = &mut histogram[bin as usize % BINS][lane];
            *cell = [cell[0] + pair[0], cell[1] + pair[1]];
        }
    }
}
