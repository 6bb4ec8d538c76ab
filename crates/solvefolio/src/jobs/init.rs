//! Writing a first portfolio file.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use solvefolio_run::{Domain, Portfolio};
use solvefolio_scenario::names::listed;

use super::{JobError, Monitor};

const DEFAULT_FILE: &str = "portfolio.toml";
const DEFAULT_DOMAIN: &str = "sat";

/// The options of [`init`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct InitOptions {
    /// The file to write
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE", default_value = DEFAULT_FILE))]
    pub output: PathBuf,
    /// sat, smt, mip or maxsat
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", default_value = DEFAULT_DOMAIN))]
    pub domain: String,
    /// List only the built-in solvers
    #[cfg_attr(feature = "cli", arg(long))]
    pub builtin: bool,
    /// Replace the file if it exists
    #[cfg_attr(feature = "cli", arg(long))]
    pub force: bool,
}

impl Default for InitOptions {
    fn default() -> Self {
        Self { output: DEFAULT_FILE.into(), domain: DEFAULT_DOMAIN.into(), builtin: false, force: false }
    }
}

/// The result of [`init`].
#[derive(Clone, Debug, Serialize)]
pub struct InitResult {
    /// The file that was written.
    pub file: String,
    /// Its domain.
    pub domain: &'static str,
    /// The solvers in it.
    pub solvers: Vec<String>,
}

/// Writes a portfolio file with the solvers of a domain that are built in or on the PATH.
pub fn init(options: &InitOptions, _monitor: &dyn Monitor) -> Result<InitResult, JobError> {
    let domain: Domain = options.domain.parse()?;
    let file = options.output.display().to_string();
    if !options.force
        && options.output.metadata().is_ok_and(|existing| existing.is_file() && existing.len() > 0)
    {
        return Err(JobError::Options(format!("{file} exists; pass --force to replace it")));
    }
    let mut portfolio = Portfolio::installed_for(domain.clone());
    portfolio.solvers.retain(|_, solver| solver.is_builtin() || !options.builtin);
    if portfolio.solvers.is_empty() {
        return Err(JobError::Options(match domain.programs()[..] {
            [] => "the domain generic has no presets; write a table with a `command` for each solver".into(),
            _ if options.builtin => "only the domain sat has built-in solvers".into(),
            ref programs => format!("none of {} is on the PATH; install one of them", listed(programs)),
        }));
    }
    portfolio.write(&options.output)?;
    Ok(InitResult { file, domain: domain.name(), solvers: portfolio.solvers.into_keys().collect() })
}
