//! Portfolios: named solvers, how to read their results, and where features come from.

mod domain;
mod file;
mod presets;
mod solver;
pub(crate) mod template;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Error, Features};
pub use domain::{Domain, Pattern, Success};
use presets::Preset;
pub(crate) use presets::host;
pub use presets::host_builtin_solvers;
pub use solver::Solver;

/// Solvers for one kind of problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Portfolio {
    /// The kind of problem.
    pub domain: Domain,
    /// The solvers, by the names that scenarios and models know them by.
    pub solvers: BTreeMap<String, Solver>,
    /// Where features come from.
    pub features: Features,
    /// The folder in which commands run; none for the current one.
    pub folder: Option<PathBuf>,
}

impl Portfolio {
    /// The built-in SAT solvers, and the presets that are on the PATH.
    pub fn installed() -> Self {
        let none = Self::default();
        let solvers =
            Preset::all().iter().filter_map(|preset| Some((preset.name.clone(), none.find(&preset.name)?)));
        Self { solvers: solvers.collect(), ..Self::default() }
    }

    /// The solver of this name, if it is installed: the portfolio's own or else, for SAT, a preset.
    pub fn find(&self, name: &str) -> Option<Solver> {
        let preset = || Solver::preset(name).ok().filter(|_| self.domain == Domain::Sat);
        self.solvers.get(name).cloned().or_else(preset).filter(|solver| self.locate(solver).is_ok())
    }

    /// The file that `solver` runs.
    pub fn locate(&self, solver: &Solver) -> Result<PathBuf, Error> {
        solver.template(false)?.locate(self.folder.as_deref())
    }
}
