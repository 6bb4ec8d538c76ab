//! The options that name a scenario, or the tables in its place, and say how its runs are scored.

mod narrow;
mod tables;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Deserializer};
use solvefolio_scenario::files::InputFiles;
use solvefolio_scenario::table::{self, Goal, Loaded, Missing, Reading, Role, Sheet};
use solvefolio_scenario::{Dataset, Folds, Scenario, Scoring, aslib};

use self::tables::Shelf;
use super::{JobError, Monitor};
use crate::folder::{draw_folds, read_folder};
use crate::library::{DownloadProgress, Library};

/// A scenario, and how its runs are scored.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct Source {
    /// A scenario folder, the name of an ASlib scenario, or `demo`; or give --performance
    #[cfg_attr(feature = "cli", arg(required_unless_present = "performance"))]
    pub scenario: Option<PathBuf>,
    /// Table of runs: a column per algorithm, or a row per run. Several add up; so do those in a folder
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "Data"))]
    #[serde(deserialize_with = "one_or_many")]
    pub performance: Vec<PathBuf>,
    /// Table with a row per instance and a column per feature, or a scenario whose features are taken
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "Data"))]
    pub features: Option<PathBuf>,
    /// Table of the seconds that each instance's features took
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "Data"))]
    pub feature_costs: Option<PathBuf>,
    /// The numbers are runtimes with this time limit. For a folder, it lowers the limit
    #[cfg_attr(feature = "cli", arg(long, value_name = "S", help_heading = "Data"))]
    pub cutoff: Option<f64>,
    /// The numbers are scores, and more is better
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Data", alias = "maximise"))]
    pub maximize: bool,
    /// The numbers are costs other than time, and less is better
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Data", alias = "minimise"))]
    pub minimize: bool,
    /// Table of each instance's fold, or how many to draw [default: the scenario's, or 10 seeded ones]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE|K", help_heading = "Data"))]
    #[serde(deserialize_with = "path_or_count")]
    pub folds: Option<PathBuf>,
    /// Table of each instance's family; a family stays in one fold
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "Data"))]
    pub groups: Option<PathBuf>,
    /// The performance measure or column to score [default: the scenario's first]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "Data"))]
    pub measure: Option<String>,
    /// An unsolved instance costs this many cutoffs [default: 10]
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", help_heading = "Data"))]
    pub par: Option<f64>,
    /// Use only these algorithms
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "Data"))]
    #[serde(deserialize_with = "one_or_many")]
    pub algorithms: Vec<String>,
    /// Leave out these algorithms
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "Data"))]
    #[serde(deserialize_with = "one_or_many")]
    pub exclude: Vec<String>,
    /// Leave out the instances that none of the algorithms solves
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Data"))]
    pub solvable_only: bool,
    /// What a missing run means: `unknown` if it was not made, or `unsolved` [default: unknown]
    #[cfg_attr(feature = "cli", arg(long, value_name = "MEANING", help_heading = "Data", value_parser = missing_parser()))]
    pub missing: Option<Missing>,
    /// Give a column its role, as in instance=hash, status=outcome or ignore=VBS; `check` lists the roles taken
    #[cfg_attr(feature = "cli", arg(long, value_name = "ROLE=NAME", help_heading = "Data"))]
    #[serde(deserialize_with = "one_or_many")]
    pub column: Vec<String>,
    /// Tables in memory. Where one of the options above has a table's label for its path, no file is read.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub sheets: Vec<Sheet>,
}

/// For `deserialize_with`: a list, or one item in its place.
pub fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Items<T> {
        Many(Vec<T>),
        One(Option<T>),
    }
    Ok(match Items::deserialize(input)? {
        Items::Many(items) => items,
        Items::One(item) => item.into_iter().collect(),
    })
}

fn path_or_count<'de, D: Deserializer<'de>>(input: D) -> Result<Option<PathBuf>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Given {
        Count(usize),
        Path(Option<PathBuf>),
    }
    Ok(match Given::deserialize(input)? {
        Given::Count(count) => Some(count.to_string().into()),
        Given::Path(path) => path,
    })
}

#[cfg(feature = "cli")]
fn missing_parser() -> impl clap::builder::TypedValueParser<Value = Missing> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(<Missing as strum::VariantNames>::VARIANTS)
        .try_map(|word| word.parse::<Missing>())
}

impl Source {
    /// A scenario folder, the name of an ASlib scenario, or `demo`.
    pub fn named(scenario: impl Into<PathBuf>) -> Self {
        Self { scenario: Some(scenario.into()), ..Self::default() }
    }

