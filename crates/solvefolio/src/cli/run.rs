//! `run`: applying a model in any domain.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use solvefolio_run::{Domain, OUTPUT_LIMIT};

use super::account::Account;
use super::learning::State;
use super::play::{Play, PlayOptions, conclude};
use crate::cli::settings::read_model;
use crate::cli::{Global, output};

/// Run the solvers that a model picks for an instance of any domain
///
/// Prints the output of the solver that succeeds, and says on standard error which that was. Fails if none does.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  solvefolio run planners.model task.pddl --portfolio planners.toml --timeout 300"
)]
#[command(allow_missing_positional = true)]
pub struct Run {
    /// A model from `train`; --learn needs none
    #[arg(required_unless_present = "learn")]
    model: Option<PathBuf>,
    /// The instance's file
    instance: PathBuf,
    #[command(flatten)]
    options: PlayOptions,
}

impl Run {
    pub fn run(self, global: &Global) -> Result<ExitCode> {
        let session = self.options.session(None, global);
        solvefolio_run::clean_up_on_signals(|| ());
        let (portfolio, model) =
            (self.options.portfolio()?, self.model.as_deref().map(read_model).transpose()?);
        let followed = model.as_ref().filter(|_| self.options.learn.is_none());
        let play = Play::open(&self.instance, &portfolio, followed, session, || {
            output::note("error: the time was up before the instance was read");
            1
        })?;
        let state = self.options.learn.as_deref().map(State::at).transpose()?;
        let account = match &state {
            Some(state) => state.play(&play, model.as_ref())?,
            None => play.follow_model(&model.context("give a model")?)?,
        };
        let printed = if conclude() { print(&account, &portfolio.domain, global.json) } else { Ok(()) };
        state.iter().try_for_each(|state| state.learn(&account, session.clock))?;
        printed?;
        Ok(ExitCode::SUCCESS)
    }
}

fn print(account: &Account, domain: &Domain, json: bool) -> Result<()> {
    let outcome = account.winner().map(|run| &run.outcome);
    let mut printed = outcome.map(|outcome| outcome.output.clone()).unwrap_or_default();
    if *domain == Domain::Sat {
        account.record.answer.write(&mut printed)?;
    } else if printed.len() == OUTPUT_LIMIT {
        output::note(format_args!(
            "warning: only the last {} MiB of the output were kept",
            OUTPUT_LIMIT >> 20
        ));
    }
    let solved = outcome.is_some() || account.record.answer.exit_code() != 0;
    if json {
        let mut result = account.json();
        result["solved"] = solved.into();
        result["quality"] = outcome.and_then(|outcome| outcome.quality).into();
        result["exit_code"] = outcome.and_then(|outcome| outcome.exit_code).into();
        result["output"] = String::from_utf8_lossy(&printed).into();
        output::print_json(&result)?;
    } else {
        output::note(account.lines().join("\n"));
        io::stdout().lock().write_all(&printed)?;
    }
    if !solved {
        bail!("no solver succeeded");
    }
    Ok(())
}
