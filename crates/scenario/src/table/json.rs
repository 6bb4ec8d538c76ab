//! JSON, with the line of a fault.

use std::path::Path;

use crate::{Error, Problem};

pub(super) fn parse_json<'a, T: serde::Deserialize<'a>>(path: &Path, text: &'a str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| Problem::new(path, error.line(), error.to_string()).into())
}