    /// Another scenario that is read and scored as this one is. A file stands for a table of runs, which
    /// shares this one's features.
    pub fn with_scenario(&self, path: &Path) -> Self {
        if path.is_file() && self.scenario.is_none() {
            return Self { performance: vec![path.into()], ..self.clone() };
        }
        Self {
            scenario: Some(path.into()),
            performance: Vec::new(),
            features: None,
            feature_costs: None,
            maximize: false,
            minimize: false,
            column: Vec::new(),
            ..self.clone()
        }
    }

    /// The folder, the name or the first table of runs.
    pub fn path(&self) -> &Path {
        self.scenario.as_ref().or(self.performance.first()).map_or(Path::new(""), PathBuf::as_path)
    }

    /// Whether it is read from tables, and not from ASlib's files.
    pub fn is_tables(&self) -> bool {
        self.scenario.as_deref().is_none_or(table::is_folder)
    }

    /// How many folds are to be drawn, if `folds` is a number and no table.
    pub fn fold_count(&self) -> Option<usize> {
        self.folds.as_ref().filter(|path| !path.is_file())?.to_str()?.parse().ok()
    }

    /// The files that are read, those inside folders too.
    pub fn files(&self) -> Vec<PathBuf> {
        let others = [&self.features, &self.feature_costs, &self.folds, &self.groups].into_iter().flatten();
        let tables = self.performance.iter().flat_map(|path| tables::within(path)).chain(others.cloned());
        let mut files = tables.map(|path| table::split_sheet_name(&path).0).collect_vec();
        let library = Library::from_env();
        let named = self.scenario.iter().chain(&self.features);
        let stored = named.clone().filter_map(|name| library.stored(name));
        // A table of features that `convert` wrote is read with the files beside it.
        let exported =
            self.features.as_deref().and_then(Path::parent).filter(|folder| table::is_folder(folder));
        for folder in named.cloned().chain(stored).chain(exported.map(PathBuf::from)) {
            files.extend(aslib::FILES.iter().map(|(file, _)| folder.join(file)));
            files.extend(table::folder_files().map(|file| folder.join(file)));
        }
        files
    }

    /// The same [`files`](Self::files), as the guard from which a job gets its outputs.
    pub fn inputs(&self) -> InputFiles {
        InputFiles::of(self.files())
    }

    /// How the runs of the loaded scenario are scored.
    pub fn scoring(&self) -> Scoring {
        // Of a table, only the column to score is read.
        let measure = self.measure.clone().filter(|_| self.scenario.is_some());
        Scoring { measure, penalty: self.par.unwrap_or(Scoring::default().penalty) }
    }

    /// The scenario as it is scored. `seed` draws the folds, if a number of them is asked for.
    pub fn dataset(&self, seed: u64, monitor: &dyn Monitor) -> Result<Dataset, JobError> {
        self.dataset_of(&self.scenario(seed, monitor)?, monitor)
    }

    /// As [`dataset`](Self::dataset), for the `scenario` that was loaded from here.
    pub fn dataset_of(&self, scenario: &Scenario, monitor: &dyn Monitor) -> Result<Dataset, JobError> {
        if self.scenario.is_none() && scenario.features.schema.features.is_empty() {
            monitor.note("warning: without --features, a selector cannot tell instances apart");
        }
        monitor.stage("scoring the runs", None);
        Ok(Dataset::new(scenario, &self.scoring())?)
    }

    /// The scenario as it was recorded. Warnings, and how tables were read, go to `monitor`.
    pub fn scenario(&self, seed: u64, monitor: &dyn Monitor) -> Result<Scenario, JobError> {
        let loaded = self.load(seed, monitor)?;
        for line in summary(&loaded.readings) {
            monitor.note(&line);
        }
        for warning in &loaded.warnings {
            monitor.note(&format!("warning: {warning}"));
        }
        Ok(loaded.scenario)
    }

    /// As [`scenario`](Self::scenario), with the warnings in the result.
    pub fn load(&self, seed: u64, monitor: &dyn Monitor) -> Result<Loaded, JobError> {
        let mut shelf = Shelf::new(&self.sheets, &self.column)?;
        let mut loaded = match &self.scenario {
            Some(scenario) => self.load_folder(scenario, monitor)?,
            None => self.load_tables(&mut shelf, monitor)?,
        };
        let folds = shelf.optional(self.folds.as_deref().filter(|_| self.fold_count().is_none()))?;
        let groups = shelf.optional(self.groups.as_deref())?;
        shelf.check_wishes()?;
        let scenario = &mut loaded.scenario;
        loaded.warnings.extend(table::assign_folds(scenario, folds.as_ref(), groups.as_ref())?);
        narrow::algorithms(scenario, &self.algorithms, &self.exclude)?;
        if self.solvable_only {
            narrow::solvable(scenario, &self.scoring())?;
        }
        if let Some(count) = self.fold_count() {
            if count < 2 {
                return Err(JobError::Options("--folds must be a table, or a number of at least 2".into()));
            }
            scenario.folds = vec![draw_folds(scenario, &self.scoring(), |data| {
                Folds::drawn(data, count, seed.wrapping_add(1))
            })?];
        }
        Ok(loaded)
    }

