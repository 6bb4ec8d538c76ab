//! `configure`: chooses the parameters of a program or of a greedy algorithm.

mod findings;
mod greedy;
mod program;
mod search;
mod suggest;

use std::path::Path;

use anyhow::Context;
use itertools::Itertools;
use solvefolio_configure::guarantees::{IndependentSetGreedy, KnapsackGreedy};

use crate::cli::Global;

/// Choose the parameters of your own program, or of a greedy algorithm, from instances
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  solvefolio configure best space.toml formulas/ --solver cadical \
                        --cutoff 10 --time 3600")]
pub enum Configure {
    /// Find one configuration of a program, and score it on held-out instances
    #[command(after_help = "Examples:\n  \
        solvefolio configure best space.toml formulas/ --solver cadical --cutoff 10 --time 3600\n  \
        solvefolio configure best space.pcs problems/ --flag '-{name} {value}' --trials 200 -- ./solve {args} {instance}")]
    Best(search::Best),
    /// Find configurations that complement each other, and write a portfolio file for `collect`
    #[command(after_help = "Example:\n  \
        solvefolio configure portfolio space.toml formulas/ --solver cadical --size 3 --time 3600 -o portfolio.toml")]
    Portfolio(search::Portfolio),
    /// Learn which configuration suits which instance, and write a model for `configure suggest`
    #[command(after_help = "Example:\n  \
        solvefolio configure per-instance space.toml formulas/ --solver cadical --time 3600 -o cadical.model")]
    PerInstance(search::PerInstance),
    /// Print the arguments that a model of `configure per-instance` chooses for new instances
    #[command(
        after_help = "Example:\n  cadical $(solvefolio configure suggest cadical.model new.cnf) new.cnf"
    )]
    Suggest(suggest::Arguments),
    /// Find the best rho for packing a knapsack in descending order of value / size^rho
    ///
    /// Each item that still fits is taken. A file gives the number of items and the capacity on its first line, and
    /// then an item's value and size on each line.
    #[command(after_help = "Example:\n  solvefolio configure knapsack knapsacks/ --range 0 2")]
    Knapsack(greedy::Arguments),
    /// Find the best rho for building an independent set in descending order of weight / (degree + 1)^rho
    ///
    /// A file is a graph in the DIMACS format (lines `p edge VERTICES EDGES`, `n VERTEX WEIGHT` and `e VERTEX VERTEX`)
    /// or in the METIS format.
    #[command(after_help = "Example:\n  solvefolio configure mwis graphs/ --private 1")]
    Mwis(greedy::Arguments),
}

impl Configure {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        match self {
            Self::Best(arguments) => arguments.run(global),
            Self::Portfolio(arguments) => arguments.run(global),
            Self::PerInstance(arguments) => arguments.run(global),
            Self::Suggest(arguments) => arguments.run(global),
            Self::Knapsack(arguments) => arguments.run(KnapsackGreedy::new, global),
            Self::Mwis(arguments) => arguments.run(IndependentSetGreedy::new, global),
        }
    }
}

/// Fails now, and not after hours of search, if the result could not be written.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    anyhow::ensure!(!path.is_dir(), "{} is a folder", path.display());
    if !path.exists() {
        let folder = std::path::absolute(path)?.with_file_name("");
        tempfile::tempfile_in(folder).with_context(|| format!("{} cannot be written", path.display()))?;
    }
    Ok(())
}

/// A sentence on the settings with a notable share in the differences between trials, given the largest first.
pub fn what_mattered(importance: &[(&str, f64)]) -> Option<String> {
    let notable = importance.iter().take_while(|(_, share)| *share >= 0.02).take(8);
    let list = notable.map(|(name, share)| format!("{name} {:.0}%", 100.0 * share)).join(", ");
    (!list.is_empty()).then(|| format!("What mattered: {list}."))
}

/// The same shares as a JSON object.
pub fn shares(importance: &[(&str, f64)]) -> serde_json::Value {
    importance.iter().copied().collect()
}
