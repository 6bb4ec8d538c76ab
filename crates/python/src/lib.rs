//! `solvefolio._core`: the bridge between the Python package and the library's jobs.
//!
//! Options come as JSON and go through serde, and results go back as the JSON that the command line prints.

mod call;
mod error;
mod experiments;
mod frames;
mod jobs;
mod model;
mod options;
mod outside;
mod plans;
mod scenario;
mod spec;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use solvefolio::jobs::limits::{self, Host};
    use solvefolio_scenario::names;
    use solvefolio_select::SELECTORS;
    use solvefolio_select::settings::SETTINGS;

    #[pymodule_export]
    use crate::{
        experiments::{compare, evaluate, report, run_on},
        jobs::{features, run},
        model::{PyModel, train_and_plan},
        options::other_than_data,
        plans::Plans,
        scenario::PyScenario,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn selectors() -> Vec<(&'static str, &'static str)> {
        SELECTORS.iter().map(|selector| (selector.about.name, selector.about.summary)).collect()
    }

    #[pyfunction]
    fn settings() -> Vec<(&'static str, &'static str)> {
        SETTINGS.iter().map(|setting| (setting.name, setting.help)).collect()
    }

    /// Refuses a parameter that is not `known`, and suggests the nearest.
    #[pyfunction]
    fn check_name(name: &str, known: Vec<String>) -> crate::error::Result<()> {
        Ok(names::position("parameter", name, known.iter().map(String::as_str)).map(drop)?)
    }

    /// Names the command that stands in for `solvefolio`.
    #[pyfunction]
    fn set_host(program: OsString, arguments: Vec<String>) {
        limits::set_host(Host { program: program.into(), arguments });
    }

    #[pyfunction]
    fn exit_as_program(arguments: Vec<OsString>) {
        solvefolio::exit_as_program(arguments)
    }
}
