//! Tests of formulas and their features.

mod features;
mod raw;
mod real;

use std::collections::HashMap;

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    [features::tests(), raw::tests(), real::tests()].into_iter().flatten().collect()
}

/// The rows of a CSV table, by column name.
fn rows(table: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}
