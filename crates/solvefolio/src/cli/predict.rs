//! `predict`: a model's plans for new instances.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use solvefolio_scenario::names;
use solvefolio_select::{Explanation, Forecast};

use crate::cli::Global;
use crate::cli::output::{self, Terminal, figure, sparse_table};
use crate::jobs::plans;
use crate::jobs::predict::{PredictOptions, PredictResult, predict};

/// Show a model's plans for new instances
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio predict demo.model features.csv
  solvefolio predict demo.model new-instances/ --explain --plans plans.csv")]
pub struct PredictCommand {
    #[command(flatten)]
    options: PredictOptions,
}

impl PredictCommand {
    pub fn run(self, global: &Global) -> Result<()> {
        let result = predict(&self.options, &Terminal::default())?;
        let texts = || result.rows.par_iter().map(|&row| describe(&result, row)).collect::<Vec<_>>();
        output::result(global.json, &result, || output::busy("writing", texts).join("\n"))
    }
}

fn describe(result: &PredictResult, row: usize) -> String {
    let prediction = result.prediction(row);
    let plan = &result.plans[row];
    let mut lines =
        vec![format!("{}: main choice {}", prediction.instance, prediction.algorithm.unwrap_or("none"))];
    for (core, steps) in plan.busy_cores() {
        let label = if plan.cores.len() > 1 { format!("core {core}") } else { "plan".into() };
        lines.push(format!(
            "{label}: {}",
            plans::describe(steps, &result.instances.schema, &result.algorithms)
        ));
    }
    lines.extend(prediction.explanation.into_iter().flat_map(explain));
    lines.join("\n  ")
}

fn explain(Explanation { chance, algorithms, similar, unfamiliar }: &Explanation) -> Vec<String> {
    let mut lines = Vec::new();
    if *unfamiliar {
        lines.push("warning: unlike all training instances, so this prediction is unreliable".into());
    }
    lines.extend(chance.map(|chance| format!("chance to solve: {:.0}%", chance * 100.0)));
    let similar = similar.iter().map(|neighbour| &neighbour.instance).collect_vec();
    lines.push(format!("most similar: {}", names::listed(&similar)));
    let rows = algorithms.iter().map(|Forecast { algorithm, low, median, high }| {
        let figures = [low, median, high].map(|value| value.map_or("timeout".into(), figure));
        [algorithm.clone()].into_iter().chain(figures).collect()
    });
    lines.extend(sparse_table(&["", "10%", "median", "90%"], rows).lines().map(String::from));
    lines
}
