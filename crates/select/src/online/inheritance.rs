//! What an online learner takes over from a trained model.

use rand::Rng as _;
use rand::distributions::WeightedIndex;
use serde::{Deserialize, Serialize};
use solvefolio_learn::Rng;

use super::{Attempt, Experience};
use crate::schedule::Weighted;
use crate::similarity::Similarity;
use crate::view::View;

/// How likely a donor is to have solved within a time that the instance outlasted.
const MISMATCH: f64 = 0.1;

/// A model's way of finding similar ones among its training instances.
#[derive(Clone, Serialize, Deserialize)]
pub struct Likeness {
    pub view: View,
    pub similarity: Similarity,
}

/// Draws one of the `donors`, on which every algorithm was run, by its weight and by how well it fits `attempts`.
/// Its runs can stand in for those that were not made, and keep how the algorithms succeed and fail together.
pub fn donor<'a>(
    history: &'a [Experience],
    donors: &Weighted,
    attempts: &[Attempt],
    cutoff: f64,
    rng: &mut Rng,
) -> Option<&'a [Attempt]> {
    let fit = |own: &Attempt, theirs: &Attempt| match (own.solved, theirs.solved) {
        (true, true) => {
            1.0 / (1.0 + libm::log((own.seconds + cutoff / 1e3) / (theirs.seconds + cutoff / 1e3)).powi(2))
        }
        (true, false) => MISMATCH * MISMATCH.max(own.seconds / cutoff),
        (false, true) if theirs.seconds < own.seconds => MISMATCH,
        (false, _) => 1.0,
    };
    let runs = |row: u32| &history[row as usize].attempts[..];
    let chances = donors.iter().map(|&(row, weight)| {
        let same =
            |own: &Attempt| runs(row).binary_search_by_key(&own.algorithm, |theirs| theirs.algorithm).ok();
        f64::from(weight)
            * attempts.iter().filter_map(|own| Some(fit(own, &runs(row)[same(own)?]))).product::<f64>()
    });
    Some(runs(donors[rng.sample(WeightedIndex::new(chances).ok()?)].0))
}
