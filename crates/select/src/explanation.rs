//! Why a model made its plan.

use serde::Serialize;

/// What the similar training instances say of a new one.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// The chance that the plan solves the instance; none for a quality measure.
    pub chance: Option<f64>,
    /// The algorithms, best first.
    pub algorithms: Vec<Forecast>,
    /// The most similar training instances, most similar first.
    pub similar: Vec<Neighbour>,
    /// Whether the features lie far outside those of training, so that the rest deserves little trust.
    pub unfamiliar: bool,
}

/// How one algorithm did on similar instances. Figures are runtimes, none where that is beyond the cutoff, or
/// values of the quality measure.
#[derive(Clone, Debug, Serialize)]
pub struct Forecast {
    /// Its name.
    pub algorithm: String,
    /// The tenth percentile.
    pub low: Option<f64>,
    /// The median.
    pub median: Option<f64>,
    /// The ninetieth percentile.
    pub high: Option<f64>,
}

/// A training instance.
#[derive(Clone, Debug, Serialize)]
pub struct Neighbour {
    /// Its name.
    pub instance: String,
    /// Its share in the forecast.
    pub weight: f64,
}
