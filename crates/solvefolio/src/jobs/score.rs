//! What schedules from elsewhere are worth on a scenario.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Dataset, names, table};
use solvefolio_select::experiment::{Experiment, Protocol, Summary, Transfer};

use super::experiment::{counterpart, read_aliases, train_and_test};
use super::source::Source;
use super::{JobError, Monitor};

/// The options of [`score`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct ScoreOptions {
    /// The scenario that the schedules are played on.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub source: Source,
    /// The schedules. Instances without one are left out
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub schedules: PathBuf,
    /// The scenario or table of runs that chooses the single best [default: each fold's other folds]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SCENARIO"))]
    pub train: Option<PathBuf>,
    /// Table that pairs names of algorithms with those in --train
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", requires = "train"))]
    pub aliases: Option<PathBuf>,
    /// Which repetition of cross-validation chooses the single best [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub repetition: Option<usize>,
    /// The seed of all randomness.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for ScoreOptions {
    fn default() -> Self {
        Self {
            source: Source::default(),
            schedules: PathBuf::new(),
            train: None,
            aliases: None,
            repetition: None,
            seed: 1,
        }
    }
}

/// The result of [`score`].
#[derive(Clone, Debug, Serialize)]
pub struct ScoreResult {
    /// The scores, the baselines and the verdict.
    #[serde(flatten)]
    pub summary: Summary,
    /// Which data chose the single best, in words.
    pub single_best_from: String,
}

/// Plays JSON schedules, as of the 2017 Open Algorithm Selection Challenge.
pub fn score(options: &ScoreOptions, monitor: &dyn Monitor) -> Result<ScoreResult, JobError> {
    let data = Arc::new(runs_of(&options.source, options.seed, monitor)?);
    let training = options.train.as_ref().map(|path| {
        // Only its runs are needed, and the other tables are about other instances.
        let source = counterpart(&options.source, path);
        let source = Source { features: None, feature_costs: None, folds: None, groups: None, ..source };
        runs_of(&source, options.seed, monitor)
    });
    score_on(data, training.transpose()?.as_ref(), options, monitor)
}

/// As [`score`], for data in memory.
pub fn score_on(
    data: Arc<Dataset>,
    training: Option<&Dataset>,
    options: &ScoreOptions,
    monitor: &dyn Monitor,
) -> Result<ScoreResult, JobError> {
    monitor.stage("reading", None);
    let schedules = table::read_schedules(&options.schedules, &data.instances, &data.algorithms)?;
    let (rows, plans): (Vec<_>, Vec<_>) = schedules.into_iter().sorted_by_key(|(row, _)| *row).unzip();
    let absent = (0..data.len()).filter(|row| rows.binary_search(row).is_err());
    let absent = absent.map(|row| &data.instances.names[row]).collect_vec();
    if !absent.is_empty() {
        monitor.note(&format!("warning: left out for lack of a schedule: {}", names::listed(&absent)));
    }

    let folds = options.source.fold_count();
    let protocol = Protocol { repetition: options.repetition, folds, ..Protocol::once(options.seed) };
    let experiment = match training {
        Some(training) => {
            let aliases = read_aliases(options.aliases.as_ref())?;
            let transfer = || Transfer::for_baselines(training, &data, &aliases);
            train_and_test(transfer, &protocol, &options.source, monitor)?
        }
        None => Experiment::cross_validation(data, &protocol)?,
    };
    let mut experiment = experiment.scoring_only(&rows);
    experiment.enter("schedules", &plans)?;
    Ok(ScoreResult {
        summary: Summary::of_last(&experiment),
        single_best_from: match training {
            Some(training) => format!("the training scenario {}", training.name),
            None => "the other folds of the scored scenario; --train names other data".into(),
        },
    })
}

/// No selector learns here, so there is no warning that features are lacking.
fn runs_of(source: &Source, seed: u64, monitor: &dyn Monitor) -> Result<Dataset, JobError> {
    Ok(Dataset::new(&source.scenario(seed, monitor)?, &source.scoring())?)
}
