//! How far the model of runtimes lets a few runs speak for others.

/// A reach is how much a span counts for the next: see [`Tally::ratio`](super::hazard::Tally::ratio).
#[derive(Clone, Copy)]
pub struct Smoothing {
    /// The reach of an algorithm's successes over all instances.
    pub overall_reach: f32,
    /// The reach of the runs on one instance and on those like it.
    pub local_reach: f32,
    /// The prior of a ratio over similar instances, whose weights sum to 1.
    pub similar_prior: f32,
    /// The hazard of an algorithm without runs, as a share of that of all together.
    pub untried: f32,
}

/// A table has long runs of most algorithms, or can buy them. So a slow starter is not judged by its short ones.
pub const OF_TABLES: Smoothing =
    Smoothing { overall_reach: 0.2, local_reach: 0.35, similar_prior: 0.04, untried: 1.0 };

/// Plans give long runs only to the algorithms that seem best. So short runs must speak for long ones, and the
/// hazard of all together is more than the others would reach.
pub const OF_PLANS: Smoothing =
    Smoothing { overall_reach: 0.35, local_reach: 0.8, similar_prior: 0.02, untried: 0.5 };
