//! Python's keywords as the options of a job.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use solvefolio::jobs::source::Source;

use crate::error::{Error, Result};

/// Reads a JSON object of keywords, and names the one that is at fault.
pub fn parse<O: DeserializeOwned>(keywords: &str) -> Result<O> {
    let keywords: Map<String, Value> = serde_json::from_str(keywords)?;
    for (name, value) in &keywords {
        // Serde does not say where a value is wrong. Every option has a default, so each can be tried alone.
        let alone = Map::from_iter([(name.clone(), value.clone())]);
        match serde_json::from_value::<O>(alone.into()).map_err(|error| error.to_string()) {
            Ok(_) => {}
            Err(cause) if cause.starts_with("unknown field") => {
                return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")).into());
            }
            Err(cause) => return Err(Error::value(format!("{name}: {cause}"))),
        }
    }
    Ok(serde_json::from_value(keywords.into())?)
}

/// The options that say how a scenario is read and scored, and all the others.
#[derive(Deserialize)]
struct DataOptions {
    #[serde(flatten)]
    _source: Source,
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// The names of those `keywords` that do not say how a scenario is read and scored.
#[pyfunction]
pub fn other_than_data(keywords: &str) -> Result<Vec<String>> {
    Ok(parse::<DataOptions>(keywords)?.others.into_iter().map(|(name, _)| name).collect())
}
