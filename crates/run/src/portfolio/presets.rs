//! How the well-known SAT solvers, and our own, are called.

use std::path::PathBuf;
use std::sync::OnceLock;

use solvefolio_scenario::names;

use crate::Error;

/// What the names of built-in solvers begin with.
const BUILTIN: &str = "builtin-";

/// A known solver's command line.
#[derive(Clone, Debug)]
pub(super) struct Preset {
    pub name: String,
    pub builtin: bool,
    pub arguments: Vec<&'static str>,
    /// What to add for a DRAT proof; empty if it writes none.
    pub proof: &'static [&'static str],
    pub complete: bool,
}

/// A program's name, its arguments, and those for a proof. CryptoMiniSat's proofs are FRAT and PicoSAT's are
/// traces, which DRAT checkers do not read.
const OUTSIDE: [(&str, &[&str], &[&str]); 7] = [
    ("cadical", &["-q", "--seed={seed}", "{args}", "{instance}"], &["--no-binary", "{proof}"]),
    ("kissat", &["-q", "--seed={seed}", "{args}", "{instance}"], &["--no-binary", "{proof}"]),
    ("minisat", &["-verb=0", "-rnd-seed={seed}", "{args}", "{instance}", "{result}"], &[]),
    ("cryptominisat5", &["--verb=0", "--random={seed}", "{args}", "{instance}"], &[]),
    ("picosat", &["-s", "{seed}", "{args}", "{instance}"], &[]),
    ("clasp", &["--seed={seed}", "{args}", "{instance}"], &[]),
    (
        "glucose",
        &["-verb=0", "-model", "-rnd-seed={seed}", "{args}", "{instance}"],
        &["-certified", "-certified-output={proof}"],
    ),
];

static HOST: OnceLock<PathBuf> = OnceLock::new();

/// Declares that this executable has the `builtin` subcommand, so that built-in solvers run as its children.
/// Otherwise they are started through the `solvefolio` on the PATH.
pub fn host_builtin_solvers() {
    if let Ok(executable) = std::env::current_exe() {
        let _ = HOST.set(executable);
    }
}

/// The executable with our hidden subcommands.
pub(crate) fn host() -> PathBuf {
    HOST.get().cloned().unwrap_or_else(|| "solvefolio".into())
}

impl Preset {
    pub fn all() -> &'static [Self] {
        static ALL: OnceLock<Vec<Preset>> = OnceLock::new();
        let builtin = solvefolio_sat::Solver::ALL.iter().map(|solver| Self {
            name: format!("{BUILTIN}{}", solver.name()),
            builtin: true,
            arguments: vec!["builtin", solver.name(), "--seed={seed}", "{args}", "{instance}"],
            proof: if solver.writes_proofs() { &["--proof={proof}"] } else { &[] },
            complete: solver.is_complete(),
        });
        let outside = OUTSIDE.iter().map(|&(name, arguments, proof)| Self {
            name: name.into(),
            builtin: false,
            arguments: arguments.into(),
            proof,
            complete: true,
        });
        ALL.get_or_init(|| builtin.chain(outside).collect())
    }

    pub fn named(name: &str) -> Result<&'static Self, Error> {
        let all = Self::all();
        Ok(&all[names::position("preset", name, all.iter().map(|preset| preset.name.as_str()))?])
    }

    pub fn program(&self) -> PathBuf {
        if self.builtin { host() } else { self.name.as_str().into() }
    }
}
