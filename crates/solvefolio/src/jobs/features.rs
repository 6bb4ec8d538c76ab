//! Describing instances by numbers.

mod result;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;
use solvefolio_run::{Domain, Listed, Portfolio};
use solvefolio_scenario::Error;
use solvefolio_scenario::files::InputFiles;
use solvefolio_scenario::table::as_text;

use super::{JobError, Monitor};
pub use result::FeaturesResult;

/// So many files are measured before their values are packed into rows.
const BATCH: usize = 256;

/// The options of [`features`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct FeaturesOptions {
    /// Files, plain or compressed, or folders of them; '-' is standard input [default: standard input]
    #[cfg_attr(feature = "cli", arg(value_name = "FILE"))]
    pub files: Vec<PathBuf>,
    /// sat, smt, mip, maxsat or generic [default: by the files' endings]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub domain: Option<String>,
    /// Take the domain, the instances' pattern and the features from this portfolio file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub portfolio: Option<PathBuf>,
    /// The steps to compute, with those that they require [default: all of the domain]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    pub steps: Vec<String>,
    /// Add two columns per step: its CPU seconds and its status
    #[cfg_attr(feature = "cli", arg(long))]
    pub costs: bool,
    /// Give up on a step after so many seconds, and leave its values missing
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS"))]
    pub timeout: Option<f64>,
    /// Write the rows of the good files even if others are broken; the exit code is still 1
    #[cfg_attr(feature = "cli", arg(long))]
    pub keep_going: bool,
    /// Write to this file, and not to standard output
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
    /// Whether that file is JSON, and not CSV.
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub json: bool,
}

impl FeaturesOptions {
    /// Writes `result` as these options ask.
    pub fn write(&self, result: &FeaturesResult, out: &mut dyn Write) -> std::io::Result<()> {
        if !self.json {
            return result.write_csv(self.costs, out);
        }
        writeln!(out, "{}", serde_json::to_string(result)?)
    }

    /// What says how features are computed. It needs no solvers.
    fn portfolio(&self) -> Result<Portfolio, JobError> {
        let mut portfolio = match (&self.portfolio, &self.domain) {
            (Some(_), Some(_)) => {
                return Err(JobError::Options("give a domain or a portfolio, not both".into()));
            }
            (Some(file), None) => Portfolio::read(file)?,
            (None, Some(name)) => Portfolio { domain: name.parse()?, ..Portfolio::default() },
            (None, None) => Portfolio { domain: self.domain_of_files()?, ..Portfolio::default() },
        };
        if !self.steps.is_empty() {
            portfolio.domain.feature_schema(&self.steps)?;
            portfolio.features.steps = Some(self.steps.clone());
        }
        Ok(portfolio)
    }

    /// The one domain whose endings the files have. A file with no known ending is a formula, and a folder
    /// without any holds files of any kind.
    fn domain_of_files(&self) -> Result<Domain, JobError> {
        let generic = Portfolio { domain: Domain::Generic(Default::default()), ..Portfolio::default() };
        let files = self.listed(&generic)?;
        let names: BTreeSet<_> =
            files.iter().filter_map(|file| Some(Domain::of_file(&file.path)?.name())).collect();
        match names.iter().at_most_one() {
            Ok(Some(name)) => Ok(name.parse()?),
            Ok(None) if self.has_folders() => Ok(generic.domain),
            Ok(None) => Ok(Domain::Sat),
            // Steps that are named need no domain.
            Err(_) if !self.steps.is_empty() && !self.steps.contains(&"all".into()) => Ok(generic.domain),
            Err(mut names) => Err(JobError::Options(format!(
                "the files are of several domains ({}); choose one with --domain",
                names.join(", ")
            ))),
        }
    }

    fn has_folders(&self) -> bool {
        self.files.iter().any(|path| path.is_dir())
    }

    /// Files alone keep their order and their paths as names. With a folder, both are as in `collect`.
    fn listed(&self, portfolio: &Portfolio) -> Result<Vec<Listed>, JobError> {
        if self.has_folders() {
            return Ok(portfolio.find_instances(&self.files)?);
        }
        Ok(self
            .files
            .iter()
            .unique()
            .map(|path| Listed { name: instance_name(path), path: path.clone() })
            .collect())
    }
}

/// Computes the features of files in any domain. A broken file fails the job, unless it is to keep going.
pub fn features(options: &FeaturesOptions, monitor: &dyn Monitor) -> Result<FeaturesResult, JobError> {
    if options.files.is_empty() {
        return Err(JobError::Options("name at least one file, or pipe a formula in".into()));
    }
    if options.timeout.is_some_and(|seconds| seconds.is_nan() || seconds < 0.0) {
        return Err(JobError::Options("the timeout must be a number of seconds".into()));
    }
    let portfolio = options.portfolio()?;
    let listed = options.listed(&portfolio)?;
    let mut inputs = InputFiles::of(listed.iter().map(|file| &file.path)).and(&options.portfolio);
    let output = inputs.optional_output(options.output.as_ref())?;

    monitor.stage("features", Some(listed.len()));
    let mut result = FeaturesResult::default();
    let mut rows = portfolio.feature_rows()?;
    for batch in listed.chunks(BATCH) {
        // Sizes differ by orders of magnitude, so each file is a job of its own.
        let measured = batch.par_iter().with_max_len(1).map(|file| {
            let measured = portfolio.measure_features(&file.path, options.timeout);
            monitor.advance(1).is_continue().then_some(measured)
        });
        let measured = measured.collect::<Option<Vec<_>>>().ok_or(JobError::Interrupted)?;
        for (file, steps) in batch.iter().zip(measured) {
            match steps {
                Ok(steps) => {
                    rows.push(&steps)?;
                    result.instances.push(file.name.clone());
                    result.satisfiable.push(steps.iter().find_map(|step| step.satisfiable));
                }
                Err(error) => result.errors.push(error.to_string()),
            }
        }
    }
    if !result.errors.is_empty() && !options.keep_going {
        if !result.instances.is_empty() {
            result.errors.push("nothing was written; --keep-going writes the rows of the other files".into());
        }
        return Err(Error::Unusable(result.errors.join("\n")).into());
    }
    rows.warnings(&result.instances).iter().for_each(|warning| monitor.note(&format!("warning: {warning}")));
    result.table = rows.finish()?;
    if let Some(output) = output {
        output.write(|out| options.write(&result, out))?;
    }
    Ok(result)
}

/// The path as given, in a spelling that no spreadsheet takes for a formula.
fn instance_name(path: &Path) -> String {
    match path.to_string_lossy() {
        name if name == "-" => "stdin".into(),
        name if as_text(&name) != name => format!("./{name}"),
        name => name.into(),
    }
}
