//! Drawing the rows that a tree learns from.

use rand::Rng as _;
use rand_distr::WeightedAliasIndex;

use super::Sampling;
use crate::Rng;

/// A row, and how much it counts.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub row: u32,
    pub weight: f32,
}

pub struct Sampler {
    sampling: Sampling,
    /// With a mean of 1.
    weights: Vec<f32>,
    /// None where all rows are equally likely.
    table: Option<WeightedAliasIndex<f32>>,
}

impl Sampler {
    /// Weights that are all zero count as equal.
    pub fn new(sampling: Sampling, rows: usize, weights: Option<&[f64]>) -> Self {
        let scaled: Vec<f32> =
            crate::models::normalised(weights, rows).iter().map(|&weight| weight as f32).collect();
        let table = weights.and_then(|_| WeightedAliasIndex::new(scaled.clone()).ok());
        Self { sampling, weights: scaled, table }
    }

    /// Replaces `samples` with a draw, in the order of the rows. It is not empty unless there is no row.
    pub fn draw(&self, rng: &mut Rng, samples: &mut Vec<Sample>) {
        let rows = self.weights.len();
        samples.clear();
        while samples.is_empty() && rows > 0 {
            samples.extend((0..rows as u32).map(|row| Sample { row, weight: 0.0 }));
            match (self.sampling, &self.table) {
                (Sampling::Bootstrap, None) => {
                    (0..rows).for_each(|_| samples[below(rows, rng)].weight += 1.0)
                }
                (Sampling::Bootstrap, Some(table)) => {
                    (0..rows).for_each(|_| samples[rng.sample(table)].weight += 1.0)
                }
                (Sampling::Share(share), _) => {
                    for (sample, &weight) in samples.iter_mut().zip(&self.weights) {
                        sample.weight = if rng.r#gen::<f64>() < share { weight } else { 0.0 };
                    }
                }
            }
            // `retain` would branch on a coin flip for every row.
            let mut kept = 0;
            for index in 0..rows {
                samples[kept] = samples[index];
                kept += usize::from(samples[index].weight > 0.0);
            }
            samples.truncate(kept);
        }
    }
}

/// A number below `bound`, without the rejection loop of `gen_range`: its bias is under 2⁻³².
#[inline(always)]
pub fn below(bound: usize, rng: &mut Rng) -> usize {
    ((u128::from(rng.r#gen::<u64>()) * bound as u128) >> 64) as usize
}

/// For each row below `rows`, whether it is among `samples`.
pub fn drawn(samples: &[Sample], rows: usize) -> Vec<bool> {
    let mut drawn = vec![false; rows];
    samples.iter().for_each(|sample| drawn[sample.row as usize] = true);
    drawn
}
