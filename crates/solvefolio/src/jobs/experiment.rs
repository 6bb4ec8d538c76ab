//! What `evaluate`, `compare` and `report` share: their protocol, running it, and the file of losses.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;
use solvefolio_scenario::files::{InputFiles, Output};
use solvefolio_scenario::{Dataset, Error, table};
use solvefolio_select::Config;
pub use solvefolio_select::experiment::{Contender, Experiment};
use solvefolio_select::experiment::{Protocol, Transfer};

use super::settings::warn_of_cost;
use super::source::Source;
use super::{JobError, Monitor};

/// Every seed's plans are held until the end.
const MOST_SEEDS: usize = 1000;

/// What is learned from, what is scored, and how often.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct ProtocolOptions {
    /// Repeat with this many seeds, from --seed on [default: 1, for a report 3]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = "Protocol"))]
    pub seeds: Option<usize>,
    /// Which repetition of cross-validation to use [default: each seed the next]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", help_heading = "Protocol", hide_short_help = true)
    )]
    pub repetition: Option<usize>,
    /// Train on all instances, and score on this scenario or table of runs
    #[cfg_attr(feature = "cli", arg(long, value_name = "SCENARIO", help_heading = "Protocol"))]
    pub test: Option<PathBuf>,
    /// The features for a table given as --test [default: those of --features]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "FILE", help_heading = "Protocol", hide_short_help = true)
    )]
    pub test_features: Option<PathBuf>,
    /// The seconds that those features took
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "FILE", help_heading = "Protocol", hide_short_help = true)
    )]
    pub test_feature_costs: Option<PathBuf>,
    /// Table that pairs names of algorithms, features and steps with those in --test
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "FILE", help_heading = "Protocol", hide_short_help = true)
    )]
    pub aliases: Option<PathBuf>,
    /// Also score each family: those of --groups, or else the instances' folders
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Protocol"))]
    pub by_family: bool,
    /// Write each instance's loss, for each selector and seed, to this CSV file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "Protocol"))]
    pub losses: Option<PathBuf>,
}

/// An experiment, and the selectors that are to take part in it.
pub struct Contest<'a> {
    /// It has no entrant yet.
    pub experiment: Experiment,
    /// Those that do not apply to its data are passed over.
    pub contenders: Vec<Contender<'a>>,
}

impl ProtocolOptions {
    /// Loads `source` and the test scenario, if there is one, and lays out the experiment.
    pub fn load(&self, source: &Source, seed: u64, monitor: &dyn Monitor) -> Result<Experiment, JobError> {
        let test = self.test_source(source)?;
        let data = Arc::new(source.dataset(seed, monitor)?);
        let test = test.map(|test| test.dataset(seed, monitor)).transpose()?;
        self.experiment(data, test.as_ref(), source, seed, monitor)
    }

    /// Cross-validation on `data`, or training on it for `test`. Of `source`, only a number of folds counts.
    pub fn experiment(
        &self,
        data: Arc<Dataset>,
        test: Option<&Dataset>,
        source: &Source,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Experiment, JobError> {
        let seeds = self.seeds.unwrap_or(1);
        if !(1..=MOST_SEEDS).contains(&seeds) {
            return Err(JobError::Options(format!("--seeds must be from 1 to {MOST_SEEDS}")));
        }
        let protocol = Protocol { seed, seeds, repetition: self.repetition, folds: source.fold_count() };
        let mut experiment = match test {
            Some(test) => {
                let aliases = read_aliases(self.aliases.as_ref())?;
                train_and_test(|| Transfer::new(&data, test, &aliases), &protocol, source, monitor)?
            }
            None if self.aliases.is_some() => return Err(JobError::Options("--aliases needs --test".into())),
            None => Experiment::cross_validation(data, &protocol)?,
        };
        if source.solvable_only && test.is_some() {
            experiment = on_solvable(&experiment)?;
        }
        if self.by_family && experiment.families.is_empty() {
            experiment.families = folders(&experiment.data)?;
        }
        Ok(experiment)
    }

    /// Where the test scenario is. It is read and scored as `source` is.
    pub(super) fn test_source(&self, source: &Source) -> Result<Option<Source>, JobError> {
        let mut test = self.test.as_ref().map(|path| counterpart(source, path));
        match &mut test {
            Some(test) if test.scenario.is_none() => {
                if self.test_features.is_some() {
                    test.features = self.test_features.clone();
                    test.feature_costs = None;
                }
                test.feature_costs = self.test_feature_costs.clone().or(test.feature_costs.take());
            }
            _ if self.test_features.is_some() || self.test_feature_costs.is_some() => {
                return Err(JobError::Options(
                    "--test-features and --test-feature-costs need a table of runs as --test".into(),
                ));
            }
            _ => {}
        }
        Ok(test)
    }

    /// All that is read for experiments on `sources`.
    pub(super) fn inputs(&self, sources: &[Source]) -> Result<InputFiles, JobError> {
        let mut inputs = InputFiles::of(&self.aliases);
        for source in sources {
            inputs = inputs.and(source.files()).and(self.test_source(source)?.iter().flat_map(Source::files));
        }
        Ok(inputs)
    }
}

impl Contest<'_> {
    /// A contest of built-in selectors, each with its label.
    pub fn of(experiment: Experiment, configs: &[(String, Config)]) -> Self {
        let contenders = configs.iter().map(|(name, config)| Contender::built_in(name, config.clone()));
        Self { experiment, contenders: contenders.collect() }
    }

