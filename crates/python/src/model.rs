//! Trained selectors, and their plans for new instances.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use solvefolio_scenario::{Instances, Objective, files, table};
use solvefolio_select::{self as select, Selector};

use crate::error::Result;
use crate::frames::Table;
use crate::job::Job;
use crate::plans::Plans;
use crate::scenario::Scenario;
use crate::spec::Spec;

/// What the binary's model files hold.
#[pyclass(frozen, module = "solvefolio._core")]
pub struct Model(Arc<select::Model>);

fn instances(features: Table) -> Result<Instances> {
    let scenario = table::features_only(&features.sheet()?)?;
    Ok(Instances::new(&scenario.instances, &scenario.features))
}

#[pymethods]
impl Model {
    #[new]
    fn from_bytes(py: Python, bytes: &[u8]) -> Result<Self> {
        Ok(Self(Arc::new(py.detach(|| select::Model::from_bytes(bytes))?)))
    }

    fn __getnewargs__(&self, py: Python) -> Result<(Vec<u8>,)> {
        Ok((py.detach(|| self.0.to_bytes())?,))
    }

    #[staticmethod]
    fn train(py: Python, scenario: &Scenario, spec: Spec, seed: u64, threads: Option<usize>) -> Result<Self> {
        let data = scenario.data.clone();
        Job::run(py, threads, move |_| {
            Ok(Self(Arc::new(select::Model::train(&data, &spec.built_in()?, seed)?)))
        })
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        Self::from_bytes(py, &py.detach(|| files::read_bytes(&path, select::Model::SIZE_LIMIT))?)
    }

    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        let (bytes,) = self.__getnewargs__(py)?;
        Ok(py.detach(|| files::Output::replacing(path).write_all(bytes))?)
    }

    #[getter]
    fn algorithms(&self) -> Vec<String> {
        self.0.algorithms.clone()
    }

    /// The parameters of the estimator that would train it, as JSON.
    #[getter]
    fn parameters(&self) -> Result<String> {
        let mut parameters = self.0.config.settings();
        match self.0.objective {
            Objective::Runtime { cutoff, penalty } => {
                parameters.extend([("cutoff".into(), cutoff.into()), ("penalty".into(), penalty.into())]);
            }
            Objective::Quality { maximize } => parameters.extend([("maximize".into(), maximize.into())]),
        }
        Ok(serde_json::to_string(&parameters)?)
    }

    fn plan(&self, py: Python, features: Table, threads: Option<usize>) -> Result<Plans> {
        let model = self.0.clone();
        Job::run(py, threads, move |_| {
            let instances = model.conform(&instances(features)?)?;
            let plans = model.plan(&instances, &model.resources())?;
            Ok(Plans {
                instances,
                algorithms: model.algorithms.clone(),
                cutoff: model.objective.cutoff(),
                plans,
            })
        })
    }
}

/// Trains a selector on Python's models, which no file can hold, and plans `features` with it at once.
#[pyfunction]
pub fn train_and_plan(
    py: Python,
    scenario: &Scenario,
    spec: Spec,
    features: Option<Table>,
    seed: u64,
    threads: Option<usize>,
) -> Result<Plans> {
    let data = scenario.data.clone();
    Job::run(py, threads, move |job| {
        let steps = spec.steps(&data)?;
        let instances = match features {
            Some(features) => instances(features)?.conform(&data.instances.schema, &steps)?,
            None => data.instances.subset(&[]),
        };
        let policy = spec.fit(job, &data, &instances, seed)?;
        let plan = |row| instances.plan(row, &*policy, data.resources(spec.config.cores()));
        let plans = (0..instances.len()).map(plan).collect();
        Ok(Plans::new(&data, instances, plans))
    })
}
