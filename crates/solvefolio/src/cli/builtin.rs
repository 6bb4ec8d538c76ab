//! `builtin`: one of the built-in solvers as a process of its own, so that it can be limited like any other.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use solvefolio_sat::{Formula, ProbSat, SolveOptions, Solver};

use crate::cli::Global;

/// Run one built-in solver, with no limit
#[derive(clap::Args)]
#[command(args_override_self = true, after_help = "Example:\n  solvefolio builtin probsat formula.cnf")]
pub struct Builtin {
    /// cadical, batsat, varisat or probsat
    solver: Solver,
    /// A formula in DIMACS form
    file: PathBuf,
    /// Write a DRAT proof (batsat and varisat)
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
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
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let Self { solver, file, proof, base, epsilon, exponential, restart } = self;
        let formula = Formula::read(&file)?;
        let create = |path: PathBuf| File::create(&path).with_context(|| path.display().to_string());
        let mut proof = proof.map(create).transpose()?.map(BufWriter::new);
        let options = SolveOptions {
            seed: global.seed,
            proof: proof.as_mut().map(|proof| proof as &mut dyn Write),
            probsat: ProbSat { base, epsilon, exponential, restart },
        };
        let answer = solver.solve(&formula, options)?;
        proof.iter_mut().try_for_each(Write::flush).context("writing the proof")?;
        answer.write(&mut io::stdout().lock())?;
        Ok(answer.exit_code().into())
    }
}
