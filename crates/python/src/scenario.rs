//! Scenarios, from folders and tables.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use ndarray::Array2;
use pyo3::prelude::*;
use solvefolio_scenario::table::{self, Goal, Loaded, Tables};
use solvefolio_scenario::{self as scenario, Dataset, Scoring};

use crate::error::{Error, Result};
use crate::frames::{Matrix, Table, matrix};
use crate::job::Job;

/// Values, with the names of their rows and columns.
type Frame<'py> = (Matrix<'py>, Vec<String>, Vec<String>);

/// A scenario as it was recorded, and as it is scored.
#[pyclass(frozen, module = "solvefolio._core")]
pub struct Scenario {
    pub recorded: Arc<scenario::Scenario>,
    pub scoring: Scoring,
    pub data: Arc<Dataset>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

impl Scenario {
    fn new(Loaded { scenario, warnings, .. }: Loaded, scoring: Scoring) -> Result<Self> {
        let data = Arc::new(Dataset::new(&scenario, &scoring)?);
        let warnings = warnings.iter().map(ToString::to_string).collect();
        Ok(Self { recorded: Arc::new(scenario), scoring, data, warnings })
    }

    fn frame<'py>(
        &self,
        py: Python<'py>,
        values: &Array2<f64>,
        columns: Vec<String>,
    ) -> PyResult<Frame<'py>> {
        Ok((matrix(py, values.view())?, self.data.instances.names.clone(), columns))
    }
}

#[pymethods]
impl Scenario {
    #[staticmethod]
    fn load(py: Python, source: PathBuf, scoring: (Option<String>, f64)) -> Result<Self> {
        let (measure, penalty) = scoring;
        Job::run(py, None, move |_| Self::new(solvefolio::load(source)?, Scoring { measure, penalty }))
    }

    #[staticmethod]
    fn from_tables(
        py: Python,
        mut tables: HashMap<String, Table>,
        cutoff: Option<f64>,
        maximize: Option<bool>,
        scoring: (Option<String>, f64),
        seed: u64,
    ) -> Result<Self> {
        let _ = seed;
        let (measure, penalty) = scoring;
        let goal = match (cutoff, maximize) {
            (Some(cutoff), None | Some(false)) => Goal::Runtime(cutoff),
            (None, Some(true)) => Goal::Maximize,
            (None, Some(false)) => Goal::Minimize,
            _ => {
                return Err(Error::value(
                    "give either cutoff for runtimes, or maximize=True or False for scores",
                ));
            }
        };
        Job::run(py, None, move |_| {
            let mut sheet = |label: &str| tables.remove(label).map(Table::sheet).transpose();
            let performance =
                sheet("performance")?.ok_or_else(|| Error::value("a table of runs is needed"))?;
            let (features, feature_costs) = (sheet("features")?, sheet("feature_costs")?);
            let mut loaded = Tables { performance, goal, measure, features, feature_costs }.join()?;
            let (folds, groups) = (sheet("folds")?, sheet("groups")?);
            loaded.warnings.extend(table::assign_folds(
                &mut loaded.scenario,
                folds.as_ref(),
                groups.as_ref(),
            )?);
            Self::new(loaded, Scoring { measure: None, penalty })
        })
    }

    fn save(&self, py: Python, folder: PathBuf, to: &str) -> Result<()> {
        let format =
            to.parse().map_err(|_| Error::value(format!("to must be 'aslib' or 'csv', not '{to}'")))?;
        Ok(py.detach(|| solvefolio::save(&self.recorded, folder, format))?)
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
        (self.scoring.measure.clone(), self.scoring.penalty)
    }

    fn losses<'py>(&self, py: Python<'py>) -> PyResult<Frame<'py>> {
        self.frame(py, &self.data.loss, self.data.algorithms.clone())
    }

    fn features<'py>(&self, py: Python<'py>) -> PyResult<Frame<'py>> {
        let names = self.data.instances.schema.features.iter().map(|feature| feature.name.clone());
        self.frame(py, &self.data.instances.values, names.collect())
    }

    fn feature_costs<'py>(&self, py: Python<'py>) -> PyResult<Frame<'py>> {
        let names = self.data.instances.schema.steps.iter().map(|step| step.name.clone());
        self.frame(py, &self.data.instances.costs, names.collect())
    }
}
