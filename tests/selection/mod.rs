//! Tests of selectors.

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    Vec::new()
}
