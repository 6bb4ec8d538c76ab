//! `compare`: selectors side by side.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;
use solvefolio_select::{Comparison, Config, Entry, Estimate, SELECTORS, Standing, compare};

use super::evaluate::{FoldArgs, evaluate};
use crate::cli::Global;
use crate::cli::output::{self, figure};
use crate::cli::settings::{Settings, read_config, selector_names};
use crate::cli::source::Sources;

/// Compare selectors on one scenario or many, with 95% intervals
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio compare demo
  solvefolio compare SAT11-HAND SAT11-RAND --selectors default,regression,sunny

Without --selectors, it compares all.")]
pub struct Compare {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    folds: FoldArgs,
    #[command(flatten)]
    contenders: Contenders,
}

/// Several selectors, and settings for all of them.
#[derive(clap::Args)]
pub struct Contenders {
    /// The selectors; each runs where it applies
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = selector_names())]
    selectors: Vec<String>,
    /// Also take the selector of this TOML file
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl Compare {
    pub fn run(self, global: &Global) -> Result<()> {
        let contenders =
            self.contenders.configs(&SELECTORS.iter().map(|entry| entry.about.name).collect_vec())?;
        let datasets = self.sources.datasets()?;
        let mut jobs = Vec::new();
        for data in &datasets {
            let applies = |config: &Config| {
                Entry::named(&config.selector).is_ok_and(|entry| entry.about.applies_to(data))
            };
            let chosen = contenders.iter().filter(|(_, config)| applies(config)).collect_vec();
            ensure!(!chosen.is_empty(), "none of these selectors applies to {}", data.name);
            jobs.push((data, self.folds.folds(data, global)?, chosen));
        }
        let bar = output::progress(
            "",
            jobs.iter().map(|(_, folds, chosen)| folds.splits().len() * chosen.len()).sum(),
        );
        let mut results = Vec::new();
        for (data, folds, chosen) in jobs {
            let losses = chosen.into_iter().map(|(label, config)| {
                bar.set_message(format!("{} {label}", data.name));
                Ok((label.as_str(), evaluate(data, config, &folds, global.seed, &bar)?.losses))
            });
            results.push((data, losses.collect::<Result<Vec<_>>>()?));
        }
        drop(bar);
        let borrowed = results
            .iter()
            .map(|(data, losses)| (*data, losses.iter().map(|(label, l)| (*label, l)).collect()));
        let comparison = output::busy("comparing", || compare(&borrowed.collect_vec(), global.seed));
        if global.json { output::print_json(&comparison) } else { Ok(output::print(table(&comparison))?) }
    }
}

impl Contenders {
    /// Each with its label; the `usual` ones unless others are named.
    pub fn configs(&self, usual: &[&str]) -> Result<Vec<(String, Config)>> {
        let mut labels = self.selectors.iter().unique().cloned().collect_vec();
        if labels.is_empty() {
            labels = usual.iter().map(|&name| name.into()).collect();
        }
        let mut configs = labels.iter().map(|name| Config::named(name)).collect_vec();
        for path in &self.config {
            labels.push(path.display().to_string());
            configs.push(read_config(path)?);
        }
        let configs: Vec<_> = configs.iter().map(|config| self.settings.applied_to(config)).try_collect()?;
        self.settings.check_read(&configs)?;
        Ok(labels.into_iter().zip(configs).collect())
    }
}

fn table(comparison: &Comparison) -> String {
    let interval = |estimate: Option<Estimate>| {
        estimate
            .map_or("-".into(), |Estimate { value, low, high }| format!("{value:.3} [{low:6.3}, {high:6.3}]"))
    };
    let row = |scenario: &str, Standing { selector, gap, against_best, scores }: &Standing| {
        let score = scores.as_ref().map(|scores| figure(scores.score));
        let solved = scores.as_ref().and_then(|scores| scores.solved).map(|solved| solved.to_string());
        let (score, solved) = (score.unwrap_or_default(), solved.unwrap_or_default());
        vec![scenario.into(), selector.clone(), score, solved, interval(*gap), interval(*against_best)]
    };
    let header = ["scenario", "selector", "loss", "solved", "gap closed [95%]", "against the best [95%]"];
    let rows = comparison
        .scenarios
        .iter()
        .flat_map(|r| r.selectors.iter().map(|standing| row(&r.scenario, standing)));
    let means = comparison
        .mean
        .iter()
        .filter(|_| comparison.scenarios.len() > 1)
        .map(|standing| row("mean", standing));
    output::table(2, [header.map(String::from).to_vec()].into_iter().chain(rows).chain(means))
}
