//! `fetch`: ASlib scenarios, downloaded into the cache.

use serde::{Deserialize, Serialize};

use super::source::{one_or_many, show_download};
use super::{JobError, Monitor};
use crate::library::Library;

/// What to fetch.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct FetchOptions {
    /// The scenarios [default: list the known ones]
    #[cfg_attr(feature = "cli", arg(value_name = "NAME"))]
    #[serde(deserialize_with = "one_or_many")]
    pub names: Vec<String>,
}

/// The scenarios that were asked for, or all that could be.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum FetchResult {
    /// The names in the catalogue.
    Known(Vec<String>),
    /// In the order in which they were named.
    Fetched(Vec<Fetched>),
}

/// A scenario that is on the disk.
#[derive(Clone, Debug, Serialize)]
pub struct Fetched {
    /// Its name in ASlib.
    pub name: String,
    /// Where it is.
    pub folder: String,
}

/// Downloads the scenarios that are not on the disk yet.
pub fn fetch(options: &FetchOptions, monitor: &dyn Monitor) -> Result<FetchResult, JobError> {
    let library = Library::from_env();
    if options.names.is_empty() {
        return Ok(FetchResult::Known(library.names));
    }
    let mut fetched = Vec::new();
    for name in &options.names {
        let folder = library.fetch(name, &|progress| show_download(progress, monitor))?;
        fetched.push(Fetched { name: name.clone(), folder: folder.display().to_string() });
    }
    Ok(FetchResult::Fetched(fetched))
}
