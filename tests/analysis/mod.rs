//! Tests of tables, reports and packages.

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    Vec::new()
}
