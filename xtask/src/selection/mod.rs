//! Tasks on selectors.

mod incomplete;
mod online;
pub mod peer;
mod quality;

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use solvefolio::{Dataset, Scores, Scoring, Selector, evaluate};

use crate::support::{Results, print_row, shared_scenarios};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Time and score our selectors beside ASF's
    Bench(Scenarios),
    /// Gap closed by every selector on every scenario
    BenchSelectors(Scenarios),
    /// The default selector against the figures to beat, and on several cores
    BenchDefault(Scenarios),
    /// What each part of the default selector is worth
    BenchAblation(Scenarios),
    /// What the default selector keeps of its gain on a budget of runs
    BenchBudget {
        #[command(flatten)]
        scenarios: Scenarios,
        /// Budgets, in percent of the cost of all runs
        #[arg(long, value_delimiter = ',', default_value = "1,3,10,30,100")]
        percent: Vec<f64>,
    },
    /// The same with runs removed at random, and how often the reported bounds hold
    BenchMissing(Scenarios),
    /// Online selection from a cold start, from a model, and under drift
    BenchOnline(Scenarios),
}

#[derive(clap::Args)]
pub struct Scenarios {
    /// Only these shared scenarios [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// How many seeds to average over, in the benchmarks of incomplete data and of online selection
    #[arg(long, default_value_t = 3)]
    seeds: u64,
}

impl Task {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Bench(scenarios) => peer::bench(&scenarios.folders()?),
            Self::BenchSelectors(scenarios) => quality::selectors(&scenarios.datasets()?),
            Self::BenchDefault(scenarios) => quality::default(&scenarios.datasets()?),
            Self::BenchAblation(scenarios) => quality::ablation(&scenarios.datasets()?),
            Self::BenchOnline(scenarios) => online::bench(&scenarios.runtime_datasets()?, scenarios.seeds),
            Self::BenchBudget { scenarios, percent } => {
                incomplete::budget(&scenarios.runtime_datasets()?, &percent, scenarios.seeds)
            }
            Self::BenchMissing(scenarios) => {
                incomplete::missing(&scenarios.runtime_datasets()?, scenarios.seeds)
            }
        }
    }
}

impl Scenarios {
    fn folders(&self) -> Result<Vec<PathBuf>> {
        let wanted =
            |folder: &PathBuf| self.only.is_empty() || self.only.iter().any(|name| folder.ends_with(name));
        Ok(shared_scenarios()?.into_iter().filter(wanted).collect())
    }

    fn runtime_datasets(&self) -> Result<Vec<Dataset>> {
        Ok(self.datasets()?.into_iter().filter(|data| data.objective.cutoff().is_some()).collect())
    }

    fn datasets(&self) -> Result<Vec<Dataset>> {
        let load =
            |folder: &PathBuf| Ok(Dataset::new(&solvefolio::load(folder)?.scenario, &Scoring::default())?);
        self.folders()?.iter().map(load).try_collect()
    }
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The mean gap that `selector` closes on the scenario's own folds, over so many `seeds`.
fn gap(data: &Dataset, selector: &dyn Selector, seeds: u64) -> Result<f64> {
    Ok(mean(scores(data, selector, seeds)?.iter().filter_map(|scores| scores.gap_closed)))
}

fn scores(data: &Dataset, selector: &dyn Selector, seeds: u64) -> Result<Vec<Scores>> {
    (1..=seeds).map(|seed| Ok(evaluate(data, selector, seed)?.scores)).collect()
}

/// Gaps closed by scenario and column, and their means by kind of scenario.
struct GapTable {
    results: Results,
    rows: Vec<(bool, Vec<f64>)>,
}

impl GapTable {
    fn create(name: &str, columns: &[&str]) -> Result<Self> {
        Ok(Self { results: Results::create(name, &[&["scenario"], columns].concat())?, rows: Vec::new() })
    }

    /// A gap is NaN where its column does not apply.
    fn add(&mut self, name: &str, runtime: bool, gaps: Vec<f64>) -> Result<()> {
        self.results.add(&Self::cells(name, &gaps))?;
        self.rows.push((runtime, gaps));
        Ok(())
    }

    fn cells(label: &str, gaps: &[f64]) -> Vec<String> {
        let cells = gaps.iter().map(|gap| if gap.is_nan() { String::new() } else { format!("{gap:.3}") });
        [label.to_owned()].into_iter().chain(cells).collect()
    }

    fn print_means(&self) {
        for (kind, runtime) in [("runtime", true), ("quality", false)] {
            let rows = self.rows.iter().filter(|row| row.0 == runtime).map(|row| &row.1).collect_vec();
            let Some(first) = rows.first() else { continue };
            let means = (0..first.len()).map(|column| mean(rows.iter().map(|row| row[column]))).collect_vec();
            print_row(&Self::cells(&format!("**Mean of {} {kind}**", rows.len()), &means));
        }
    }
}
