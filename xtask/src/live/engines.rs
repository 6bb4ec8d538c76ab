//! Tuning the built-in solvers with `configure`. What it prints goes into their source by hand.

use std::fs::{self, File};

use anyhow::Result;
use itertools::Itertools;
use solvefolio_scenario::Status;

use super::stock;
use crate::formulas::generators::random_ksat;
use crate::workbench::Workbench;

/// Formulas that CaDiCaL solves faster than this tell configurations apart by noise alone.
const LEAST_SECONDS: f64 = 0.1;
/// Formulas on which local search is at home, and clause learning is not.
const RANDOM_FAMILIES: [&str; 3] = ["random-", "threshold", "underconstrained"];

/// Satisfiable random formulas near the threshold: clause length, variables, clauses per variable, and probSAT's base.
const WALKS: [(usize, usize, f64, f64); 5] = [
    (3, 4000, 4.12, 2.06),
    (4, 800, 9.2, 2.85),
    (5, 300, 19.0, 3.7),
    (6, 130, 38.0, 5.1),
    (7, 85, 76.0, 5.4),
];
const WALKS_OF_A_LENGTH: u64 = 60;

/// Search for configurations of CaDiCaL that complement each other, or for probSAT's parameters
#[derive(clap::Args)]
pub struct Engines {
    #[arg(value_parser = ["cadical", "probsat"])]
    solver: String,
    /// CPU time for each search, as in 10m
    #[arg(long)]
    run_time: String,
    /// Runs at once
    #[arg(long, default_value_t = 1)]
    threads: usize,
}

impl Engines {
    pub fn run(self) -> Result<()> {
        let bench = stock::workbench()?;
        if self.solver == "cadical" { self.cadical(&bench) } else { self.probsat(&bench) }
    }

    fn options(&self) -> String {
        format!("--solver builtin-{} --run-time {} --threads {}", self.solver, self.run_time, self.threads)
    }

    /// Searches on the structured training formulas that the default solves within two seconds.
    fn cadical(&self, bench: &Workbench) -> Result<()> {
        let options = format!("--steps base --cutoff 2 --threads {}", self.threads);
        let screening = bench.collect(&["builtin-cadical"], "screening", &options)?;
        let formulas = screening
            .runs
            .iter()
            .filter(|run| run.status == Status::Ok && run.values[0] >= LEAST_SECONDS)
            .map(|run| &screening.instances[run.instance])
            .filter(|name| !RANDOM_FAMILIES.iter().any(|family| name.starts_with(family)))
            .map(|name| format!("formulas/{name}"))
            .join(" ");
        fs::write(bench.folder.join("cadical.toml"), include_str!("cadical.toml"))?;
        let search = "configure portfolio cadical.toml --size 3 --cutoff 4 -o configurations.toml";
        bench.solvefolio(&format!("{search} {} {formulas}", self.options()))
    }

    /// One search for each clause length, from the values of Balint and Schöning.
    fn probsat(&self, bench: &Workbench) -> Result<()> {
        for (length, variables, ratio, base) in WALKS {
            let name = format!("walks-{length}");
            fs::create_dir_all(bench.folder.join(&name))?;
            for seed in 0..WALKS_OF_A_LENGTH {
                let formula = random_ksat(length, variables, (ratio * variables as f64) as usize, seed);
                formula.write(&mut File::create(bench.folder.join(format!("{name}/{seed}.cnf")))?)?;
            }
            let space = format!("base real [{:.2}, {:.2}] [{base}]", 0.75 * base, 1.35 * base);
            fs::write(bench.folder.join(format!("{name}.pcs")), space)?;
            bench.solvefolio(&format!("configure best {name}.pcs {name} --cutoff 2 {}", self.options()))?;
        }
        Ok(())
    }
}
