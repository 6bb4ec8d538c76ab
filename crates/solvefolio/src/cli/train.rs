//! `train`: fits a selector on all instances and saves it.

use anyhow::Result;
use solvefolio_scenario::names::listed;

use crate::cli::Global;
use crate::cli::output::{self, BriefHelp, Terminal};
use crate::jobs::train::{TrainOptions, TrainResult, train};

/// Fit a selector on all instances and save the model
#[derive(clap::Args)]
#[command(disable_help_flag = true, after_help = "Example:\n  solvefolio train demo -o demo.model")]
pub struct TrainCommand {
    #[command(flatten)]
    options: TrainOptions,
    #[command(flatten)]
    help: BriefHelp,
}

impl TrainCommand {
    pub fn run(self, global: &Global) -> Result<()> {
        let result = train(&self.options, &Terminal::default())?;
        output::result(global.json, &result, || text(&result))
    }
}

fn text(TrainResult { file, selector, instances, kept, steps, plan, .. }: &TrainResult) -> String {
    let uses = match steps[..] {
        [] => format!("no features, and runs {}", plan.join(" beside ")),
        _ => format!("the feature steps {}", listed(steps)),
    };
    let keeps = if kept.is_empty() { String::new() } else { format!(" It keeps {}.", listed(kept)) };
    let file = file.as_deref().unwrap_or_default();
    format!("Wrote {file}: '{selector}', trained on {instances} instances. It uses {uses}.{keeps}")
}
