//! `compare`: selectors side by side.

use anyhow::Result;
use itertools::Itertools;
use solvefolio_select::experiment::{Comparison, Findings, MeanStanding};

use crate::cli::Global;
use crate::cli::output::{self, BriefHelp, Terminal, findings, percent, sparse_table};
use crate::jobs::compare::{CompareOptions, compare};

/// Compare selectors on one scenario or many, with intervals and paired tests
#[derive(clap::Args)]
#[command(
    disable_help_flag = true,
    after_help = "Examples:
  solvefolio compare demo
  solvefolio compare SAT11-HAND SAT11-RAND --selectors default,sunny --seeds 5 --latex table.tex

Without --selectors, it compares all."
)]
pub struct CompareCommand {
    #[command(flatten)]
    options: CompareOptions,
    #[command(flatten)]
    help: BriefHelp,
}

impl CompareCommand {
    pub fn run(self, global: &Global) -> Result<()> {
        let result = compare(&self.options, &Terminal::default())?;
        output::result(global.json, &result, || text(&result.comparison))
    }
}

fn text(Comparison { scenarios, mean }: &Comparison) -> String {
    let mut parts =
        scenarios.iter().map(|found| findings::table(&found.setup, &found.selectors)).collect_vec();
    if scenarios.len() > 1 {
        let header = ["mean over the scenarios", "gap closed [95%]", "against the best [95%]"];
        parts.extend([overview(scenarios), sparse_table(&header, mean.iter().map(mean_row))]);
    }
    parts.join("\n\n")
}

fn overview(scenarios: &[Findings]) -> String {
    let names = scenarios.iter().flat_map(|found| &found.selectors).map(|own| own.selector.as_str());
    let header = ["gap closed, speedup"].into_iter().chain(names.unique()).collect_vec();
    let rows = scenarios.iter().map(|found| {
        let cells = header[1..].iter().map(|name| {
            let scores = &found.selectors.iter().find(|own| own.selector == *name)?.scores;
            let speedup = scores.speedup.map(|speedup| format!(", {speedup:5.2}x")).unwrap_or_default();
            Some(percent(scores.gap_closed?) + &speedup)
        });
        [found.setup.scenario.clone()].into_iter().chain(cells.map(Option::unwrap_or_default)).collect()
    });
    sparse_table(&header, rows)
}

fn mean_row(mean: &MeanStanding) -> Vec<String> {
    let [gap, against_best] = [mean.gap, mean.against_best].map(|gap| gap.map(findings::interval));
    vec![mean.selector.clone(), gap.unwrap_or_default(), against_best.unwrap_or_default()]
}
