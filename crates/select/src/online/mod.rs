//! Online selection: learning while solving, from nothing but the outcome of what was run.

mod experience;
mod knowledge;
mod learner;
mod planning;
mod settings;
mod stored;
mod stream;
#[cfg(test)]
mod tests;

pub use self::experience::{Attempt, Experience};
pub use self::learner::Online;
pub use self::settings::{Exploration, OnlineSettings};
pub use self::stream::{Stream, replay};