    /// The experiment, with an entrant for each contender that applies.
    pub(super) fn run(mut self, monitor: &dyn Monitor) -> Result<Experiment, JobError> {
        for contender in &self.contenders {
            if contender.applies_to(&self.experiment.training) {
                warn_of_cost(contender.config.as_ref(), &self.experiment.training, monitor);
                let stage = format!("{} {}", self.experiment.training.name, contender.name);
                monitor.stage(&stage, Some(self.experiment.fits()));
                self.experiment.run(contender, &|| monitor.advance(1))?;
            }
        }
        Ok(self.experiment)
    }
}

/// The scenario at `path` that is tested after training on `source`, or the other way round. The algorithms are
/// those that both have, perhaps under other names, so those of `source` need not be named in it.
pub(super) fn counterpart(source: &Source, path: &Path) -> Source {
    Source { algorithms: Vec::new(), exclude: Vec::new(), ..source.with_scenario(path) }
}

/// Leaves out the test instances that only algorithms solve which training lacks.
fn on_solvable(experiment: &Experiment) -> Result<Experiment, JobError> {
    let data = &experiment.data;
    let solvable = (0..data.len()).filter(|&row| data.is_solvable(row)).collect_vec();
    if solvable.is_empty() {
        return Err(JobError::Options(format!("--solvable-only leaves {} no instance", data.name)));
    }
    Ok(experiment.scoring_only(&solvable))
}

/// Lays out the experiment, and tells `monitor` what the two scenarios do not share.
pub(super) fn train_and_test(
    transfer: impl FnOnce() -> Result<Transfer, Error>,
    protocol: &Protocol,
    source: &Source,
    monitor: &dyn Monitor,
) -> Result<Experiment, JobError> {
    if source.folds.is_some() || protocol.repetition.is_some() {
        return Err(JobError::Options(
            "--folds and --repetition are for cross-validation, and not for a training and a test scenario"
                .into(),
        ));
    }
    let transfer = transfer()?;
    transfer.differences.iter().for_each(|difference| monitor.note(&format!("note: {difference}")));
    Ok(Experiment::train_and_test(transfer, protocol)?)
}

pub(super) fn read_aliases(path: Option<&PathBuf>) -> Result<Vec<[String; 2]>, JobError> {
    Ok(path.map(|path| table::read_pairs(path)).transpose()?.unwrap_or_default())
}

/// `source` unless it names nothing, and `others`, which are read and scored as it is.
pub(super) fn sources(source: &Source, others: &[PathBuf]) -> Vec<Source> {
    let is_named = source.scenario.is_some() || !source.performance.is_empty();
    let first = (is_named || others.is_empty()).then(|| source.clone());
    first.into_iter().chain(others.iter().map(|path| source.with_scenario(path))).collect()
}

/// The folder in each instance's name.
fn folders(data: &Dataset) -> Result<Vec<String>, JobError> {
    let folder = |name: &String| name.rsplit_once(['/', '\\']).map_or(".", |(folder, _)| folder).to_string();
    let folders = data.instances.names.iter().map(folder).collect_vec();
    if folders.iter().all_equal() {
        return Err(JobError::Options(format!(
            "--by-family needs --groups, since the instances of {} are not in several folders",
            data.name
        )));
    }
    Ok(folders)
}

/// Writes `instance,selector,seed,fold,loss`, and a column `scenario` if there are several.
pub(super) fn write_losses(file: &Output, experiments: &[&Experiment]) -> Result<(), JobError> {
    let columns = if experiments.len() > 1 { 6 } else { 5 };
    let write = |out: &mut dyn io::Write| {
        let mut out = csv::Writer::from_writer(out);
        out.write_record(&["instance", "selector", "seed", "fold", "loss", "scenario"][..columns])?;
        for experiment in experiments {
            loss_records(experiment).try_for_each(|record| out.write_record(&record[..columns]))?;
        }
        out.flush()
    };
    Ok(file.write(write)?)
}

/// A loss that rests on an unknown or capped run is left empty.
fn loss_records(experiment: &Experiment) -> impl Iterator<Item = [String; 6]> {
    let data = &experiment.data;
    let cells =
        itertools::iproduct!(&experiment.entrants, experiment.rounds.iter().enumerate(), 0..data.len());
    cells.map(|(entrant, (index, round), row)| {
        let losses = &entrant.evaluations[index].losses;
        let loss = Some(losses.selector[row]).filter(|&loss| loss == losses.details[row].least_selector);
        [
            table::as_text(&data.instances.names[row]).into(),
            table::as_text(&entrant.name).into(),
            round.seed.to_string(),
            round.folds[row].to_string(),
            loss.map(|loss| loss.to_string()).unwrap_or_default(),
            table::as_text(&experiment.training.name).into(),
        ]
    })
}
