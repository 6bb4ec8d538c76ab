//! Plans, with the names that their indices stand for.

use pyo3::prelude::*;
use solvefolio::jobs::predict::PredictResult;
use solvefolio_scenario::{Dataset, Instances, Plan, write_plans};

use crate::error::{Error, Result};
use crate::scenario::PyScenario;

/// One plan per instance.
#[pyclass(frozen, module = "solvefolio._core")]
pub struct Plans(pub PredictResult);

impl Plans {
    /// Plans for `instances` by a selector that was trained on `data`.
    pub fn new(data: &Dataset, instances: Instances, plans: Vec<Plan>) -> Self {
        Self(PredictResult {
            rows: (0..instances.len()).collect(),
            instances,
            algorithms: data.algorithms.clone(),
            cutoff: data.objective.cutoff(),
            plans,
            explanations: Vec::new(),
        })
    }
}

#[pymethods]
impl Plans {
    /// What `--plans` writes.
    fn csv(&self) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        write_plans(&mut text, &self.0.instances, &self.0.algorithms, self.0.plans.iter().enumerate())?;
        Ok(text)
    }

    /// What `predict --json` prints.
    fn json(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.0)?)
    }

    fn instances(&self) -> Vec<String> {
        self.0.instances.names.clone()
    }

    /// The algorithm that each plan gives most of the time.
    fn choices(&self) -> Vec<Option<&str>> {
        self.0.predictions().map(|prediction| prediction.algorithm).collect()
    }

    /// The loss of each plan under the runs of `scenario`, which has the same instances.
    fn losses(&self, scenario: PyScenario) -> Result<Vec<f64>> {
        let PredictResult { instances, algorithms, plans, .. } = &self.0;
        if scenario.data.algorithms != *algorithms || scenario.data.instances.names != instances.names {
            return Err(Error::value(
                "scoring needs a run of every algorithm of the training data, and of no other",
            ));
        }
        let mut data = Dataset::clone(&scenario.data);
        data.instances = instances.clone();
        Ok(plans.iter().enumerate().map(|(row, plan)| data.play(row, plan)).collect())
    }
}
