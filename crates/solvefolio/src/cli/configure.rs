//! `configure`: chooses the parameters of a program or of a greedy algorithm.

mod text;

use anyhow::{Result, bail};

use super::interrupt::Stoppable;
use super::output::{self, Terminal};
use crate::cli::Global;
use crate::jobs::configure::{
    self, BestOptions, GreedyOptions, PerInstanceOptions, PortfolioOptions, SuggestOptions,
};

/// Choose the parameters of your own program, or of a greedy algorithm, from instances
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  solvefolio configure best space.toml formulas/ --solver cadical \
                        --cutoff 10 --time 3600")]
pub enum Configure {
    /// Find one configuration of a program, and score it on held-out instances
    #[command(after_help = "Examples:\n  \
        solvefolio configure best space.toml formulas/ --solver cadical --cutoff 10 --time 3600\n  \
        solvefolio configure best space.pcs problems/ --flag '-{name} {value}' --trials 200 -- ./solve {args} {instance}")]
    Best(BestOptions),
    /// Find configurations that complement each other, and write a portfolio file for `collect`
    #[command(after_help = "Example:\n  \
        solvefolio configure portfolio space.toml formulas/ --solver cadical --size 3 --time 3600 -o portfolio.toml")]
    Portfolio(PortfolioOptions),
    /// Learn which configuration suits which instance, and write a model for `configure suggest`
    #[command(after_help = "Example:\n  \
        solvefolio configure per-instance space.toml formulas/ --solver cadical --time 3600 -o cadical.model")]
    PerInstance(PerInstanceOptions),
    /// Print the arguments that a model of `configure per-instance` chooses for new instances
    #[command(
        after_help = "Example:\n  cadical $(solvefolio configure suggest cadical.model new.cnf) new.cnf"
    )]
    Suggest(SuggestOptions),
    /// Find the best rho for packing a knapsack in descending order of value / size^rho
    ///
    /// Each item that still fits is taken. A file gives the number of items and the capacity on its first line, and
    /// then an item's value and size on each line.
    #[command(after_help = "Example:\n  solvefolio configure knapsack knapsacks/ --range 0 2")]
    Knapsack(GreedyOptions),
    /// Find the best rho for building an independent set in descending order of weight / (degree + 1)^rho
    ///
    /// A file is a graph in the DIMACS format (lines `p edge VERTICES EDGES`, `n VERTEX WEIGHT` and `e VERTEX VERTEX`)
    /// or in the METIS format.
    #[command(after_help = "Example:\n  solvefolio configure mwis graphs/ --private 1")]
    Mwis(GreedyOptions),
}

impl Configure {
    pub fn run(self, global: &Global) -> Result<()> {
        let found = match self {
            Self::Best(options) => configure::best(&options, &Stoppable::new()?)?,
            Self::Portfolio(options) => configure::portfolio(&options, &Stoppable::new()?)?,
            Self::PerInstance(options) => configure::per_instance(&options, &Stoppable::new()?)?,
            Self::Suggest(options) => {
                let result = configure::suggest(&options, &Terminal::default())?;
                return output::result(global.json, &result, || text::suggestions(&result));
            }
            Self::Knapsack(options) => {
                let result = configure::knapsack(&options, &Terminal::default())?;
                return output::result(global.json, &result, || text::exponent(&result));
            }
            Self::Mwis(options) => {
                let result = configure::mwis(&options, &Terminal::default())?;
                return output::result(global.json, &result, || text::exponent(&result));
            }
        };
        output::result(global.json, &found, || text::findings(&found))?;
        if found.write_error.is_some() {
            bail!("the output could not be written");
        }
        Ok(())
    }
}