    fn load_folder(&self, scenario: &Path, monitor: &dyn Monitor) -> Result<Loaded, JobError> {
        let for_tables = [
            ("--performance", !self.performance.is_empty()),
            ("--features", self.features.is_some()),
            ("--feature-costs", self.feature_costs.is_some()),
            ("--maximize", self.maximize),
            ("--minimize", self.minimize),
        ];
        if scenario.is_file() {
            return Err(JobError::Options(format!(
                "{} is a file; give tables as --performance RUNS.csv --features FEATURES.csv --cutoff SECONDS",
                scenario.display()
            )));
        }
        if let Some((flag, _)) = for_tables.iter().find(|(_, given)| *given) {
            return Err(JobError::Options(format!(
                "a scenario cannot be used with {flag}, which is for tables"
            )));
        }
        let mut loaded = read_named(scenario, self.missing, monitor)?;
        if let Some(cutoff) = self.cutoff {
            narrow::cutoff(&mut loaded.scenario, cutoff)?;
        }
        Ok(loaded)
    }

    fn load_tables(&self, shelf: &mut Shelf, monitor: &dyn Monitor) -> Result<Loaded, JobError> {
        if self.performance.is_empty() {
            return Err(JobError::Options("give a scenario, or --performance".into()));
        }
        let goal = self.goal()?;
        let mut extras = table::Extras { missing: self.missing, ..Default::default() };
        let scenario = self.features.as_deref().filter(|path| shelf.is_scenario(path));
        if let Some(scenario) = scenario {
            if self.feature_costs.is_some() {
                return Err(JobError::Options(format!(
                    "{} brings its own feature costs",
                    scenario.display()
                )));
            }
            extras.features_of = Some(read_named(scenario, Some(Missing::Unknown), monitor)?.scenario);
        }
        monitor.stage("reading", None);
        let others = [&self.features, &self.feature_costs, &self.folds, &self.groups];
        extras.more_runs = shelf.runs(&self.performance, &others.into_iter().flatten().collect_vec())?;
        let tables = table::Tables {
            performance: extras.more_runs.remove(0),
            goal,
            measure: self.measure.clone(),
            features: shelf.optional(self.features.as_deref().filter(|_| scenario.is_none()))?,
            feature_costs: shelf.optional(self.feature_costs.as_deref())?,
        };
        let mut loaded = tables.join_with(extras)?;
        if let Some(folder) = self.path().file_name().filter(|_| self.path().is_dir()) {
            loaded.scenario.name = folder.to_string_lossy().into();
        }
        Ok(loaded)
    }

    fn goal(&self) -> Result<Goal, JobError> {
        match (self.cutoff, self.maximize, self.minimize) {
            (Some(cutoff), false, false) => Ok(Goal::Runtime(cutoff)),
            (None, true, false) => Ok(Goal::Maximize),
            (None, false, true) => Ok(Goal::Minimize),
            _ => Err(JobError::Options(format!(
                "say what the numbers in {} are: either --cutoff SECONDS for runtimes, or --maximize or --minimize for scores",
                self.path().display()
            ))),
        }
    }
}

/// A line for each table of runs, and one for all that are read alike.
fn summary(readings: &[Reading]) -> Vec<String> {
    let has_runs = |reading: &&Reading| {
        reading.columns.iter().any(|column| [Role::Algorithm, Role::Time, Role::Score].contains(&column.role))
    };
    let alike = readings.iter().filter(has_runs).dedup_by_with_count(|a, b| a.columns == b.columns);
    let line = |(count, reading): (usize, &Reading)| match count {
        1 => reading.to_string(),
        _ => format!("{reading}; likewise {} more", count - 1),
    };
    alike.map(line).collect()
}

/// Reads the scenario that a folder or name stands for, and downloads it first if need be.
fn read_named(scenario: &Path, missing: Option<Missing>, monitor: &dyn Monitor) -> Result<Loaded, JobError> {
    let folder = Library::from_env().locate(scenario, &|progress| show_download(progress, monitor))?;
    monitor.stage("reading", None);
    Ok(read_folder(&folder, missing)?)
}

pub(super) fn show_download(progress: DownloadProgress, monitor: &dyn Monitor) -> ControlFlow<()> {
    match progress {
        DownloadProgress::File(file, size) => {
            monitor.stage(&format!("downloading {file}"), size.map(|size| size as usize))
        }
        DownloadProgress::Bytes(count) => return monitor.advance(count),
        DownloadProgress::Retry(cause) => monitor.note(&format!("warning: {cause}; trying again")),
    }
    monitor.advance(0)
}
