//! The `SCENARIO` argument or the tables in its place, and how its runs are scored.

use std::path::{Path, PathBuf};

use crate::library::Library;
use anyhow::{Result, bail, ensure};
use solvefolio_scenario::table::{self, Goal, Loaded, Sheet, Tables};
use solvefolio_scenario::{Dataset, Scenario, Scoring};

use crate::cli::output;

/// One scenario.
#[derive(clap::Args)]
pub struct Source {
    /// A scenario folder, the name of an ASlib scenario, or `demo`; or give --performance
    #[arg(required_unless_present = "performance", conflicts_with_all = TABLES_ONLY)]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    data: DataArgs,
}

const TABLES_ONLY: [&str; 5] = ["performance", "features", "feature_costs", "maximize", "minimize"];
const HEADING: &str = "Data";

#[derive(clap::Args)]
struct DataArgs {
    /// CSV table of runs: a column per algorithm, or the columns instance, algorithm, time and perhaps status
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    performance: Option<PathBuf>,
    /// CSV table with a row per instance and a column per feature
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    features: Option<PathBuf>,
    /// CSV table of the seconds that each instance's features took
    #[arg(long, value_name = "FILE", help_heading = HEADING, requires = "features")]
    feature_costs: Option<PathBuf>,
    /// The numbers are runtimes with this time limit. For a folder, it lowers the limit
    #[arg(long, value_name = "S", help_heading = HEADING, group = "goal")]
    cutoff: Option<f64>,
    /// The numbers are scores, and more is better
    #[arg(long, help_heading = HEADING, group = "goal", alias = "maximise")]
    maximize: bool,
    /// The numbers are costs other than time, and less is better
    #[arg(long, help_heading = HEADING, group = "goal", alias = "minimise")]
    minimize: bool,
    /// CSV table of each instance's fold [default: the scenario's, or 10 seeded ones]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    folds: Option<PathBuf>,
    /// CSV table of each instance's family; a family stays in one fold
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    groups: Option<PathBuf>,
    /// The performance measure or column to score [default: the scenario's first]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    measure: Option<String>,
    /// An unsolved instance costs this many cutoffs
    #[arg(long, value_name = "K", help_heading = HEADING, default_value_t = 10.0)]
    par: f64,
}

impl Source {
    pub fn scenario(&self) -> Result<Scenario> {
        self.data.load(self.scenario.as_deref()).map(with_warnings_shown)
    }

    pub fn dataset(&self) -> Result<Dataset> {
        self.data.dataset(&self.scenario()?)
    }

    pub fn dataset_of(&self, scenario: &Scenario) -> Result<Dataset> {
        self.data.dataset(scenario)
    }

    /// Refuses to write over a table that is read.
    pub fn check_output(&self, output: &Path) -> Result<()> {
        self.data.check_output(output)
    }
}

impl DataArgs {
    fn load(&self, scenario: Option<&Path>) -> Result<Loaded> {
        let mut loaded = match (scenario, &self.performance) {
            (Some(scenario), _) => self.folder(scenario)?,
            (None, Some(performance)) => output::busy("reading", || self.tables(performance))?,
            (None, None) => bail!("give a scenario, or --performance"),
        };
        let (folds, groups) = (sheet(&self.folds)?, sheet(&self.groups)?);
        loaded.warnings.extend(table::assign_folds(&mut loaded.scenario, folds.as_ref(), groups.as_ref())?);
        Ok(loaded)
    }

    fn folder(&self, scenario: &Path) -> Result<Loaded> {
        ensure!(
            !scenario.is_file(),
            "{} is a file; give tables as --performance RUNS.csv --features FEATURES.csv --cutoff SECONDS",
            scenario.display()
        );
        let mut loaded = load(scenario)?;
        if let Some(cutoff) = self.cutoff {
            let Scenario { name, measures, cutoff: own, .. } = &mut loaded.scenario;
            ensure!(
                measures.iter().any(|measure| measure.runtime),
                "{name} has no runtimes for --cutoff to limit"
            );
            let limit = own.replace(cutoff).unwrap_or(f64::MAX);
            ensure!(
                cutoff > 0.0 && cutoff <= limit,
                "--cutoff must be above 0 and at most {limit}, where {name}'s runs end"
            );
        }
        Ok(loaded)
    }

    fn tables(&self, performance: &Path) -> Result<Loaded> {
        let goal = match self.cutoff {
            Some(cutoff) => Goal::Runtime(cutoff),
            None if self.maximize => Goal::Maximize,
            None if self.minimize => Goal::Minimize,
            None => bail!(
                "say what the numbers in {} are: --cutoff SECONDS for runtimes, or --maximize or --minimize for scores",
                performance.display()
            ),
        };
        let (features, feature_costs) = (sheet(&self.features)?, sheet(&self.feature_costs)?);
        let measure = self.measure.clone();
        Ok(Tables { performance: Sheet::read(performance)?, goal, measure, features, feature_costs }
            .join()?)
    }

    fn scoring(&self) -> Scoring {
        // Of a table, only the column to score is read.
        Scoring { measure: self.measure.clone().filter(|_| self.performance.is_none()), penalty: self.par }
    }

    fn dataset(&self, scenario: &Scenario) -> Result<Dataset> {
        if self.performance.is_some() && self.features.is_none() {
            output::note("warning: without --features, a selector cannot tell instances apart");
        }
        Ok(output::busy("scoring the runs", || Dataset::new(scenario, &self.scoring()))?)
    }

    fn check_output(&self, output: &Path) -> Result<()> {
        let Ok(target) = output.canonicalize() else { return Ok(()) };
        let tables = [&self.performance, &self.features, &self.feature_costs, &self.folds, &self.groups];
        let is_read =
            tables.into_iter().flatten().any(|table| table.canonicalize().is_ok_and(|table| table == target));
        ensure!(!is_read, "{} is an input; choose another file for the output", output.display());
        Ok(())
    }
}

fn sheet(path: &Option<PathBuf>) -> Result<Option<Sheet>> {
    Ok(path.as_deref().map(Sheet::read).transpose()?)
}

fn with_warnings_shown(Loaded { scenario, warnings, .. }: Loaded) -> Scenario {
    warnings.iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
    scenario
}

fn load(scenario: &Path) -> Result<Loaded> {
    let folder = locate(scenario)?;
    Ok(output::busy("reading", || crate::load_folder(folder))?)
}

/// The folder that a folder or name stands for, downloaded if need be.
pub fn locate(scenario: &Path) -> Result<PathBuf> {
    Ok(Library::from_env().locate(scenario, &|_| std::ops::ControlFlow::Continue(()))?)
}
