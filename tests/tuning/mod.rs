//! Tests of tuning and configuration.

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    Vec::new()
}
