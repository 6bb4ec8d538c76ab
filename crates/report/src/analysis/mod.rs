//! Statistics on solvers and features. Nothing here knows how it is shown.

mod contribution;
mod correlation;
mod finishes;
mod importance;
mod ranks;

pub use contribution::{Contribution, contributions};
pub use correlation::{rank_correlations, similar_together};
pub use finishes::Finishes;
pub use importance::importances;
pub use ranks::{critical_difference, ranks};
