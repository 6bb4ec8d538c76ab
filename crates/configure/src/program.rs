//! The program that is configured.

use itertools::Itertools;
use solvefolio_learn::search::Configuration;
use solvefolio_run::{Clock, Portfolio, Solver};

use crate::SpaceFile;

/// A program with parameters, and the terms on which it runs.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its parameters.
    pub parameters: SpaceFile,
    /// How it is called, but for those parameters.
    pub solver: Solver,
    /// How its results are read, where it runs and where features come from. The solvers play no part.
    pub setting: Portfolio,
    /// The seconds that a run may take.
    pub cutoff: f64,
    /// Which seconds count.
    pub clock: Clock,
    /// The bytes that a run may use.
    pub memory: Option<u64>,
}

impl Program {
    /// The arguments that spell `configuration`.
    pub fn arguments(&self, configuration: &Configuration) -> Vec<String> {
        self.parameters.flags.arguments(&self.parameters.space, configuration)
    }

    /// Whether a run's cost is its time, and not a quality that it prints.
    pub fn is_timed(&self) -> bool {
        self.setting.domain.maximizes().is_none()
    }

    /// A portfolio with a solver for each of these names and configurations.
    pub fn portfolio(&self, members: &[(String, Configuration)]) -> Portfolio {
        let solvers = members
            .iter()
            .map(|(name, member)| (name.clone(), self.solver.with_args(self.arguments(member))));
        Portfolio { solvers: solvers.collect(), ..self.setting.clone() }
    }
}

/// Arguments on one line, as a shell reads them.
pub fn shell_line(arguments: &[String]) -> String {
    arguments.iter().map(|word| quoted(word)).join(" ")
}

fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_=+.,:/@%".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
