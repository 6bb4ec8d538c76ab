//! One self-contained HTML page on whether selection pays, and on solvers, features and instances.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_report::{Report, Study};
use solvefolio_scenario::names::listed;
use solvefolio_scenario::table::Missing;
use solvefolio_scenario::{Dataset, Error, Scenario, Scoring};
use solvefolio_select::Config;
use solvefolio_select::experiment::Comparison;

use super::experiment::{Contest, ProtocolOptions, sources, write_losses};
use super::settings::SelectorsOptions;
use super::source::Source;
use super::{JobError, Monitor};

/// Evaluated unless others are asked for.
const USUAL_SELECTORS: [&str; 3] = ["default", "regression", "knn"];
/// `regression` fits a forest for each algorithm. Past so many instances times algorithms times features that takes
/// minutes where the others take seconds, so it is then evaluated only if it is asked for.
const MOST_REGRESSION_WORK: usize = 100_000_000;
/// A page is passed on as the answer, and one seed can mislead.
const USUAL_SEEDS: usize = 3;

/// The options of [`report`].
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct ReportOptions {
    /// The first scenario, and how all are scored.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub source: Source,
    /// More scenarios
    #[cfg_attr(feature = "cli", arg(value_name = "SCENARIO"))]
    pub scenarios: Vec<PathBuf>,
    /// The page to write
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE", default_value = "report.html"))]
    pub output: PathBuf,
    /// Also write each plot as SVG, and each table as CSV, Markdown and LaTeX, into this folder
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub export: Option<PathBuf>,
    /// What is learned from, what is scored, and how often.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub protocol: ProtocolOptions,
    /// The selectors. The answer is about the first, so that it is no best of many tries.
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub selectors: SelectorsOptions,
    /// The seed of all randomness.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for ReportOptions {
    fn default() -> Self {
        Self {
            source: Source::default(),
            scenarios: Vec::new(),
            output: "report.html".into(),
            export: None,
            protocol: ProtocolOptions::default(),
            selectors: SelectorsOptions::default(),
            seed: 1,
        }
    }
}

/// The result of [`report`].
#[derive(Clone, Debug, Serialize)]
pub struct ReportResult {
    /// The page that was written.
    pub report: String,
    /// Its answers, a sentence each.
    pub verdicts: Vec<String>,
    /// The figures behind them.
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// What one chapter of a report is about.
pub struct Subject<'a> {
    /// The scenario that is scored, as it was recorded.
    pub scenario: Arc<Scenario>,
    /// How it is scored.
    pub scoring: Scoring,
    /// None if there are no features, so that only the solvers are studied.
    pub contest: Option<Contest<'a>>,
}

impl ReportOptions {
    /// A chapter on `scenario`, or on `test` after training on it, with the built-in selectors of these options.
    /// Both are scored by `scoring`.
    pub fn subject(
        &self,
        scenario: Arc<Scenario>,
        test: Option<Arc<Scenario>>,
        scoring: Scoring,
        monitor: &dyn Monitor,
    ) -> Result<Subject<'static>, JobError> {
        let mut contest = None;
        if test.is_some() || !scenario.features.schema.features.is_empty() {
            monitor.stage("scoring the runs", None);
            let data = Arc::new(Dataset::new(&scenario, &scoring)?);
            let test = test.as_ref().map(|test| Dataset::new(test, &scoring)).transpose()?;
            let seeds = self.protocol.seeds.or(Some(USUAL_SEEDS));
            let protocol = ProtocolOptions { seeds, ..self.protocol.clone() };
            let experiment = protocol.experiment(data, test.as_ref(), &self.source, self.seed, monitor)?;
            let mut configs = self.configs()?;
            let is_usual = self.selectors.selectors.is_empty();
            let is_too_slow = |(name, config): &(String, Config)| {
                let Dataset { instances, algorithms, .. } = &*experiment.training;
                let algorithms = config.keep.unwrap_or(usize::MAX).min(algorithms.len());
                name == "regression" && instances.values.len() * algorithms > MOST_REGRESSION_WORK
            };
            if let Some(index) = configs.iter().position(is_too_slow).filter(|_| is_usual) {
                configs.remove(index);
                monitor.note("note: 'regression' is left out, since it is slow on so much data; --selectors can name it");
            }
            contest = Some(Contest::of(experiment, &configs));
        }
        Ok(Subject { scenario: test.unwrap_or(scenario), scoring, contest })
    }

    fn configs(&self) -> Result<Vec<(String, Config)>, JobError> {
        self.selectors.configs(&USUAL_SELECTORS)
    }
}

