//! Trained selectors, and their plans for new instances.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use solvefolio::jobs::Silent;
use solvefolio::jobs::predict::{PredictOptions, predict_on};
use solvefolio::jobs::settings::read_model;
use solvefolio::jobs::train::{TrainOptions, train_on};
use solvefolio_scenario::files::Output;
use solvefolio_scenario::{Instances, Objective, table};
use solvefolio_select::{Model, Selector};

use crate::call::Call;
use crate::error::Result;
use crate::frames::DataFrame;
use crate::options::parse;
use crate::plans::Plans;
use crate::scenario::PyScenario;
use crate::spec::Spec;

/// What the binary's model files hold.
#[pyclass(frozen, name = "Model", module = "solvefolio._core")]
pub struct PyModel(Arc<Model>);

#[pymethods]
impl PyModel {
    #[new]
    fn from_bytes(py: Python, bytes: &[u8]) -> Result<Self> {
        Ok(Self(Arc::new(py.detach(|| Model::from_bytes(bytes))?)))
    }

    fn __getnewargs__(&self, py: Python) -> Result<(Vec<u8>,)> {
        Ok((py.detach(|| self.0.to_bytes())?,))
    }

    #[staticmethod]
    fn train(
        py: Python,
        scenario: PyScenario,
        spec: Spec,
        seed: u64,
        threads: Option<usize>,
    ) -> Result<Self> {
        spec.check_built_in()?;
        let mut options = TrainOptions { seed, ..Default::default() };
        spec.apply_to(&mut options.selector);
        Call::run(py, threads, move |call| {
            Ok(Self(Arc::new(train_on(&scenario.data, &options, call)?.model)))
        })
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        Ok(Self(Arc::new(py.detach(|| read_model(&path, &Silent))?)))
    }

    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        py.detach(|| Ok(Output::replacing(&path).write_all(self.0.to_bytes()?)?))
    }

    #[getter]
    fn algorithms(&self) -> Vec<String> {
        self.0.algorithms.clone()
    }

    #[getter]
    fn features(&self) -> Vec<&str> {
        self.0.schema.features.iter().map(|feature| feature.name.as_str()).collect()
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

    fn plan(&self, py: Python, features: DataFrame, keywords: &str, threads: Option<usize>) -> Result<Plans> {
        let model = self.0.clone();
        let mut options: PredictOptions = parse(keywords)?;
        Call::run(py, threads, move |call| {
            let sheet = features.sheet()?;
            options.features = sheet.path().into();
            Ok(Plans(predict_on(&model, table::features_only(&sheet)?, &options, call)?))
        })
    }
}

/// Trains a selector on Python's models, which no file can hold, and plans `features` with it at once.
#[pyfunction]
pub fn train_and_plan(
    py: Python,
    scenario: PyScenario,
    spec: Spec,
    features: Option<DataFrame>,
    seed: u64,
    threads: Option<usize>,
) -> Result<Plans> {
    let data = scenario.data;
    Call::run(py, threads, move |call| {
        let instances = match features {
            Some(features) => {
                let given = table::features_only(&features.sheet()?)?;
                Instances::new(&given.instances, &given.features)
                    .conform(&data.instances.schema, &spec.config.steps_in(&data.instances.schema)?)?
            }
            None => data.instances.subset(&[]),
        };
        let policy = spec.fit(call, &data, &instances, seed)?;
        let plan = |row| instances.plan(row, &*policy, data.resources(spec.config.cores()));
        let plans = (0..instances.len()).map(plan).collect();
        Ok(Plans::new(&data, instances, plans))
    })
}
