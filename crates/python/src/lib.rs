//! `solvefolio._core`: the bridge between the Python package and the crates that do the work.

mod error;
mod experiments;
mod formulas;
mod frames;
mod job;
mod model;
mod outside;
mod plans;
mod scenario;
mod spec;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    use pyo3::prelude::*;
    use solvefolio_scenario::names;
    use solvefolio_select::SELECTORS;
    use solvefolio_select::parameters::PARAMETERS;

    #[pymodule_export]
    use crate::{
        experiments::{compare, evaluate, report, tune},
        formulas::sat_features,
        model::{Model, train_and_plan},
        plans::Plans,
        scenario::Scenario,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn selectors() -> Vec<(&'static str, &'static str)> {
        SELECTORS.iter().map(|entry| (entry.about.name, entry.about.summary)).collect()
    }

    #[pyfunction]
    fn settings() -> Vec<(&'static str, &'static str)> {
        PARAMETERS.iter().map(|parameter| (parameter.name, parameter.help)).collect()
    }

    /// Refuses a parameter that is not `known`, and suggests the nearest.
    #[pyfunction]
    fn check_name(name: &str, known: Vec<String>) -> crate::error::Result<()> {
        Ok(names::position("parameter", name, known.iter().map(String::as_str)).map(drop)?)
    }
}
