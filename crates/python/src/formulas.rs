//! Features of SAT formulas.

use std::path::PathBuf;
use std::time::Duration;

use ndarray::Array2;
use pyo3::prelude::*;
use rayon::prelude::*;
use solvefolio_sat::{Extractor, feature_schema};

use crate::error::{Error, Result};
use crate::frames::{Matrix, matrix};
use crate::job::Job;

/// A row of values for each file, and the names of the columns.
#[pyfunction]
pub fn sat_features(
    py: Python<'_>,
    files: Vec<PathBuf>,
    steps: Vec<String>,
    timeout: Option<f64>,
    threads: Option<usize>,
) -> Result<(Matrix<'_>, Vec<String>)> {
    let schema = feature_schema(&steps)?;
    let names: Vec<_> = schema.features.iter().map(|feature| feature.name.clone()).collect();
    let timeout = timeout.map(Duration::try_from_secs_f64).transpose().map_err(Error::value)?;
    let rows: Vec<_> = Job::run(py, threads, move |job| {
        let wanted = files.par_iter().with_max_len(1).filter(|_| job.progress().is_continue());
        wanted.map(|path| Ok(Extractor::new(path).record(&schema, 0, timeout)?.0.values)).collect()
    })?;
    let values = Array2::from_shape_vec((rows.len(), names.len()), rows.concat()).map_err(Error::value)?;
    Ok((matrix(py, values.view())?, names))
}
