//! Tests of selectors.

mod commands;
mod fetch;
pub mod fixture;
mod protocols;
mod referee;
mod scores;
mod stored;

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    [commands::tests, protocols::tests, scores::tests, fetch::tests, stored::tests, referee::tests]
        .into_iter()
        .flat_map(|file| file())
        .collect()
}
