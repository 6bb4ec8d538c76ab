//! What a model for each pair of algorithms will cost, told before the wait.

use std::time::Instant;

use itertools::Itertools;
use solvefolio_scenario::Dataset;

use crate::checked::CheckedConfig;

/// Fewer pairs are not worth a word.
const MANY_PAIRS: usize = 2000;
/// The cost is extrapolated from the pairs of so many algorithms.
const PROBED: usize = 4;

fn pairs(algorithms: usize) -> usize {
    algorithms * algorithms.saturating_sub(1) / 2
}

impl CheckedConfig {
    /// What one training on `data` will cost, if the selector fits a model for each of very many pairs.
    pub fn cost_warning(&self, data: &Dataset) -> Option<String> {
        let algorithms = data.algorithms.len().min(self.keep.unwrap_or(usize::MAX));
        if !self.builtin.fits_pairs || pairs(algorithms) < MANY_PAIRS {
            return None;
        }
        // One algorithm has no pair, so it shows what does not grow with them.
        let (fixed_seconds, fixed_bytes) = self.probe(data, 1)?;
        let (seconds, bytes) = self.probe(data, PROBED)?;
        let scale = pairs(algorithms) as f64 / pairs(PROBED) as f64;
        let minutes = ((seconds - fixed_seconds).max(0.0) * scale / 60.0).ceil();
        let gigabytes = (bytes - fixed_bytes) * scale / 1e9;
        Some(format!(
            "'{}' fits a model for each of {} pairs of algorithms, which takes roughly {minutes} min and \
             {gigabytes:.1} GB for each fold or training; --keep 20 first picks 20 algorithms, with {} pairs",
            self.selector,
            pairs(algorithms),
            pairs(20),
        ))
    }

    /// The seconds and bytes of training on so many `algorithms`, spread over all.
    fn probe(&self, data: &Dataset, algorithms: usize) -> Option<(f64, f64)> {
        let spread = (0..algorithms).map(|index| index * data.algorithms.len() / algorithms).collect_vec();
        let few = data.with_algorithms(&spread);
        let start = Instant::now();
        let trained = self.train(&few, None, 1).ok()?;
        Some((start.elapsed().as_secs_f64(), trained.selector.to_bytes().ok()?.len() as f64))
    }
}
