//! The options of the three searches.

use std::num::NonZeroU16;
use std::path::PathBuf;

use serde::Deserialize;
use solvefolio_learn::ModelKind;
use solvefolio_learn::search::{Search, Strategy};

use super::ProgramOptions;
use crate::jobs::tune::SearchBudget;

/// The options of [`best`](super::best).
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct BestOptions {
    /// Also write the result as a portfolio file of one solver
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
    /// How to search.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub method: MethodOptions,
    /// When the search ends.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub budget: SearchBudget,
    /// What is configured, and on what.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub program: ProgramOptions,
}

/// The options of [`portfolio`](super::portfolio).
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct PortfolioOptions {
    /// The portfolio file to write
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE", required = true))]
    pub output: Option<PathBuf>,
    /// The most configurations [default: 3]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub size: Option<NonZeroU16>,
    /// How to make them differ
    #[cfg_attr(feature = "cli", arg(long, default_value = "gain"))]
    pub by: Grouping,
    /// The built-in feature steps to cluster by [default: those of --portfolio; else base for SAT, and the domain's]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    pub steps: Option<Vec<String>>,
    /// How to search.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub method: MethodOptions,
    /// When the searches end, all together.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub budget: SearchBudget,
    /// What is configured, and on what.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub program: ProgramOptions,
}

/// How the members of a portfolio are made to differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Grouping {
    /// Add the configuration that improves the portfolio most, again and again (Hydra)
    #[default]
    Gain,
    /// Cluster the instances by their features, and configure for each cluster (ISAC)
    Clusters,
}

/// The options of [`per_instance`](super::per_instance).
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct PerInstanceOptions {
    /// The model file to write
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE", required = true))]
    pub output: Option<PathBuf>,
    /// What learns performance: forest, svm (support vector regression), or another model that selectors take
    #[cfg_attr(feature = "cli", arg(long, value_name = "KIND", default_value = "forest"))]
    pub model: ModelKind,
    /// The built-in feature steps to use [default: those of --portfolio; else base for SAT, and the domain's]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    pub steps: Option<Vec<String>>,
    /// When the search ends.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub budget: SearchBudget,
    /// What is configured, and on what.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub program: ProgramOptions,
}

/// How configurations are proposed and compared.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct MethodOptions {
    /// Propose configurations by a model of the runs so far, by iterated local search, or at random
    #[cfg_attr(feature = "cli", arg(long, value_name = "model|local|random", default_value = "model"))]
    pub strategy: Strategy,
    /// Run every configuration in full on all instances, without capping
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_racing: bool,
}

impl MethodOptions {
    pub(super) fn apply(self, search: Search) -> Search {
        Search { strategy: self.strategy, racing: !self.no_racing, ..search }
    }
}
