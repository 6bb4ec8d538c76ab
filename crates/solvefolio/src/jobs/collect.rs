//! From solvers and instances to a scenario.

mod budget;
mod holdout;
mod options;

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;
use solvefolio_run::{
    CollectEvent, CollectTerms, Collection, Collector, Listed, Portfolio, ScenarioLayout, Venue,
};
pub use solvefolio_run::{CollectSummary, FullCost, SolverTally};
use solvefolio_scenario::aslib;

use super::limits::until_cancelled;
use super::{JobError, Monitor};
pub use budget::BudgetReport;
pub use holdout::GainEstimate;
pub use options::CollectOptions;

/// The result of [`collect`].
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum CollectResult {
    /// The scenario was written.
    Written(Box<Collected>),
    /// It was a dry run.
    DryRun(FullCost),
}

/// A scenario that was written.
#[derive(Clone, Debug, Serialize)]
pub struct Collected {
    /// What it holds.
    #[serde(flatten)]
    pub summary: CollectSummary,
    /// How many runs this call made.
    pub new_runs: usize,
    /// What the budget bought, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<BudgetReport>,
}

/// Runs what the journal in the output folder lacks, and writes the scenario beside it.
///
/// As many runs go on at once as the current rayon pool has threads.
pub fn collect(options: &CollectOptions, monitor: &dyn Monitor) -> Result<CollectResult, JobError> {
    options.check()?;
    monitor.stage("reading", None);
    let mut portfolio = Portfolio::read(&options.portfolio)?;
    portfolio.features.steps = options.steps.clone().or(portfolio.features.steps);
    if options.budget.is_some() && portfolio.domain.maximizes().is_some() {
        return Err(JobError::Options("--budget needs runtimes, and this portfolio scores a quality".into()));
    }
    let instances = list_instances(&portfolio, options)?;
    let (venue, memory) = options.venue();
    let terms = CollectTerms {
        cutoff: options.cutoff.get(),
        clock: options.limits.clock,
        memory,
        repetitions: options.repetitions,
        seed: options.seed,
    };
    let mut collection = Collection::new(portfolio, instances, terms, &options.output)?;
    if options.dry_run {
        collection.read_journal(options.retry)?;
        return Ok(CollectResult::DryRun(collection.full_cost()));
    }
    match fill(collection, venue, options, monitor) {
        Err(JobError::Run(solvefolio_run::Error::Interrupted)) => Err(JobError::Interrupted),
        result => result.map(|collected| CollectResult::Written(collected.into())),
    }
}

fn list_instances(portfolio: &Portfolio, options: &CollectOptions) -> Result<Vec<Listed>, JobError> {
    let mut instances = portfolio.find_instances(&options.instances)?;
    // The scenario may be written into the folder of instances, and is none of them.
    if let Some(own) = options.output.join("journal").canonicalize().ok().as_deref().and_then(Path::parent) {
        instances.retain(|instance| !instance.path.starts_with(own));
    }
    if instances.is_empty() {
        return Err(JobError::Options(format!("there is no instance outside {}", options.output.display())));
    }
    if options.families && instances.iter().map(Listed::family).all_equal() {
        let message = "--families needs instances in at least two folders, one for each family";
        return Err(JobError::Options(message.into()));
    }
    Ok(instances)
}

fn fill(
    collection: Collection,
    venue: Venue,
    options: &CollectOptions,
    monitor: &dyn Monitor,
) -> Result<Collected, JobError> {
    until_cancelled(monitor, |stop| {
        let tell = |event: CollectEvent| match event {
            CollectEvent::Stage(name, jobs) => monitor.stage(name, jobs),
            CollectEvent::Done(jobs) if monitor.advance(jobs).is_break() => stop.raise(),
            CollectEvent::Done(_) => {}
            CollectEvent::Note(text) => monitor.note(text),
        };
        let mut collector = Collector::open(collection, venue, options.retry, stop, &tell)?;
        let layout = ScenarioLayout {
            name: options.scenario_name(),
            folds: options.folds,
            families: options.families,
        };
        let budget =
            options.budget.map(|budget| budget::spend(&mut collector, budget.get(), &layout, monitor));
        let budget = budget.transpose()?;
        if budget.is_none() {
            collector.fulfil("runs", &collector.collection().all_runs())?;
            collector.fulfil("proofs", &collector.collection().disputes()?)?;
        }

        monitor.stage("writing", None);
        let (scenario, summary) = collector.collection().assemble(&layout)?;
        aslib::write(&scenario, &options.output)?;
        Ok(Collected { summary, new_runs: collector.new_runs(), budget })
    })
}
