//! A network's shape, and how to train it. Only the feature `neural` brings the means.

use ndarray::ArrayView2;

#[cfg_attr(not(feature = "neural"), expect(dead_code))]
pub(super) struct Trainer<'a> {
    /// For each layer, the inputs of a run and its outputs.
    pub shapes: &'a [(usize, usize)],
    /// Shape (rows, outputs).
    pub targets: ArrayView2<'a, f64>,
    pub weights: Option<&'a [f64]>,
    pub epochs: usize,
    pub batch: usize,
    pub learning_rate: f64,
    pub seed: u64,
}

#[cfg(not(feature = "neural"))]
impl Trainer<'_> {
    pub fn run(
        &self,
        _: impl Fn(usize, &mut crate::Rng) -> Vec<f32>,
    ) -> Result<super::network::Network, crate::Error> {
        Err(crate::Error::fit(
            "this build cannot train neural networks; build with the cargo feature 'neural'",
        ))
    }
}
