//! A trained network as plain numbers, which predicts without a tensor library.

use crate::stored::v1::{DenseLayerV1, NetworkV1};

/// Maps each run of its inputs to one value per bias. Over one run it is a dense layer; over many, laid
/// out patch by patch, it is a convolution whose stride is the size of its kernel.
#[derive(Clone, Debug)]
pub(super) struct DenseLayer {
    /// Shape (inputs of a run, outputs), row by row.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl DenseLayer {
    fn apply(&self, values: &[f32]) -> Vec<f32> {
        let rows = self.weights.chunks(self.biases.len().max(1));
        let apply_to_run = |run: &[f32]| {
            let mut sums = self.biases.clone();
            for (value, row) in run.iter().zip(rows.clone()) {
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += value * weight);
            }
            sums
        };
        values.chunks(rows.len().max(1)).flat_map(apply_to_run).collect()
    }
}

/// Layers with a rectifier between each two.
#[derive(Clone, Debug)]
pub(super) struct Network {
    pub layers: Vec<DenseLayer>,
    /// The targets were centred on these, and all divided by `scale`.
    pub means: Vec<f64>,
    pub scale: f64,
}

impl Network {
    /// Whether each layer takes what the one before it gives, from so many `inputs` to so many `outputs`.
    pub fn fits(&self, inputs: usize, outputs: usize) -> bool {
        let after = |values: usize, DenseLayer { weights, biases }: &DenseLayer| {
            let run = weights
                .len()
                .checked_div(biases.len())
                .filter(|&run| run > 0 && values.is_multiple_of(run))?;
            Some(values / run * biases.len()).filter(|&after| after <= values.max(biases.len()))
        };
        self.layers.iter().try_fold(inputs, after) == Some(outputs) && self.means.len() == outputs
    }

    pub fn predict(&self, mut values: Vec<f32>) -> Vec<f64> {
        for (index, layer) in self.layers.iter().enumerate() {
            if index > 0 {
                values.iter_mut().for_each(|value| *value = value.max(0.0));
            }
            values = layer.apply(&values);
        }
        values.resize(self.means.len(), 0.0);
        self.means.iter().zip(values).map(|(mean, value)| mean + self.scale * f64::from(value)).collect()
    }
}

/// A standardised value as an input: the mean if it is missing, and never so far out that it swamps the rest.
pub(super) fn input(standardised: f64) -> f32 {
    if standardised.is_nan() { 0.0 } else { standardised.clamp(-8.0, 8.0) as f32 }
}

crate::stored_as!(Network => NetworkV1<'a>, layers, means, scale);
crate::stored_as!(DenseLayer => DenseLayerV1<'a>, weights, biases);
