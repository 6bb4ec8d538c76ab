//! `configure best`, `configure portfolio` and `configure per-instance`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;
use ndarray::{Array2, Axis};
use rayon::prelude::*;
use solvefolio_configure::{self as configure, Suggester, measure_features, portfolio, run_each};
use solvefolio_learn::ModelKind;
use solvefolio_learn::search::{Progress, Target};
use solvefolio_scenario::Instances;

use super::findings::Findings;
use super::program::{self, Job, Method};
use crate::cli::budget::Meter;
use crate::cli::{Global, output};

#[derive(clap::Args)]
pub struct Best {
    /// Also write the result as a portfolio file of one solver
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    program: program::Arguments,
}

impl Best {
    pub fn run(&self, global: &Global) -> Result<()> {
        let job = self.program.job(self.output.as_deref(), global)?;
        let ([train, test], search) = (job.open()?, self.method.apply(job.search()));
        let history = metered(|report| search.run(&train, report));
        let mut findings = Findings::after(&job, &train)?;
        let members = [("best".into(), history.best().configuration.clone())];
        self.output.as_deref().map_or(Ok(()), |path| job.program.portfolio(&members).write(path))?;
        findings.explain(&history, &history.importance(search.space, global.seed));
        findings.score(&members, &test)?;
        findings.print(global)
    }
}

#[derive(clap::Args)]
pub struct Portfolio {
    /// The portfolio file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The most configurations
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    size: u16,
    /// How to make them differ
    #[arg(long, default_value = "gain")]
    by: Grouping,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    program: program::Arguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Grouping {
    /// Add the configuration that improves the portfolio most, again and again (Hydra)
    Gain,
    /// Cluster the instances by their features, and configure for each cluster (ISAC)
    Clusters,
}

impl Portfolio {
    pub fn run(&self, global: &Global) -> Result<()> {
        let job = self.program.job(Some(&self.output), global)?;
        let ([train, test], search, size) = (job.open()?, self.method.apply(job.search()), self.size.into());
        let found = match self.by {
            Grouping::Gain => metered(|report| portfolio::by_gain(&search, &train, size, report)),
            Grouping::Clusters => {
                let features = by_task(&job, &self.steps.measure(&job, &job.train)?);
                metered(|report| portfolio::by_clusters(&search, &train, features.view(), size, report))?
            }
        };
        let mut findings = Findings::after(&job, &train)?;
        let members = (1..).map(|number| format!("config-{number}")).zip(found).collect_vec();
        job.program.portfolio(&members).write(&self.output)?;
        findings.score(&members, &test)?;
        findings.print(global)
    }
}

#[derive(clap::Args)]
pub struct PerInstance {
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What learns performance: forest, svm (support vector regression), or another model that selectors take
    #[arg(long, value_name = "KIND", default_value = "forest")]
    model: ModelKind,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    program: program::Arguments,
}

impl PerInstance {
    pub fn run(&self, global: &Global) -> Result<()> {
        let job = self.program.job(Some(&self.output), global)?;
        let ([train, test], known) = (job.open()?, self.steps.measure(&job, &job.train)?);
        let features = by_task(&job, &known);
        let model = metered(|report| {
            configure::PerInstance::learn(&job.search(), &train, features.view(), self.model, report)
        });
        let mut findings = Findings::after(&job, &train)?;
        let suggester = Suggester::new(&job.program, &known, model?);
        suggester.write(&self.output)?;

        findings.score(&[], &test)?;
        if !job.test.is_empty() && !job.stop.is_raised() {
            let new = output::busy("features", || suggester.measure(&job.program.setting, &job.test))?;
            let choose = |row| {
                let start = Instant::now();
                (
                    suggester.suggest(&new, row, global.seed),
                    new.costs.row(row).sum() + start.elapsed().as_secs_f64(),
                )
            };
            let (chosen, seconds): (Vec<_>, Vec<_>) =
                output::busy("choosing", || (0..new.len()).into_par_iter().map(choose).unzip());
            let overhead = test.is_timed().then(|| seconds.iter().sum::<f64>() / seconds.len() as f64);
            let costs = output::busy("scoring on held-out instances", || {
                run_each(&test, |task| &chosen[task / job.repeats])
            });
            findings.add("per-instance", costs, overhead);
        }
        findings.print(global)
    }
}

#[derive(clap::Args)]
struct Steps {
    /// The built-in feature steps to use [default: those of --portfolio; else base for SAT, and bytes otherwise]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    steps: Option<Vec<String>>,
}

impl Steps {
    fn measure(&self, job: &Job, files: &[PathBuf]) -> Result<Instances> {
        let mut setting = job.program.setting.clone();
        let is_plain_sat =
            setting.domain == solvefolio_run::Domain::Sat && setting.features == Default::default();
        let unless_given = if is_plain_sat { Some(vec!["base".into()]) } else { setting.features.steps };
        setting.features.steps = self.steps.clone().or(unless_given);
        Ok(output::busy("features", || measure_features(&setting, files, Some(job.program.cutoff)))?)
    }
}

/// Each instance's row of features, once for each of its seeds.
fn by_task(job: &Job, instances: &Instances) -> Array2<f64> {
    instances
        .values
        .select(Axis(0), &(0..instances.len() * job.repeats).map(|task| task / job.repeats).collect_vec())
}

fn metered<T>(work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> T) -> T {
    let meter = Meter::new();
    work(&|progress| meter.show(progress.trials, progress.used))
}
