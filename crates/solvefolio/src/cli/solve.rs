//! `solve`: a SAT solver in the form of the competitions.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use solvefolio_run::Domain;
use solvefolio_sat::Answer;

use super::account::Account;
use super::learning::State;
use super::play::{Play, PlayOptions, conclude};
use super::stock;
use crate::cli::Global;
use crate::cli::settings::read_model;

/// Solve a CNF formula with the solvers that a model picks for it
///
/// Prints `s` and `v` lines, and exits with 10 if the formula is satisfiable, 20 if it is not, and 0 if that
/// stays unknown. Every model is checked before it is printed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio solve formula.cnf.xz --timeout 300")]
pub struct Solve {
    /// A formula in DIMACS form, compressed or not; `-` for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// A model from `train` [default: the built-in one, which picks among the built-in solvers]
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Write a DRAT proof if the formula is unsatisfiable; only solvers that can write one are used
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    options: PlayOptions,
}

impl Solve {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        let session = self.options.session(self.proof.as_deref(), global);
        let json = global.json;
        let unknown = move || _ = print(&Account::default(), json);
        solvefolio_run::clean_up_on_signals(move || {
            if conclude() {
                unknown();
            }
        });
        if let Some(proof) = &self.proof {
            self.check_target(proof)?;
        }
        let portfolio = self.options.portfolio()?;
        ensure!(portfolio.domain == Domain::Sat, "this portfolio is not for SAT; use `run`");
        let model = self.model.as_deref().map(read_model).transpose()?;
        let followed = model.as_ref().filter(|_| self.options.learn.is_none());
        let play = Play::open(&self.file, &portfolio, followed, session, move || {
            unknown();
            0
        })?;
        let state = self.options.learn.as_deref().map(State::at).transpose()?;
        let account = match (&state, &model) {
            (Some(state), _) => state.play(&play, model.as_ref())?,
            (None, Some(model)) => play.follow_model(model)?,
            (None, None) => stock::play(&play)?,
        };
        let printed = if conclude() { print(&account, json) } else { Ok(()) };
        state.iter().try_for_each(|state| state.learn(&account, session.clock))?;
        printed?;
        Ok(account.record.answer.exit_code().into())
    }

    /// Finds out before the search, not after it, that the proof has no place to go.
    fn check_target(&self, proof: &Path) -> Result<()> {
        let (name, folder) = (proof.display(), std::path::absolute(proof)?);
        ensure!(folder.parent().is_some_and(Path::is_dir), "{name}: no such folder");
        ensure!(!proof.is_dir(), "{name}: is a folder");
        let is_input =
            proof.canonicalize().is_ok_and(|proof| self.file.canonicalize().is_ok_and(|file| file == proof));
        ensure!(!is_input, "{name}: the proof would replace the formula");
        Ok(())
    }
}

fn print(account: &Account, json: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if json {
        let (answer, model) = match &account.record.answer {
            Answer::Satisfiable(model) => ("SATISFIABLE", Some(model.literals())),
            Answer::Unsatisfiable => ("UNSATISFIABLE", None),
            Answer::Unknown => ("UNKNOWN", None),
        };
        let mut result = account.json();
        (result["answer"], result["model"]) = (answer.into(), model.into());
        writeln!(out, "{result}")?;
    } else {
        // Names come from files, and none may start a line of its own.
        account.lines().try_for_each(|line| writeln!(out, "c {}", line.replace(char::is_control, " ")))?;
        account.record.answer.write(&mut out)?;
    }
    out.flush()
}