/// Evaluates selectors, analyses the solvers, and writes the page.
pub fn report(options: &ReportOptions, monitor: &dyn Monitor) -> Result<ReportResult, JobError> {
    // A wrong setting is refused before anything is read, and also where there are no features.
    options.configs()?;
    let mut subjects = Vec::new();
    for source in sources(&options.source, &options.scenarios) {
        let test = options.protocol.test_source(&source)?;
        let scenario = Arc::new(source.scenario(options.seed, monitor)?);
        let test = test.map(|test| test.scenario(options.seed, monitor)).transpose()?;
        subjects.push(options.subject(scenario, test.map(Arc::new), source.scoring(), monitor)?);
    }
    report_on(subjects, options, monitor)
}

/// As [`report`], for any selectors, and for [subjects](ReportOptions::subject) in memory.
pub fn report_on(
    subjects: Vec<Subject>,
    options: &ReportOptions,
    monitor: &dyn Monitor,
) -> Result<ReportResult, JobError> {
    let inputs = options.protocol.inputs(&sources(&options.source, &options.scenarios))?;
    let mut inputs = inputs.and(&options.selectors.config);
    let page = inputs.output(&options.output)?;
    let losses_file = inputs.optional_output(options.protocol.losses.as_ref())?;

    let studies: Vec<_> =
        subjects.into_iter().map(|subject| study(subject, &options.source, monitor)).try_collect()?;
    monitor.stage("analysing", None);
    let report = Report::new(&studies, options.seed)?;
    if let Some(folder) = &options.export {
        std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let exports =
            report.files().into_iter().map(|(name, text)| Ok((inputs.output(folder.join(name))?, text)));
        let exports: Vec<_> = exports.collect::<Result<_, Error>>()?;
        exports.iter().try_for_each(|(file, text)| file.write_all(text))?;
    }
    page.write_all(report.html())?;
    if let Some(file) = &losses_file {
        write_losses(file, &studies.iter().filter_map(Study::experiment).collect_vec())?;
    }
    Ok(ReportResult {
        report: options.output.display().to_string(),
        verdicts: report.verdicts(),
        comparison: report.comparison().clone(),
    })
}

fn study(subject: Subject, source: &Source, monitor: &dyn Monitor) -> Result<Study, JobError> {
    let Subject { scenario, scoring, contest } = subject;
    let mut study = match contest {
        Some(contest) => Study::of(&scenario, &scoring, contest.run(monitor)?),
        None => Study::new(&scenario, &scoring)?,
    };
    narrowings(source).into_iter().for_each(|sentence| study.note(sentence));
    Ok(study)
}

/// What the options changed of the scenario, since the page cannot tell that from the data.
fn narrowings(source: &Source) -> Vec<String> {
    let mut sentences = Vec::new();
    if !source.algorithms.is_empty() {
        sentences.push(format!("Of the solvers, only {} are used.", listed(&source.algorithms)));
    }
    if !source.exclude.is_empty() {
        sentences.push(format!("These solvers are left out: {}.", listed(&source.exclude)));
    }
    if source.solvable_only {
        sentences.push("Instances that no solver solves are left out.".into());
    }
    if source.missing == Some(Missing::Unsolved) {
        sentences.push("A missing run counts as unsolved.".into());
    }
    sentences
}

#[cfg(test)]
mod tests {
    use solvefolio_scenario::{Feature, FeatureSchema, Measure, RunRecord, Status};

    use super::*;
    use crate::jobs::Silent;

    #[test]
    fn regression_is_left_out_of_a_large_report_unless_it_is_named() {
        let names = |count: usize| (0..count).map(|index| index.to_string()).collect_vec();
        let run =
            RunRecord { instance: 0, algorithm: 0, repetition: 1, values: [1.0].into(), status: Status::Ok };
        let mut scenario = Scenario {
            instances: names(20),
            algorithms: names(101),
            measures: vec![Measure { name: "runtime".into(), runtime: true, maximize: false }],
            cutoff: Some(10.0),
            runs: (0..20 * 101)
                .map(|pair| RunRecord { instance: pair / 101, algorithm: pair % 101, ..run.clone() })
                .collect(),
            folds: vec![(0..20).map(|row| row % 2).collect()],
            ..Scenario::default()
        };
        scenario.features.schema =
            FeatureSchema::single_step("all", names(50_000).into_iter().map(Feature::numeric).collect());
        let scenario = Arc::new(scenario);
        let evaluated = |options: &ReportOptions| {
            let subject = options.subject(scenario.clone(), None, Scoring::default(), &Silent).unwrap();
            subject.contest.unwrap().contenders.into_iter().map(|contender| contender.name).collect_vec()
        };
        let mut options = ReportOptions::default();
        assert_eq!(evaluated(&options), ["default", "knn"]);
        options.selectors.selectors = vec!["regression".into()];
        assert_eq!(evaluated(&options), ["regression"]);
    }
}
