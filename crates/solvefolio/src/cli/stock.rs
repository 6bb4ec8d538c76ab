//! The built-in model, and how far it is trusted.

use anyhow::{Context, Result};
use solvefolio_run::Guard;
use solvefolio_scenario::names;
use solvefolio_select::Model;

use super::account::Account;
use super::play::{Chooser, Play};

/// Made by `cargo xtask builtin-model`.
const MODEL: &[u8] = include_bytes!("stock.model");
const ANCHOR: &str = "builtin-cadical";
/// What stands in for the anchor, which writes no proofs, if it is installed.
const PROVERS: [&str; 2] = ["cadical", "kissat"];
/// Seconds: about twice what the features of a training formula cost.
const HEAD_START: f64 = 0.05;
/// The model may use this share of the timeout, up to its training cutoff.
const SHARE: f64 = 0.1;
/// Larger formulas are far from all that the model has seen, and their features are dear.
const MOST_LITERALS: usize = 500_000;

pub fn play(play: &Play) -> Result<Account> {
    let model = Model::from_bytes(MODEL).context("the built-in model")?;
    let anchor = names::position("solver", ANCHOR, model.algorithms.iter().map(String::as_str))?;
    let mut algorithms = model.algorithms.clone();
    if let Some(prover) =
        PROVERS.iter().find(|name| play.session.proof.is_some() && play.portfolio.find(name).is_some())
    {
        algorithms[anchor] = prover.to_string();
    }
    let cutoff = model.objective.cutoff();
    let too_large = play.instance.formula().is_some_and(|formula| formula.literals() > MOST_LITERALS);
    let allowance =
        cutoff.into_iter().chain(play.session.timeout.map(|timeout| SHARE * timeout)).reduce(f64::min);
    let allowance = allowance.filter(|_| !too_large).unwrap_or(0.0);
    let policy = &Guard { policy: &model, anchor, head_start: HEAD_START, allowance };
    let mut account = play.follow(Chooser {
        policy,
        algorithms: &algorithms,
        schema: &model.schema,
        steps: &model.steps(),
        cutoff,
    })?;
    let unknown: Vec<_> = play.portfolio.solvers.keys().filter(|&name| !algorithms.contains(name)).collect();
    if !unknown.is_empty() {
        account.notes.push(format!(
            "the built-in model does not know {}; give --model or --learn",
            names::listed(&unknown)
        ));
    }
    Ok(account)
}
