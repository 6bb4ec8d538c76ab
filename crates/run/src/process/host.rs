//! The command that runs our own child processes: built-in solvers and Slurm tasks.

use std::path::PathBuf;
use std::sync::OnceLock;

/// A command that behaves as the `solvefolio` program does.
#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    /// A path, or a name on the PATH.
    pub program: PathBuf,
    /// What comes before the subcommand.
    pub arguments: Vec<String>,
}

static HOST: OnceLock<Host> = OnceLock::new();

/// Names the host, in place of the `solvefolio` on the PATH. Only a call before the first run has an effect.
pub fn set_host(host: Host) {
    let _ = HOST.set(host);
}

/// The host that was named, or else the default.
pub fn host() -> &'static Host {
    HOST.get_or_init(|| Host { program: "solvefolio".into(), arguments: Vec::new() })
}
