//! Tests of selectors.

mod commands;
mod fetch;
pub mod fixture;
mod referee;
mod stored;

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    [commands::tests, fetch::tests, stored::tests, referee::tests]
        .into_iter()
        .flat_map(|file| file())
        .collect()
}
