//! Tests of formulas and their features.

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    Vec::new()
}
