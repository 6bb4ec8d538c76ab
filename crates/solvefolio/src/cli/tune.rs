//! `tune`: searches for a selector and its settings, and writes them as TOML.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;
use solvefolio_scenario::files;
use solvefolio_select::Config;
use solvefolio_select::tune::{EVIDENCE_NEEDED, Step, Tuned, Tuner};

use super::budget::{Budget, Meter, stop_on_signal};
use crate::cli::settings::SelectorArgs;
use crate::cli::source::Source;
use crate::cli::{Global, output};

/// Search for the selector and settings that suit a scenario
///
/// Settings that are given here stay fixed. Ctrl-C ends the search and keeps the best so far. No score is
/// printed, since the search has seen every instance: `evaluate --tune N` gives an honest one.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio tune SAT11-HAND --trials 50 -o tuned.toml\n  \
                        solvefolio train SAT11-HAND --config tuned.toml -o sat.model")]
pub struct Tune {
    #[command(flatten)]
    source: Source,
    /// The TOML file to write, for --config
    #[arg(short, long, value_name = "CONFIG")]
    output: PathBuf,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    selector: SelectorArgs,
}

impl Tune {
    pub fn run(&self, global: &Global) -> Result<()> {
        self.source.check_output(&self.output)?;
        super::configure::check_writable(&self.output)?;
        let tuner = Tuner::new(self.selector.config()?, self.budget.with_run_time(None));
        let data = self.source.dataset()?;
        let (stop, meter) = (stop_on_signal()?, Meter::new());
        // The file follows the search, so that even a kill loses nothing. An earlier file yields only to a gain.
        let saved = Mutex::new(self.output.exists().then(|| tuner.base.clone()));
        let follows = self.output.is_file() || !self.output.exists();
        let report = |Step { trials, used, config }: Step| {
            meter.show(trials, used);
            let mut saved = saved.lock().unwrap_or_else(PoisonError::into_inner);
            if follows && saved.as_ref() != Some(config) && self.write(config, "The best so far.").is_ok() {
                *saved = Some(config.clone());
            }
            if stop.is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let tuned = tuner.tune(&data, global.seed, &report)?;
        drop(meter);

        let account = account(&tuned, &tuner.base);
        self.write(&tuned.config, &account)?;
        if global.json {
            return output::print_json(&json!({
                "scenario": data.name, "trials": tuned.trials, "interrupted": tuned.interrupted,
                "config": tuned.config.settings(), "leader": tuned.leader.settings(), "evidence": tuned.evidence,
                "importance": super::configure::shares(&tuned.importance),
            }));
        }
        Ok(output::print(format_args!(
            "{account}\n\nWrote {}:\n{}\nFor an honest score, run `solvefolio evaluate` with --tune {}.",
            self.output.display(),
            tuned.config.to_toml(),
            tuned.trials
        ))?)
    }

    fn write(&self, config: &Config, comment: &str) -> Result<()> {
        let comment = comment.lines().map(|line| format!("# {line}\n")).join("");
        Ok(files::write_atomically(&self.output, |out| write!(out, "{comment}{}", config.to_toml()))?)
    }
}

/// What was tried, what was chosen and why, in a few lines.
fn account(tuned: &Tuned, start: &Config) -> String {
    let Tuned { leader, evidence, trials, .. } = tuned;
    let ending = if tuned.interrupted { ", until interrupted" } else { "" };
    let verdict = match (leader == start, tuned.config == *start) {
        (true, _) => "None beat the start.".into(),
        (_, false) => format!("The best beat the start by {evidence:.1} standard errors."),
        (_, true) => format!(
            "The best led by {evidence:.1} standard errors, and {EVIDENCE_NEEDED} are needed, so the start is kept.\n\
             That best was: {}.",
            leader.settings().iter().map(|(name, value)| format!("{name} = {value}")).join(", ")
        ),
    };
    let tried = format!("Tried {trials} configurations{ending}, starting from '{}'.", start.selector);
    [tried, verdict].into_iter().chain(super::configure::what_mattered(&tuned.importance)).join("\n")
}
