//! Forests and other models. This crate knows nothing of solvers or scenarios.
//!
//! Feature values become [`Inputs`] once, and any number of models are then fitted on them by a
//! [`Learner`]. Shapes are (rows, features) and (rows, outputs); a missing feature value is NaN.

mod clusters;
mod forest;
mod inputs;
mod models;
mod nearest;
mod neural;
mod ranks;
mod reduce;
pub mod search;
pub mod stored;

pub use clusters::{Clusters, squared_distance};
pub use forest::{Forest, ForestSettings, NeighbourForest, OutOfBag, Sampling, Splits};
pub use inputs::{Encoder, Inputs, Point};
pub use models::{Learner, ModelKind, ModelSettings, Predict, Predictor, Task, TaskKind};
pub use nearest::NearestRows;
pub use neural::{ConvNet, IMAGE_SIDE};
pub use reduce::{Projection, most_informative};

/// The generator behind all randomness. Its stream is fixed, so results repeat on any machine.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// The seed of the `index`th part of a job, so that parts can run in any order.
pub fn derive_seed(seed: u64, index: usize) -> u64 {
    use rand::{RngCore, SeedableRng};
    let mut mixer = rand_xoshiro::SplitMix64::seed_from_u64(seed);
    rand_xoshiro::SplitMix64::seed_from_u64(mixer.next_u64() ^ index as u64).next_u64()
}

/// The generator of the `index`th part of a job.
pub fn rng(seed: u64, index: usize) -> Rng {
    rand::SeedableRng::seed_from_u64(derive_seed(seed, index))
}

/// Why a model could not be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are more features than a tree can number.
    #[error("{0} features are more than the limit of {limit}", limit = ranks::MOST_FEATURES)]
    TooManyFeatures(usize),
    /// The library or outside code that fits the model failed.
    #[error("fitting a model: {0}")]
    Fit(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// For `map_err`: wraps the failure of a library or of outside code.
    pub fn fit(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Fit(cause.into())
    }
}
