//! Scenarios, from folders and tables.

use std::path::PathBuf;
use std::sync::Arc;

use ndarray::Array2;
use pyo3::prelude::*;
use solvefolio::jobs::check::CheckOptions;
use solvefolio::jobs::source::Source;
use solvefolio_scenario::{Dataset, Scenario, Scoring};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::frames::{DataFrame, Matrix, matrix};
use crate::options::parse;

/// Values, with the names of their rows and columns.
type Labelled<'py> = (Matrix<'py>, Vec<String>, Vec<String>);

/// A scenario as it was recorded, and as it is scored.
#[derive(Clone)]
#[pyclass(frozen, from_py_object, name = "Scenario", module = "solvefolio._core")]
pub struct PyScenario {
    /// Where it came from, without the tables in memory.
    pub source: Source,
    pub data: Arc<Dataset>,
    /// It is the larger part, and most jobs do without it.
    recorded: Option<Arc<Scenario>>,
}

impl PyScenario {
    pub fn recorded(&self) -> Result<Arc<Scenario>> {
        self.recorded.clone().ok_or_else(|| Error::value("the records of this scenario were not kept"))
    }

    fn labelled<'py>(
        &self,
        py: Python<'py>,
        values: &Array2<f64>,
        columns: Vec<String>,
    ) -> PyResult<Labelled<'py>> {
        Ok((matrix(py, values.view())?, self.data.instances.names.clone(), columns))
    }
}

#[pymethods]
impl PyScenario {
    /// Reads what `keywords` name. In them, the label of one of the `frames` stands for that.
    #[new]
    fn new(
        py: Python,
        keywords: &str,
        frames: Vec<DataFrame>,
        seed: u64,
        threads: Option<usize>,
    ) -> Result<Self> {
        let CheckOptions { mut source } = parse(keywords)?;
        Call::run(py, threads, move |call| {
            source.sheets = frames.into_iter().map(DataFrame::sheet).collect::<Result<_>>()?;
            let recorded = source.scenario(seed, call)?;
            source.sheets.clear();
            let data = Arc::new(Dataset::new(&recorded, &source.scoring())?);
            Ok(Self { source, data, recorded: Some(Arc::new(recorded)) })
        })
    }

    fn without_records(&self) -> Self {
        Self { recorded: None, ..self.clone() }
    }

    fn save(&self, py: Python, folder: PathBuf, to: &str) -> Result<()> {
        let format =
            to.parse().map_err(|_| Error::value(format!("to must be 'aslib' or 'csv', not '{to}'")))?;
        let recorded = self.recorded()?;
        Ok(py.detach(|| solvefolio::save(&recorded, folder, format))?)
    }

    #[getter]
    fn name(&self) -> &str {
        &self.data.name
    }

    #[getter]
    fn cutoff(&self) -> Option<f64> {
        self.data.objective.cutoff()
    }

    #[getter(scoring)]
    fn measure_and_penalty(&self) -> (Option<String>, f64) {
        let Scoring { measure, penalty } = self.source.scoring();
        (measure, penalty)
    }

    fn losses<'py>(&self, py: Python<'py>) -> PyResult<Labelled<'py>> {
        self.labelled(py, &self.data.loss, self.data.algorithms.clone())
    }

    fn features<'py>(&self, py: Python<'py>) -> PyResult<Labelled<'py>> {
        let names = self.data.instances.schema.features.iter().map(|feature| feature.name.clone());
        self.labelled(py, &self.data.instances.values, names.collect())
    }

    fn feature_costs<'py>(&self, py: Python<'py>) -> PyResult<Labelled<'py>> {
        let names = self.data.instances.schema.steps.iter().map(|step| step.name.clone());
        self.labelled(py, &self.data.instances.costs, names.collect())
    }
}
