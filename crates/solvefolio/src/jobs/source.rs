//! The options that name a scenario, or the tables in its place, and say how its runs are scored.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};
use solvefolio_scenario::files::Inputs;
use solvefolio_scenario::table::{self, Goal, Loaded, Sheet, Tables};
use solvefolio_scenario::{Dataset, Scenario, Scoring, aslib};

use super::{JobError, Monitor};
use crate::library::Library;

/// A scenario, and how its runs are scored.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct Source {
    /// A scenario folder, the name of an ASlib scenario, or `demo`; or give --performance
    #[cfg_attr(feature = "cli", arg(required_unless_present = "performance"))]
    pub scenario: Option<PathBuf>,
    /// Table of runs: a column per algorithm, or the columns instance, algorithm, time and perhaps status
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "Data"))]
    #[serde(deserialize_with = "one_or_many")]
    pub performance: Vec<PathBuf>,
    /// Table with a row per instance and a column per feature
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
    /// Table of each instance's fold [default: the scenario's, or 10 seeded ones]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "Data"))]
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

    /// The files that are read, those inside folders too.
    pub fn files(&self) -> Vec<PathBuf> {
        let tables = [&self.features, &self.feature_costs, &self.folds, &self.groups];
        let mut files: Vec<_> =
            self.performance.iter().chain(tables.into_iter().flatten()).cloned().collect();
        let stored = self.scenario.as_ref().and_then(|name| Library::from_env().stored(name));
        for folder in self.scenario.iter().chain(&stored).chain(&self.features) {
            files.extend(aslib::FILES.iter().map(|(file, _)| folder.join(file)));
            files.extend(table::folder_files().map(|file| folder.join(file)));
        }
        files
    }

    /// The same [`files`](Self::files), as the guard from which a job gets its outputs.
    pub fn inputs(&self) -> Inputs {
        Inputs::of(self.files())
    }

    /// How the runs of the loaded scenario are scored.
    pub fn scoring(&self) -> Scoring {
        // Of a table, only the column to score is read.
        let measure = self.measure.clone().filter(|_| self.scenario.is_some());
        Scoring { measure, penalty: self.par.unwrap_or(Scoring::default().penalty) }
    }

    /// The scenario as it is scored. `seed` draws the folds that keep groups together.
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

    /// The scenario as it was recorded. Warnings go to `monitor`.
    pub fn scenario(&self, seed: u64, monitor: &dyn Monitor) -> Result<Scenario, JobError> {
        let loaded = self.load(seed, monitor)?;
        for warning in &loaded.warnings {
            monitor.note(&format!("warning: {warning}"));
        }
        Ok(loaded.scenario)
    }

    /// As [`scenario`](Self::scenario), with the warnings in the result.
    pub fn load(&self, seed: u64, monitor: &dyn Monitor) -> Result<Loaded, JobError> {
        let mut loaded = match &self.scenario {
            Some(scenario) => self.load_folder(scenario, monitor)?,
            None => self.load_tables(monitor)?,
        };
        let folds = self.optional_sheet(&self.folds)?;
        let groups = self.optional_sheet(&self.groups)?;
        let warnings = table::assign_folds(&mut loaded.scenario, folds.as_ref(), groups.as_ref(), seed)?;
        loaded.warnings.extend(warnings);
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
        let folder = locate(scenario, monitor)?;
        monitor.stage("reading", None);
        let mut loaded = crate::load_folder(folder)?;
        if let Some(cutoff) = self.cutoff {
            lower_cutoff(&mut loaded.scenario, cutoff)?;
        }
        Ok(loaded)
    }

    fn load_tables(&self, monitor: &dyn Monitor) -> Result<Loaded, JobError> {
        let [performance] = &self.performance[..] else {
            return Err(JobError::Options("give a scenario, or one table as --performance".into()));
        };
        let goal = self.goal()?;
        monitor.stage("reading", None);
        let tables = Tables {
            performance: self.sheet(performance)?,
            goal,
            measure: self.measure.clone(),
            features: self.optional_sheet(&self.features)?,
            feature_costs: self.optional_sheet(&self.feature_costs)?,
        };
        Ok(tables.join()?)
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

    fn sheet(&self, path: &Path) -> Result<Sheet, JobError> {
        match self.sheets.iter().find(|sheet| sheet.path() == path) {
            Some(sheet) => Ok(sheet.clone()),
            None => Ok(Sheet::read(path)?),
        }
    }

    fn optional_sheet(&self, path: &Option<PathBuf>) -> Result<Option<Sheet>, JobError> {
        path.as_deref().map(|path| self.sheet(path)).transpose()
    }
}

fn lower_cutoff(scenario: &mut Scenario, cutoff: f64) -> Result<(), JobError> {
    let name = &scenario.name;
    if !scenario.measures.iter().any(|measure| measure.runtime) {
        return Err(JobError::Options(format!("{name} has no runtimes for --cutoff to limit")));
    }
    let limit = scenario.cutoff.replace(cutoff).unwrap_or(f64::MAX);
    if cutoff > 0.0 && cutoff <= limit {
        return Ok(());
    }
    Err(JobError::Options(format!("--cutoff must be above 0 and at most {limit}, where {name}'s runs end")))
}

/// The folder that a folder or name stands for, downloaded if need be.
pub(super) fn locate(scenario: &Path, monitor: &dyn Monitor) -> Result<PathBuf, JobError> {
    Ok(Library::from_env().locate(scenario, &|file, _, body| {
        monitor.stage(&format!("downloading {file}"), None);
        body
    })?)
}
