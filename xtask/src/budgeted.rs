//! A collection on a budget beside a full one, with real solvers.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;
use serde_json::Value;
use solvefolio_scenario::{Dataset, Folds, Plan, Scoring, Split, aslib};
use solvefolio_select::{Config, Model};

use crate::support::{self, print_header, print_row};

/// Collect the shared SMT benchmarks in full and on a budget, with the installed solvers (about 5 CPU minutes)
///
/// Each of three folds collects on the other two, and its model is scored on the full collection's runs.
#[derive(clap::Args)]
pub struct BenchBudgetLive {
    /// CPU seconds for each run
    #[arg(long, default_value_t = 1.0)]
    cutoff: f64,
    /// The budget, as a share of what all runs cost
    #[arg(long, default_value_t = 0.3)]
    share: f64,
    /// Keep the collections here, and resume them
    #[arg(long)]
    folder: Option<PathBuf>,
}

impl BenchBudgetLive {
    pub fn run(&self) -> Result<()> {
        let temporary = tempfile::tempdir()?;
        let folder = self.folder.as_deref().unwrap_or(temporary.path());
        std::fs::create_dir_all(folder)?;
        let binary = support::binary()?;
        support::timed(
            Command::new(&binary).args(["init", "--force", "--domain=smt", "-o"]).arg(folder.join("p.toml")),
        )?;
        let instances = support::shared().join("smt");
        self.collect(&binary, folder, "full", std::slice::from_ref(&instances), None)?;
        let full = dataset(&folder.join("full"))?;

        print_header(&[
            "Fold",
            "Spent, s",
            "All runs, s",
            "Tested",
            "Estimated gain",
            "True gain",
            "PAR10 on budget",
            "With all runs",
            "Single best",
            "Virtual best",
        ]);
        let folds = Folds::seeded(&full.instances.names, 3, 1)?;
        for (fold, Split { train, test }) in folds.splits().into_iter().enumerate() {
            let complete = full.subset(&train);
            let unseen = full.subset(&test);
            let cost: f64 = complete.runs().iter().map(|observed| observed.value()).sum();
            let files = complete.instances.names.iter().map(|name| instances.join(name)).collect_vec();
            let name = format!("fold-{fold}");
            let report =
                self.collect(&binary, folder, &name, &files, Some(self.share * cost))?["budget"].take();

            let estimate = &report["estimate"];
            let rival = full.algorithms.iter().position(|name| estimate["single_best"] == **name);
            let on_budget = score(&dataset(&folder.join(name))?, &unseen)?;
            let [gain, low, high] =
                ["value", "low", "high"].map(|key| estimate["gain"][key].as_f64().unwrap_or(f64::NAN));
            print_row(&[
                (fold + 1).to_string(),
                format!("{:.1}", report["spent"].as_f64().unwrap_or(f64::NAN)),
                format!("{cost:.1}"),
                estimate["instances"].as_array().map_or(0, Vec::len).to_string(),
                format!("{gain:.2} ({low:.2} to {high:.2})"),
                format!("{:.2}", rival.map_or(f64::NAN, |rival| alone(&unseen, rival)) - on_budget),
                format!("{on_budget:.3}"),
                format!("{:.3}", score(&complete, &unseen)?),
                format!("{:.3}", alone(&unseen, complete.single_best(0..complete.len()))),
                format!("{:.3}", unseen.virtual_best().sum() / unseen.len() as f64),
            ]);
        }
        Ok(())
    }

    fn collect(
        &self,
        binary: &Path,
        folder: &Path,
        name: &str,
        files: &[PathBuf],
        budget: Option<f64>,
    ) -> Result<Value> {
        let mut command = Command::new(binary);
        command.arg("collect").arg(folder.join("p.toml")).args(files).arg("-o").arg(folder.join(name));
        command.args(["--json", "--clock=cpu", &format!("--cutoff={}", self.cutoff)]);
        command.args(budget.map(|seconds| format!("--budget={seconds}")));
        Ok(serde_json::from_str(&support::timed(&mut command)?.0)?)
    }
}

fn dataset(folder: &Path) -> Result<Dataset> {
    Ok(Dataset::new(&aslib::read(folder)?, &Scoring::default())?)
}

/// The mean loss on `test` of the default selector, trained on `train`.
fn score(train: &Dataset, test: &Dataset) -> Result<f64> {
    let model = Model::train(train, &Config::default(), 1)?;
    let plans = model.plan(&model.conform(&test.instances)?, &model.resources())?;
    Ok(mean_loss(test, &plans))
}

fn alone(test: &Dataset, algorithm: usize) -> f64 {
    mean_loss(test, &vec![Plan::only(algorithm); test.len()])
}

fn mean_loss(test: &Dataset, plans: &[Plan]) -> f64 {
    plans.iter().enumerate().map(|(row, plan)| test.play(row, plan)).sum::<f64>() / test.len() as f64
}
