//! `online`: replays a scenario as a stream, learning on the way.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use solvefolio_scenario::{Dataset, Scores, files};
use solvefolio_select::Model;
use solvefolio_select::online::{self, Exploration, OnlineSettings, Stream};
use strum::VariantNames;

use super::evaluate::summary;
use super::plans;
use crate::cli::output::{self, figure};
use crate::cli::source::Source;
use crate::cli::{Global, settings};

/// Replay a scenario as a stream, learning only from the outcome of what was run
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio online demo --plot regret.svg
  solvefolio online QBF-2011 --policy thompson --no-features")]
pub struct Online {
    #[command(flatten)]
    source: Source,
    /// How to trade trying algorithms against using what is known
    #[arg(long, default_value_t, value_parser = PossibleValuesParser::new(Exploration::VARIANTS).try_map(|name| name.parse::<Exploration>()))]
    policy: Exploration,
    /// Do without features
    #[arg(long)]
    no_features: bool,
    /// Forget faster: an outcome counts half after this many instances
    #[arg(long, value_name = "N")]
    half_life: Option<f64>,
    /// Start from this default model, trained on other instances
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Take the instances in the order of the runs file, not in a seeded one
    #[arg(long)]
    in_order: bool,
    /// Write the plans in stream order to this file: CSV, or JSON schedules if it ends in .json
    #[arg(long, value_name = "FILE")]
    plans: Option<PathBuf>,
    /// Plot the regret into this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    scenario: &'a str,
    policy: &'a str,
    #[serde(flatten)]
    scores: Scores,
    regret: f64,
    second_half: Scores,
}

impl Online {
    pub fn run(self, global: &Global) -> Result<()> {
        self.plans.iter().chain(&self.plot).try_for_each(|path| self.source.check_output(path))?;
        let scenario = self.source.scenario()?;
        let mut data = self.source.dataset_of(&scenario)?;
        let model = self.model.as_deref().map(settings::read_model).transpose()?;
        let mut learner = output::busy("starting", || self.learner(model, &mut data, global.seed))?;
        let order = if self.in_order {
            data.instances.rows_of(&scenario.instances)
        } else {
            Stream::shuffled(&data, global.seed)
        };
        drop(scenario);
        let bar = output::progress("instances", data.len());
        let stream = online::replay(&data, &mut learner, order, &output::ticking(&bar))?;
        drop(bar);

        let (policy, regret) = (self.policy.to_string(), stream.regret(&stream.losses.selector));
        if let Some(path) = &self.plans {
            plans::write(
                path,
                &data.instances,
                &data.algorithms,
                stream.order.iter().map(|&row| (row, &stream.plans[row])),
            )?;
        }
        if let Some(path) = &self.plot {
            let plot =
                solvefolio_report::regret_plot(&policy, &regret, &stream.regret(&stream.losses.virtual_best));
            files::write_atomically(path, |out| out.write_all(plot.as_bytes()))?;
        }
        let outcome = Outcome {
            scenario: &data.name,
            policy: &policy,
            scores: stream.losses.scores(&data),
            regret: regret.last().copied().unwrap_or(0.0),
            second_half: stream.losses.scores_on(&data, stream.second_half()),
        };
        if global.json {
            return output::print_json(&outcome);
        }
        output::print(format_args!("{}: a stream of {} instances\n", data.name, data.len()))?;
        output::print(summary(&data, &policy, &stream.losses, &outcome.scores))?;
        output::print(format_args!(
            "regret against the single best in hindsight: {} s",
            figure(outcome.regret)
        ))?;
        let later =
            outcome.second_half.gap_closed.map(|gap| format!("second half: gap closed {:.1}%", gap * 100.0));
        Ok(later.into_iter().try_for_each(output::print)?)
    }

    /// Also brings `data` into the columns of the model, if there is one.
    fn learner(&self, model: Option<Model>, data: &mut Dataset, seed: u64) -> Result<online::Online> {
        let settings = OnlineSettings {
            exploration: self.policy,
            featureless: self.no_features,
            half_life: self.half_life,
        };
        let Some((model, path)) = model.zip(self.model.as_ref()) else {
            return Ok(online::Online::new(
                data.algorithms.clone(),
                data.instances.schema.clone(),
                data.objective,
                settings,
                seed,
            )?);
        };
        ensure!(model.algorithms == data.algorithms, "{} was trained on other algorithms", path.display());
        data.instances = model.conform(&data.instances)?;
        Ok(online::Online::from_model(&model, settings, seed)?)
    }
}
