//! The jobs whose inputs are files.

use std::time::Duration;

use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use solvefolio::jobs::{self, JobError, Monitor};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::options::parse;

/// How long a job may take after Ctrl-C to end its solvers and to write what it has.
const PATIENCE: Duration = Duration::from_secs(10);

/// Does the job of this `name`, and gives what `--json` prints.
#[pyfunction]
pub fn run(py: Python, name: String, keywords: String, threads: Option<usize>) -> Result<String> {
    Call::run_patiently(py, threads, PATIENCE, move |call| match name.as_str() {
        "check" => in_json(jobs::check::check, &keywords, call),
        "collect" => in_json(jobs::collect::collect, &keywords, call),
        "configure best" => in_json(jobs::configure::best, &keywords, call),
        "configure knapsack" => in_json(jobs::configure::knapsack, &keywords, call),
        "configure mwis" => in_json(jobs::configure::mwis, &keywords, call),
        "configure per-instance" => in_json(jobs::configure::per_instance, &keywords, call),
        "configure portfolio" => in_json(jobs::configure::portfolio, &keywords, call),
        "configure suggest" => in_json(jobs::configure::suggest, &keywords, call),
        "convert" => in_json(jobs::convert::convert, &keywords, call),
        "fetch" => in_json(jobs::fetch::fetch, &keywords, call),
        "init" => in_json(jobs::init::init, &keywords, call),
        "predict" => in_json(jobs::predict::predict, &keywords, call),
        "run" => in_json(jobs::play::run, &keywords, call),
        "solve" => in_json(jobs::play::solve, &keywords, call),
        _ => Err(Error::value(format!("there is no job '{name}'"))),
    })
}

fn in_json<O: DeserializeOwned, R: Serialize>(
    job: fn(&O, &dyn Monitor) -> std::result::Result<R, JobError>,
    keywords: &str,
    call: &Call,
) -> Result<String> {
    Ok(serde_json::to_string(&job(&parse(keywords)?, call)?)?)
}

/// The table that `features` prints, which is far smaller than its JSON.
#[pyfunction]
pub fn features(py: Python, keywords: &str, threads: Option<usize>) -> Result<Vec<u8>> {
    let options = parse(keywords)?;
    Call::run(py, threads, move |call| {
        let result = jobs::features::features(&options, call)?;
        result.errors.iter().for_each(|error| call.note(&format!("warning: {error}")));
        let mut table = Vec::new();
        result.write_csv(options.costs, &mut table)?;
        Ok(table)
    })
}
