//! What `solve` costs beyond its solver, and how its built-in model does against CaDiCaL alone.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use itertools::Itertools;
use solvefolio_run::{Domain, find_instances};
use solvefolio_scenario::Dataset;
use solvefolio_select::{Config, Model};

use super::solving::{Solved, solve};
use super::stock;
use crate::support::{binary, print_header, print_row, shared};

const ANCHOR: &str = "builtin-cadical";

/// Time `solve` on a trivial formula, and with its built-in model on the shared formulas
#[derive(clap::Args)]
pub struct BenchSolve {
    /// Seconds for each shared formula
    #[arg(long, default_value_t = 10.0)]
    timeout: f64,
    /// Only the trivial formula, which takes seconds
    #[arg(long)]
    trivial: bool,
    /// Time the shared formulas by CPU, for a machine that is not quiet
    #[arg(long)]
    cpu: bool,
}

impl BenchSolve {
    pub fn run(self) -> Result<()> {
        let (binary, folder) = (binary()?, tempfile::tempdir()?);
        let data = stock::training_data()?;
        overhead(&binary, folder.path(), &data)?;
        if !self.trivial {
            println!();
            self.unfamiliar(&binary, folder.path(), &data)?;
        }
        Ok(())
    }

    fn unfamiliar(&self, binary: &Path, folder: &Path, data: &Dataset) -> Result<()> {
        let anchor = data.algorithms.iter().positions(|name| name == ANCHOR).collect_vec();
        let alone = folder.join("alone.model");
        std::fs::write(
            &alone,
            Model::train(&data.with_algorithms(&anchor), &Config::named("single-best"), 1)?.to_bytes()?,
        )?;
        let mut pairs = Vec::new();
        for formula in find_instances(&[shared().join("cnf")], &Domain::Sat)? {
            let call = |command: &mut Command| solve(command, &formula.path, self.timeout, self.cpu);
            let pair = [
                call(Command::new(binary).args(["solve", "--model"]).arg(&alone))?,
                call(Command::new(binary).arg("solve"))?,
            ];
            ensure!(
                pair.iter().filter_map(|solved| solved.satisfiable).all_equal(),
                "two answers on {}",
                formula.name
            );
            pairs.push((formula.name, pair));
        }
        let is_solved = |solved: &Solved| solved.satisfiable.is_some();
        let common = pairs.iter().filter(|(_, pair)| pair.iter().all(is_solved)).collect_vec();
        print_header(&["", "Solved", "PAR10", "Seconds on those that both solve"]);
        for (side, label) in ["CaDiCaL alone", "Built-in model"].into_iter().enumerate() {
            let runs = || pairs.iter().map(|(_, pair)| &pair[side]);
            let total: f64 =
                runs().map(|run| if is_solved(run) { run.seconds } else { 10.0 * self.timeout }).sum();
            print_row(&[
                label.into(),
                format!("{} of {}", runs().filter(|run| is_solved(run)).count(), pairs.len()),
                format!("{:.3}", total / pairs.len() as f64),
                format!("{:.1}", common.iter().map(|(_, pair)| pair[side].seconds).sum::<f64>()),
            ]);
        }
        let losses = pairs.iter().filter(|(_, [alone, _])| is_solved(alone));
        let losses = losses.map(|(name, [alone, model])| (name, alone.seconds, model.seconds));
        let worst = losses.sorted_by(|a, b| (b.2 - b.1).total_cmp(&(a.2 - a.1))).take(3);
        let worst = worst.map(|(name, alone, model)| format!("{name} ({model:.2} s against {alone:.2} s)"));
        println!("\nThe largest losses: {}.", worst.format(", "));
        Ok(())
    }
}

fn overhead(binary: &Path, folder: &Path, data: &Dataset) -> Result<()> {
    const ROUNDS: usize = 200;
    std::fs::write(folder.join("f.cnf"), "p cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0\n")?;
    std::fs::write(folder.join("trained"), Model::train(data, &Config::default(), 1)?.to_bytes()?)?;
    let calls = [
        ("The built-in CaDiCaL, called directly", "builtin cadical f.cnf"),
        ("`solve` with the built-in model", "solve f.cnf"),
        ("`solve` with a default model of the embedded scenario", "solve f.cnf --model trained"),
    ];
    let mut times = calls.map(|_| Vec::new());
    for (_, call) in (0..ROUNDS).cartesian_product(0..calls.len()) {
        let start = Instant::now();
        let status = Command::new(binary)
            .args(calls[call].1.split(' '))
            .current_dir(folder)
            .stdout(Stdio::null())
            .status()?;
        times[call].push(start.elapsed());
        ensure!(status.code() == Some(20), "`{}` ended with {status}", calls[call].1);
    }
    print_header(&["Trivial formula", "Median ms"]);
    for ((label, _), mut times) in calls.into_iter().zip(times) {
        print_row(&[
            label.into(),
            format!("{:.1}", times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64() * 1e3),
        ]);
    }
    Ok(())
}
