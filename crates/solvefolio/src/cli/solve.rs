//! `solve`: a SAT solver in the form of the competitions.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::sync::Once;

use anyhow::Result;

use crate::cli::Global;
use crate::cli::output::Terminal;
use crate::jobs::play::{SolveOptions, SolveResult, solve_and};

/// Solve a CNF formula with the solvers that a model picks for it
///
/// Prints `s` and `v` lines, and exits with 10 if the formula is satisfiable, 20 if it is not, and 0 if that
/// stays unknown. Every model is checked before it is printed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio solve formula.cnf.xz --timeout 300")]
pub struct SolveCommand {
    #[command(flatten)]
    options: SolveOptions,
}

impl SolveCommand {
    pub fn run(self, &Global { json, .. }: &Global) -> Result<ExitCode> {
        // The answer or an interrupt may come first, and only one of them is printed.
        static ANSWER: Once = Once::new();
        solvefolio_run::clean_up_on_signals(move || {
            ANSWER.call_once(|| _ = print(&SolveResult::default(), json))
        });
        let terminal = Terminal::default();
        let mut printed = Ok(());
        let result = solve_and(&self.options, &terminal, |result| {
            terminal.clear();
            ANSWER.call_once(|| printed = print(result, json));
        });
        // A reader that the timeout cut off may have left a copy.
        solvefolio_run::clean_up_and(|| ());
        let code = result?.answer.exit_code();
        printed?;
        Ok(code.into())
    }
}

fn print(result: &SolveResult, json: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if json {
        writeln!(out, "{}", serde_json::to_string(result)?)?;
    } else {
        result.account.lines().iter().try_for_each(|line| writeln!(out, "c {line}"))?;
        result.answer.write(&mut out)?;
    }
    out.flush()
}
