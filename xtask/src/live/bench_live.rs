//! Training on half of some formulas, and solving the other half live.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use itertools::Itertools;
use solvefolio_scenario::{Dataset, Scoring, aslib};
use solvefolio_select::{Config, Model};

use super::{solving, suite};
use crate::support::{self, binary, print_header, print_row};

const CUTOFF: f64 = 10.0;

/// Compare live solving with its replay, the single best and the virtual best solver
#[derive(clap::Args)]
pub struct BenchLive {
    /// Holds the formulas and runs; a stopped collection resumes
    #[arg(long, default_value = "target/bench-live")]
    folder: PathBuf,
    /// Only collect (half an hour on one core), or only train and solve (a few minutes)
    #[arg(long, value_parser = ["collect", "live"])]
    stage: Option<String>,
    /// Collect with every installed solver, which takes about four hours on one core
    #[arg(long)]
    all_solvers: bool,
    /// Time the live runs by CPU, for a machine that is not quiet
    #[arg(long)]
    cpu: bool,
}

impl BenchLive {
    pub fn run(self) -> Result<()> {
        let binary = binary()?;
        std::fs::create_dir_all(&self.folder)?;
        if self.stage.as_deref() != Some("live") {
            self.collect(&binary)?;
        }
        if self.stage.as_deref() != Some("collect") {
            self.solve_live(&binary)?;
        }
        Ok(())
    }

    /// The binary in our folder, with itself on the PATH.
    fn command(&self, binary: &Path, arguments: &str) -> Result<Command> {
        let others = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(
            binary.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&others)),
        )?;
        let mut command = Command::new(binary);
        command.current_dir(&self.folder).env("PATH", path).args(arguments.split(' '));
        Ok(command)
    }

    fn collect(&self, binary: &Path) -> Result<()> {
        if !self.folder.join("formulas").exists() {
            suite::write_formulas(&self.folder.join("formulas"))?;
        }
        match self.all_solvers {
            true => support::run(&mut self.command(binary, "init --force")?)?,
            false => suite::small_portfolio(&self.folder)?.write(&self.folder.join("portfolio.toml"))?,
        }
        let collect =
            format!("collect portfolio.toml formulas -o runs --cutoff {CUTOFF} --clock cpu --threads 1");
        support::run(&mut self.command(binary, &collect)?)
    }

    fn solve_live(&self, binary: &Path) -> Result<()> {
        let scenario = aslib::read(&self.folder.join("runs"))?;
        let known = scenario
            .ground_truth
            .rows
            .iter()
            .filter_map(|(row, facts)| Some((&scenario.instances[*row], facts[0].as_ref()? == "SAT")));
        let truth: HashMap<_, _> = known.collect();
        let data = Dataset::new(&scenario, &Scoring::default())?;
        // Rows are in the order of their names, so this halves each family.
        let (train, test): (Vec<_>, Vec<_>) = (0..data.len()).partition(|row| row % 2 == 0);
        let model = Model::train(&data.subset(&train), &Config::default(), 1)?;
        std::fs::write(self.folder.join("model"), model.to_bytes()?)?;

        let (best, virtual_best) = (data.single_best(train), data.virtual_best());
        let plans = model.plan(&data.instances.subset(&test), &data.resources(1))?;
        let mut losses = Vec::new();
        for (&row, plan) in test.iter().zip(&plans) {
            let name = &data.instances.names[row];
            let mut command = self.command(binary, "solve --model model --portfolio portfolio.toml")?;
            let formula = std::path::absolute(self.folder.join("formulas").join(name))?;
            let solved = solving::solve(&mut command, &formula, CUTOFF, self.cpu)?;
            ensure!(
                solved.satisfiable != Some(false) || truth.get(name) != Some(&true),
                "a false UNSAT on {name}"
            );
            let live = if solved.satisfiable.is_some() && solved.seconds <= CUTOFF {
                solved.seconds
            } else {
                data.objective.unsolved()
            };
            losses.push([data.loss[[row, best]], virtual_best[row], data.play(row, plan), live]);
        }
        let rows = test
            .iter()
            .zip(&losses)
            .map(|(&row, losses)| format!("{},{}\n", data.instances.names[row], losses.iter().join(",")));
        std::fs::write(
            self.folder.join("losses.csv"),
            format!("instance,sbs,vbs,replay,live\n{}", rows.format("")),
        )?;

        let [sbs, vbs, replay, live] =
            [0, 1, 2, 3].map(|column| losses.iter().map(|row| row[column]).sum::<f64>() / test.len() as f64);
        let single_best = format!("Single best ({})", data.algorithms[best]);
        print_header(&["", "PAR10", "Solved", "Gap closed"]);
        for (column, (label, mean)) in
            [(&*single_best, sbs), ("Virtual best", vbs), ("Replay", replay), ("Live", live)]
                .into_iter()
                .enumerate()
        {
            let solved = losses.iter().filter(|row| data.objective.solves(row[column])).count();
            print_row(&[
                label.into(),
                format!("{mean:.3}"),
                solved.to_string(),
                format!("{:.3}", (sbs - mean) / (sbs - vbs)),
            ]);
        }
        println!(
            "\nSolvers: {}. Of {} test formulas, the single best needs over 1 s on {}. Replay differs from live by {:+.1}%. No answer was wrong.",
            data.algorithms.join(", "),
            test.len(),
            losses.iter().filter(|row| row[0] > 1.0).count(),
            100.0 * (replay / live - 1.0)
        );
        Ok(())
    }
}
