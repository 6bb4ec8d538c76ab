//! Choosing an algorithm's parameters from data.

mod error;
pub mod guarantees;
#[cfg(test)]
mod testing;

pub use error::Error;
