//! Tests of real solvers.

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    Vec::new()
}
