//! A forest that predicts the mean target of a row's leaves.

use ndarray::{Array2, ArrayView2};

use super::ForestSettings;
use super::grow::{Targets, each_tree};
use super::sample::{Sampler, drawn};
use super::tree::{Tree, for_each_leaf};
use crate::stored::v1::ForestV1;
use crate::{Inputs, Point};

/// A forest for regression or classification.
///
/// ```
/// use ndarray::Array2;
/// use solvefolio_learn::{Forest, ForestSettings, Inputs};
///
/// let x = Array2::from_shape_fn((50, 1), |(row, _)| row as f64);
/// let inputs = Inputs::new(x.view())?;
/// let y = x.mapv(|x| if x < 25.0 { 1.0 } else { 3.0 });
/// let forest = Forest::fit(&inputs, y.view(), None, &ForestSettings::default(), 1);
/// assert_eq!(forest.predict(&inputs.encoder().encode(&[40.0])), [3.0]);
/// # Ok::<(), solvefolio_learn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Forest {
    /// With one output a leaf's payload is its value; with several, where its values start.
    trees: Vec<(Tree, Box<[f32]>)>,
    outputs: usize,
    scale: f64,
}

impl Forest {
    /// Fits finite `targets`, with `weights` of zero or more if given.
    pub fn fit(
        inputs: &Inputs,
        targets: ArrayView2<f64>,
        weights: Option<&[f64]>,
        settings: &ForestSettings,
        seed: u64,
    ) -> Self {
        let targets = Targets::new(targets);
        let trees = each_tree(inputs, weights, settings, seed, |seedling| {
            let mut values = Vec::new();
            let tree = seedling.grow(&targets, &mut |_, mean| match mean {
                [mean] => mean.to_bits(),
                _ => {
                    values.extend_from_slice(mean);
                    (values.len() - mean.len()) as u32
                }
            });
            (tree, values.into())
        });
        Self { trees, outputs: targets.outputs, scale: targets.scale }
    }

    /// Fits as [`Forest::fit`] does, and predicts each training row by the trees that did not see it.
    /// A row that every tree saw gets NaN.
    pub fn fit_out_of_bag(
        inputs: &Inputs,
        targets: ArrayView2<f64>,
        weights: Option<&[f64]>,
        settings: &ForestSettings,
        seed: u64,
    ) -> (Self, Array2<f64>) {
        let forest = Self::fit(inputs, targets, weights, settings, seed);
        let sampler = Sampler::new(settings.sampling, inputs.len(), weights);
        let (mut sums, mut counts) = (Array2::zeros(targets.dim()), Array2::<f64>::zeros((inputs.len(), 1)));
        let mut samples = Vec::new();
        for (index, (tree, _)) in forest.trees.iter().enumerate() {
            // The tree's own generator repeats its draw.
            sampler.draw(&mut crate::rng(seed, index), &mut samples);
            let seen = drawn(&samples, inputs.len());
            for row in (0..inputs.len()).filter(|&row| !seen[row]) {
                let sums = sums.row_mut(row).into_slice().expect("stored by row");
                forest.add_leaf(index, tree.leaf(inputs.ranks_of(row)), sums);
                counts[[row, 0]] += 1.0;
            }
        }
        let predictions = sums * forest.scale / counts;
        (forest, predictions)
    }

    /// How many numbers it predicts.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// The mean over the trees, for each output.
    pub fn predict(&self, point: &Point) -> Vec<f64> {
        let mut sums = vec![0.0; self.outputs];
        let pair = |tree: usize| (&self.trees[tree].0, &point.ranks[..]);
        for_each_leaf(self.trees.len(), pair, |tree, payload| self.add_leaf(tree, payload, &mut sums));
        sums.iter_mut().for_each(|sum| *sum = *sum / self.trees.len() as f64 * self.scale);
        sums
    }

    /// Each tree's prediction of the first output. Their spread says how unsure the forest is.
    pub fn predict_by_tree(&self, point: &Point) -> Vec<f64> {
        let (mut values, mut leaf) = (Vec::with_capacity(self.trees.len()), [0.0]);
        let pair = |tree: usize| (&self.trees[tree].0, &point.ranks[..]);
        for_each_leaf(self.trees.len(), pair, |tree, payload| {
            self.add_leaf(tree, payload, &mut leaf);
            values.push(std::mem::take(&mut leaf[0]) * self.scale);
        });
        values
    }

    /// Adds `factor` times the prediction of the only output to `sums`, for every training row.
    pub(crate) fn add_predictions(&self, inputs: &Inputs, factor: f64, sums: &mut [f64]) {
        let factor = factor * self.scale / self.trees.len() as f64;
        for (tree, _) in &self.trees {
            let add = |row: usize, payload| sums[row] += factor * f64::from(f32::from_bits(payload));
            for_each_leaf(inputs.len(), |row| (tree, inputs.ranks_of(row)), add);
        }
    }

    #[inline(always)]
    fn add_leaf(&self, tree: usize, payload: u32, sums: &mut [f64]) {
        if self.outputs == 1 {
            sums[0] += f64::from(f32::from_bits(payload));
        } else {
            let values = self.trees[tree].1.get(payload as usize..).unwrap_or_default();
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += f64::from(value));
        }
    }
}

crate::stored_as!(Forest => ForestV1<'a>, trees, outputs, scale);
