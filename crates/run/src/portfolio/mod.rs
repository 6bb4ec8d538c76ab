//! Portfolios: named solvers, how to read their results, and where features come from.

mod check;
mod file;
mod solver;
pub(crate) mod template;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Domain, Error, Features, FilePattern, Pattern, Success};
pub use check::Check;
pub(crate) use solver::Invocation;
pub use solver::Solver;

/// How far the objectives that patterns read may be apart: their last printed digits.
const PRINTED_TOLERANCE: f64 = 1e-6;

/// Solvers for one kind of problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Portfolio {
    /// The kind of problem.
    pub domain: Domain,
    /// The solvers, by the names that scenarios and models know them by.
    pub solvers: BTreeMap<String, Solver>,
    /// Which files of a folder are instances; with none, those with the domain's endings.
    pub instances: Vec<FilePattern>,
    /// What answers are held against.
    pub check: Check,
    /// Where features come from.
    pub features: Features,
    /// The folder in which commands run; none for the current one.
    pub folder: Option<PathBuf>,
}

impl Portfolio {
    /// The presets of `domain` that are built in or on the PATH.
    pub fn installed_for(domain: Domain) -> Self {
        let none = Self { domain, ..Self::default() };
        let found =
            none.domain.presets().filter_map(|preset| Some((preset.name.clone(), none.find(&preset.name)?)));
        Self { solvers: found.collect(), ..none }
    }

    /// The solver of this name, if it is installed: the portfolio's own, or else a preset of its domain.
    pub fn find(&self, name: &str) -> Option<Solver> {
        let preset =
            || Solver::preset(name).ok().filter(|_| self.domain.presets().any(|preset| preset.name == name));
        self.solvers.get(name).cloned().or_else(preset).filter(|solver| self.locate(solver).is_ok())
    }

    /// The file that `solver` runs.
    pub fn locate(&self, solver: &Solver) -> Result<PathBuf, Error> {
        solver.template(false)?.locate(self.folder.as_deref())
    }

    /// Whether it is known where the solvers' answers are.
    pub fn reads_answers(&self) -> bool {
        self.domain.definition().is_some() || self.rules().any(|rule| rule.reads_answers())
    }

    /// All that decides how a run of `solver` is read and checked, for the key of a journal. It stays the same
    /// when `pattern` is declared to be the answer, so that the runs made before still serve.
    pub fn reading(&self, solver: &Solver) -> serde_json::Value {
        let mut domain = self.domain.clone();
        if let Domain::Generic(rule) = &mut domain {
            rule.relative = false;
            let read_alike =
                rule.answer.as_ref().is_some_and(Pattern::captures) && rule.takes_pattern_for_answer();
            if read_alike && (rule.pattern.is_none() || rule.pattern == rule.answer) {
                rule.pattern = rule.answer.take();
            }
        }
        if solver.success.is_empty() && self.check.command.is_empty() {
            json!(domain)
        } else {
            json!([domain, solver.success, self.check.command])
        }
    }

    /// The table of expected answers, if there is one.
    pub fn expected_file(&self) -> Option<PathBuf> {
        Some(self.folder.clone().unwrap_or_default().join(self.check.expected.as_ref()?))
    }

    pub(crate) fn rule_for(&self, solver: &Solver) -> Success {
        self.common_rule().with(&solver.success)
    }

    pub(crate) fn tolerance(&self) -> f64 {
        self.check.tolerance.or(self.usual_tolerance()).unwrap_or(0.0)
    }

    pub(crate) fn reads_objectives(&self) -> bool {
        self.usual_tolerance().is_some()
    }

    /// None if there are no objectives.
    fn usual_tolerance(&self) -> Option<f64> {
        let printed = self.rules().any(|rule| rule.objective.is_some()).then_some(PRINTED_TOLERANCE);
        self.domain.definition().and_then(|definition| definition.tolerance).or(printed)
    }

    fn common_rule(&self) -> Success {
        match (&self.domain, self.domain.definition()) {
            (Domain::Generic(rule), _) => rule.clone(),
            (_, definition) => Success {
                exit_codes: definition.map_or(Vec::new(), |definition| definition.exit_codes.into()),
                ..Success::default()
            },
        }
    }

    fn rules(&self) -> impl Iterator<Item = Success> {
        self.solvers.values().map(|solver| self.rule_for(solver)).chain([self.common_rule()])
    }
}

/// Declares that this executable has our hidden subcommands.
pub fn host_builtin_solvers() {
    if let Ok(program) = std::env::current_exe() {
        crate::set_host(crate::Host { program, arguments: Vec::new() });
    }
}
