//! Playing a policy with real feature extraction and real solvers.

mod measuring;
mod player;
mod record;
mod session;
mod supply;
#[cfg(test)]
mod tests;
mod world;

pub use player::{Chooser, Player};
pub use record::{Record, Tried};
pub use session::{Session, Start};
