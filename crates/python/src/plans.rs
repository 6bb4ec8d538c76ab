//! Plans, with the names that their indices stand for.

use pyo3::prelude::*;
use solvefolio_scenario::{Dataset, Instances, Plan, write_plans};

use crate::error::{Error, Result};
use crate::scenario::Scenario;

/// One plan per instance.
#[pyclass(frozen, module = "solvefolio._core")]
pub struct Plans {
    pub instances: Instances,
    pub algorithms: Vec<String>,
    pub cutoff: Option<f64>,
    pub plans: Vec<Plan>,
}

impl Plans {
    /// Plans for `instances` by a selector that was trained on `data`.
    pub fn new(data: &Dataset, instances: Instances, plans: Vec<Plan>) -> Self {
        Self { instances, algorithms: data.algorithms.clone(), cutoff: data.objective.cutoff(), plans }
    }
}

#[pymethods]
impl Plans {
    /// What `--plans` writes.
    fn csv(&self) -> Result<String> {
        let mut text = Vec::new();
        write_plans(&mut text, &self.instances, &self.algorithms, self.plans.iter().enumerate())?;
        String::from_utf8(text).map_err(Error::value)
    }

    /// The algorithm that each plan gives most of the time.
    fn choices(&self) -> Vec<Option<&str>> {
        let choice =
            |plan: &Plan| plan.main_choice(self.cutoff).map(|algorithm| self.algorithms[algorithm].as_str());
        self.plans.iter().map(choice).collect()
    }

    /// The loss of each plan under the runs of `scenario`, which has the same instances.
    fn losses(&self, scenario: &Scenario) -> Result<Vec<f64>> {
        let data = &scenario.data;
        if data.algorithms != self.algorithms || data.instances.names != self.instances.names {
            return Err(Error::value(
                "scoring needs a run of every algorithm of the training data, and of no other",
            ));
        }
        let mut data = Dataset::clone(data);
        data.instances = self.instances.clone();
        Ok(self.plans.iter().enumerate().map(|(row, plan)| data.play(row, plan)).collect())
    }
}
