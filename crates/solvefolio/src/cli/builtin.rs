//! `builtin`: one of the built-in solvers as a process of its own, so that it can be limited like any other.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use itertools::Itertools;
use solvefolio_sat::{ProbSat, SolveOptions, Solver};

use crate::cli::Global;

/// Run one built-in solver, with no limit
#[derive(clap::Args)]
#[command(args_override_self = true, after_help = "Example:\n  solvefolio builtin probsat formula.cnf")]
pub struct Builtin {
    /// cadical, cadical-sat, cadical-unsat, cadical-plain, batsat, varisat, probsat or lookahead
    solver: Solver,
    /// A formula in DIMACS form
    file: PathBuf,
    /// Write a DRAT proof (all but probsat and lookahead)
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Say UNSATISFIABLE only after checking a proof
    #[arg(long)]
    verify: bool,
    /// CaDiCaL: one of its options
    #[arg(long, value_name = "NAME=NUMBER", value_parser = option)]
    set: Vec<(String, i32)>,
    /// probSAT: how strongly flips that break few clauses are preferred
    #[arg(long)]
    base: Option<f64>,
    /// probSAT: the offset in the polynomial weight
    #[arg(long)]
    epsilon: Option<f64>,
    /// probSAT: whether weights fall exponentially, not polynomially
    #[arg(long)]
    exponential: Option<bool>,
    /// probSAT: flips between restarts
    #[arg(long)]
    restart: Option<u64>,
}

impl Builtin {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        let Self { solver, file, proof, verify, set, base, epsilon, exponential, restart } = self;
        let proof = proof.map(|path| File::create(&path).with_context(|| path.display().to_string()));
        let options = SolveOptions {
            seed: global.seed,
            proof: proof.transpose()?,
            verify,
            cadical: &set.iter().map(|(name, value)| (name.as_str(), *value)).collect_vec(),
            probsat: ProbSat { base, epsilon, exponential, restart },
        };
        let answer = solver.solve_file(&file, options)?;
        answer.write(&mut io::stdout().lock())?;
        Ok(answer.exit_code().into())
    }
}

fn option(text: &str) -> Result<(String, i32)> {
    let (name, value) = text.split_once('=').context("give NAME=NUMBER")?;
    Ok((name.into(), value.parse()?))
}
