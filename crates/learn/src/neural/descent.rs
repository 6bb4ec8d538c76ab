//! The one training loop: weighted squared loss, AdamW on shuffled batches, and a falling learning rate.

use candle_core::{Device::Cpu, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use ndarray::{ArrayView2, Axis};
use rand::Rng as _;
use rand::seq::SliceRandom;

use super::network::{DenseLayer, Network};
use super::training::Trainer;
use crate::{Error, Rng, rng};

const WEIGHT_DECAY: f64 = 0.05;

impl Trainer<'_> {
    /// `inputs` gives a row's inputs, and may vary them at random.
    pub fn run(&self, inputs: impl Fn(usize, &mut Rng) -> Vec<f32>) -> Result<Network, Error> {
        let means = self.targets.mean_axis(Axis(0)).filter(|means| !means.is_empty());
        let means = means.ok_or_else(|| Error::fit("a neural network needs a row and an output"))?;
        let centred = &self.targets - &means;
        // One scale for all outputs leaves their shares of the loss as they are.
        let scale = centred.std(0.0);
        if !scale.is_finite() {
            return Err(Error::fit("a neural network needs finite targets"));
        }
        let scaled = centred.mapv(|target| if scale > 0.0 { (target / scale) as f32 } else { 0.0 });
        let layers = self.descend(scaled.view(), inputs).map_err(Error::fit)?;
        Ok(Network { layers, means: means.to_vec(), scale })
    }

    fn descend(
        &self,
        targets: ArrayView2<f32>,
        inputs: impl Fn(usize, &mut Rng) -> Vec<f32>,
    ) -> candle_core::Result<Vec<DenseLayer>> {
        let random = &mut rng(self.seed, 0);
        let layers: Vec<_> =
            self.shapes.iter().map(|&shape| initial(shape, random)).collect::<Result<_, _>>()?;
        let settings = ParamsAdamW { weight_decay: WEIGHT_DECAY, ..ParamsAdamW::default() };
        let mut optimiser = AdamW::new(layers.concat(), settings)?;
        let (weights, mut order) = (self.relative_weights(), Vec::from_iter(0..targets.nrows()));
        for epoch in 0..self.epochs {
            optimiser.set_learning_rate(self.learning_rate * (1.0 - epoch as f64 / self.epochs as f64));
            order.shuffle(random);
            // Equal batches, so that no small last one takes a wild step.
            for rows in order.chunks(order.len().div_ceil(order.len().div_ceil(self.batch))) {
                let batch = |values: Vec<f32>| Tensor::from_vec(values, (rows.len(), ()), &Cpu);
                let mut values =
                    batch(rows.iter().map(|&row| inputs(row, random)).collect::<Vec<_>>().concat())?;
                for (index, [weights, biases]) in layers.iter().enumerate() {
                    let runs = values.reshape(((), weights.dim(0)?))?;
                    values =
                        if index > 0 { runs.relu()? } else { runs }.matmul(weights)?.broadcast_add(biases)?;
                }
                let errors =
                    (values - batch(rows.iter().flat_map(|&row| targets.row(row)).copied().collect())?)?;
                let weighted =
                    errors.sqr()?.broadcast_mul(&batch(rows.iter().map(|&row| weights[row]).collect())?)?;
                optimiser.backward_step(&weighted.mean_all()?)?;
            }
        }
        let plain = |[weights, biases]: &[Var; 2]| {
            Ok(DenseLayer { weights: weights.flatten_all()?.to_vec1()?, biases: biases.to_vec1()? })
        };
        layers.iter().map(plain).collect()
    }

    /// The rows' weights, with a mean of one.
    fn relative_weights(&self) -> Vec<f32> {
        let rows = self.targets.nrows();
        match self.weights.map(|weights| (weights, weights.iter().sum::<f64>() / rows as f64)) {
            Some((weights, mean)) if mean > 0.0 => {
                weights.iter().map(|weight| (weight / mean) as f32).collect()
            }
            _ => vec![1.0; rows],
        }
    }
}

/// Weights and biases. They are drawn here because candle's generator for the CPU cannot be seeded.
fn initial((inputs, outputs): (usize, usize), random: &mut Rng) -> candle_core::Result<[Var; 2]> {
    let bound = (inputs as f32).sqrt().recip();
    let mut draw = |count| Vec::from_iter((0..count).map(|_| random.gen_range(-bound..bound)));
    Ok([
        Var::from_vec(draw(inputs * outputs), (inputs, outputs), &Cpu)?,
        Var::from_vec(draw(outputs), outputs, &Cpu)?,
    ])
}
