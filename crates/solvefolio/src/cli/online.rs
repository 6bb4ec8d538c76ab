//! `online`: replays a scenario as a stream, learning on the way.

use anyhow::Result;

use crate::cli::Global;
use crate::cli::output::{self, Terminal, figure, findings, percent};
use crate::jobs::online::{OnlineOptions, OnlineResult, online};

/// Replay a scenario as a stream, learning only from the outcome of what was run
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio online demo --plot regret.svg
  solvefolio online QBF-2011 --policy thompson --no-features")]
pub struct OnlineCommand {
    #[command(flatten)]
    options: OnlineOptions,
}

impl OnlineCommand {
    pub fn run(self, global: &Global) -> Result<()> {
        let result = online(&self.options, &Terminal::default())?;
        output::result(global.json, &result, || text(&result))
    }
}

fn text(result: &OnlineResult) -> String {
    let OnlineResult { scenario, scores, objective, .. } = result;
    let bounds = scores.bounds.as_ref();
    let row = |name: String, loss, bounds| vec![name, findings::loss(*objective, loss, bounds)];
    let rows = [
        vec![String::new(), findings::measure(*objective)],
        row(format!("single best in hindsight: {}", result.single_best), scores.sbs, bounds.map(|b| b.sbs)),
        row(result.policy.to_string(), scores.score, bounds.map(|b| b.score)),
        row("virtual best".into(), scores.vbs, bounds.map(|b| b.vbs)),
    ];
    let later =
        result.second_half.gap_closed.map(|gap| format!("\nsecond half: gap closed {}", percent(gap)));
    format!(
        "{scenario}: a stream of {} instances\n\n{}\n\n{}\nregret against the single best: {} s{}",
        scores.instances,
        output::table(1, rows),
        findings::gains(scores),
        figure(result.regret),
        later.unwrap_or_default(),
    )
}
