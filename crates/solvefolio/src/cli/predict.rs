//! `predict`: a model's plans for new instances.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use solvefolio_scenario::{Instances, Plan, Scenario, names, table};
use solvefolio_select::{Explanation, Forecast, Model};

use super::plans;
use crate::cli::output::{self, figure};
use crate::cli::{Global, settings, source};

/// Show a model's plans for new instances
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio predict demo.model features.csv
  solvefolio predict demo.model new-instances/ --explain --plans plans.csv")]
pub struct Predict {
    /// A file written by `train`
    model: PathBuf,
    /// A CSV file with one row per instance, or a scenario folder, which needs no runs
    features: PathBuf,
    /// Also write the plans to this file: CSV, or JSON schedules if it ends in .json
    #[arg(long, value_name = "FILE")]
    plans: Option<PathBuf>,
    /// Add the chance of success, runtime ranges and the most similar training instances
    #[arg(long)]
    explain: bool,
    /// Plan for this many cores [default: as in training]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..=1024))]
    cores: Option<u16>,
    /// Plan for this time limit [default: the cutoff of training]
    #[arg(long, value_name = "S")]
    timeout: Option<f64>,
}

#[derive(Serialize)]
struct Prediction<'a> {
    instance: &'a str,
    /// The main choice.
    algorithm: Option<&'a str>,
    plan: Vec<PlannedStep<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'a Explanation>,
}

#[derive(Serialize)]
struct PlannedStep<'a> {
    core: usize,
    action: &'a str,
    name: &'a str,
    budget: Option<f64>,
}

impl Predict {
    pub fn run(self, global: &Global) -> Result<()> {
        let model = settings::read_model(&self.model)?;
        let mut resources = model.resources();
        resources.cores = self.cores.map_or(resources.cores, usize::from);
        if let Some(seconds) = self.timeout {
            ensure!(seconds.is_normal() && seconds > 0.0, "--timeout must be a positive number of seconds");
            ensure!(resources.cutoff.replace(seconds).is_some(), "--timeout needs a model of runtimes");
        }
        let (instances, rows) = self.instances(&model)?;
        let plans = output::busy("planning", || model.plan(&instances, &resources))?;
        let explain = || output::busy("explaining", || model.explain(&instances, &plans));
        let explanations = if self.explain { explain()? } else { Vec::new() };
        if let Some(path) = &self.plans {
            plans::write(path, &instances, &model.algorithms, rows.iter().map(|&row| (row, &plans[row])))?;
        }

        let predictions = rows.iter().map(|&row| Prediction {
            instance: &instances.names[row],
            algorithm: plans[row].main_choice(resources.cutoff).map(|main| model.algorithms[main].as_str()),
            plan: planned_steps(&model, &plans[row]),
            explanation: explanations.get(row),
        });
        if global.json {
            return output::print_json(&predictions.collect_vec());
        }
        let (predictions, mut out) =
            (rows.iter().zip(predictions).collect_vec(), BufWriter::new(io::stdout().lock()));
        let describe =
            |(row, prediction): &(&usize, _)| describe(&model, &plans[**row], prediction).join("\n  ");
        let texts: Vec<_> = output::busy("writing", || predictions.par_iter().map(describe).collect());
        texts.iter().try_for_each(|text| writeln!(out, "{text}"))?;
        Ok(out.flush()?)
    }

    /// The instances in the model's columns, and their rows in the order of the user's file.
    fn instances(&self, model: &Model) -> Result<(Instances, Vec<usize>)> {
        ensure!(
            self.features.is_dir() || !solvefolio_run::is_formula(&self.features),
            "{0} is a formula: `solvefolio features {0} -o FILE.csv` makes the table that `predict` takes, and `solve` runs the plan",
            self.features.display()
        );
        let is_table = self.features.exists() && !self.features.is_dir()
            || self.features.extension().is_some_and(|e| e == "csv");
        let Scenario { instances: names, features, .. } = match is_table {
            true => output::busy("reading", || table::read_features(&self.features))?,
            false => source::read(&self.features)?,
        };
        let instances = output::busy("reading", || {
            let own = Instances::new(&names, &features);
            drop(features);
            model.conform(&own)
        });
        let instances = instances.with_context(|| self.features.display().to_string())?;
        let rows = instances.rows_of(&names);
        Ok((instances, rows))
    }
}

fn planned_steps<'a>(model: &'a Model, plan: &Plan) -> Vec<PlannedStep<'a>> {
    let steps =
        plan.cores.iter().enumerate().flat_map(|(core, steps)| steps.iter().map(move |step| (core, step)));
    let planned = steps.map(|(core, step)| {
        let (action, name, budget) = step.columns(&model.schema, &model.algorithms);
        PlannedStep { core, action, name, budget }
    });
    planned.collect()
}

fn describe(model: &Model, plan: &Plan, prediction: &Prediction) -> Vec<String> {
    let mut lines =
        vec![format!("{}: main choice {}", prediction.instance, prediction.algorithm.unwrap_or("none"))];
    for (core, steps) in plan.busy_cores() {
        let label = if plan.cores.len() > 1 { format!("core {core}") } else { "plan".into() };
        lines.push(format!("{label}: {}", plans::describe(steps, &model.schema, &model.algorithms)));
    }
    let Some(Explanation { chance, algorithms, similar, unfamiliar }) = prediction.explanation else {
        return lines;
    };
    if *unfamiliar {
        lines.push("warning: unlike all training instances, so trust what follows little".into());
    }
    lines.extend(chance.map(|chance| format!("chance to solve: {:.0}%", chance * 100.0)));
    lines
        .push(format!("most similar: {}", names::listed(&similar.iter().map(|s| &s.instance).collect_vec())));
    let row = |Forecast { algorithm, low, median, high }: &Forecast| {
        let figures = [low, median, high].map(|value| value.map_or("timeout".into(), figure));
        [algorithm.clone()].into_iter().chain(figures).collect()
    };
    let header = ["", "10%", "median", "90%"].map(String::from).to_vec();
    lines.extend(
        output::table(1, [header].into_iter().chain(algorithms.iter().map(row))).lines().map(String::from),
    );
    lines
}
