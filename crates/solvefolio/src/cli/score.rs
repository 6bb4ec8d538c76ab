//! `score`: what schedules from elsewhere are worth on a scenario.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use solvefolio_scenario::{Losses, Plan, names, table};

use crate::cli::evaluate::{FoldArgs, summary};
use crate::cli::source::Source;
use crate::cli::{Global, output};

/// Score JSON schedules, as of the 2017 Open Algorithm Selection Challenge
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  solvefolio score SAT12-ALL --schedules schedules.json

The file holds {"instance": ["feature step", ["algorithm", 30], "algorithm"]}. `evaluate` and `predict` write
such a file when --plans ends in .json."#)]
pub struct Score {
    #[command(flatten)]
    source: Source,
    /// The schedules. Instances without one are left out
    #[arg(long, value_name = "FILE")]
    schedules: PathBuf,
    #[command(flatten)]
    folds: FoldArgs,
}

impl Score {
    pub fn run(self, global: &Global) -> Result<()> {
        let data = self.source.dataset()?;
        let mut plans = vec![Plan::default(); data.len()];
        let read = || table::read_schedules(&self.schedules, &data.instances, &data.algorithms);
        for (row, plan) in output::busy("reading", read)? {
            plans[row] = plan;
        }
        let (rows, absent): (Vec<_>, Vec<_>) = (0..data.len()).partition(|&row| !plans[row].cores.is_empty());
        if !absent.is_empty() {
            let absent = absent.iter().map(|&row| &data.instances.names[row]).collect_vec();
            output::note(format_args!(
                "warning: left out for lack of a schedule: {}",
                names::listed(&absent)
            ));
        }
        let all = Losses::of(&data, &self.folds.folds(&data, global)?, &plans);
        let scores = all.scores_on(&data, &rows);
        if global.json {
            return output::print_json(&scores);
        }
        Ok(output::print(summary(&data, "schedules", &all.subset(&rows), &scores))?)
    }
}
