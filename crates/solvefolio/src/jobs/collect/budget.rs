//! Collecting on a budget: rounds of chosen runs, and then a test of what they gain on instances held out.

use serde::Serialize;
use solvefolio_run::{Collector, ScenarioLayout, WorkItem};
use solvefolio_scenario::{Dataset, Instances, Objective, Observations, Observed, Scoring};
use solvefolio_select::budget::{Request, next_round};
use solvefolio_select::completed;

use super::holdout::{GainEstimate, Holdout, Rivals};
use crate::jobs::{JobError, Monitor};

/// The share of the budget that pays for the estimate.
const ESTIMATE_SHARE: f64 = 0.2;
/// A run that is stopped may take about so many seconds more than its limit.
const OVERSHOOT: f64 = 0.02;
/// Past this share of a full collection's cost, further runs add little to a selector.
const AMPLE_SHARE: f64 = 0.3;
/// Selection is not worth more runs if a perfect choice would save less than this share of the single best's loss.
const LEAST_GAP: f64 = 0.05;

/// What a budget bought. Times are seconds on the collection's clock.
#[derive(Clone, Debug, Serialize)]
pub struct BudgetReport {
    /// The budget.
    pub seconds: f64,
    /// What all calls so far have spent on these solvers and instances, features included.
    pub spent: f64,
    /// What all runs to the cutoff would likely cost.
    pub full_cost: f64,
    /// None if there are too few instances to hold any out, or the budget could not test two of them.
    pub estimate: Option<GainEstimate>,
    /// Whether a larger budget would be likely to give a better selector.
    pub more_would_pay: bool,
    /// Why, in words.
    pub reason: String,
}

/// Spends what is left of `budget` seconds.
pub fn spend(
    collector: &mut Collector,
    budget: f64,
    layout: &ScenarioLayout,
    monitor: &dyn Monitor,
) -> Result<BudgetReport, JobError> {
    collector.fulfil("runs", &[])?;
    let collection = collector.collection();
    let seed = collection.terms().seed;
    let features = collection.spent_on(&collection.all_features());
    if features >= budget {
        return Err(JobError::Options(format!(
            "the features took {features:.1} s, which leaves nothing of the budget; raise it, or name cheaper --steps"
        )));
    }
    let holdout = Holdout::draw(collection.instances(), layout.families, seed);
    let (training_runs, held_out_runs) = collection
        .all_runs()
        .into_iter()
        .partition(|run| holdout.training.binary_search(&run.instance).is_ok());
    let mut buyer =
        Buyer { collector, layout, monitor, holdout, training_runs, held_out_runs, budget, features };

    buyer.train()?;
    if buyer.spent_on(&buyer.training_runs) == 0.0 {
        return Err(JobError::Options("the budget pays for no run; raise it".into()));
    }
    monitor.stage("training", None);
    let training = buyer.data()?.subset(&buyer.holdout.training);
    let likely = completed(&training, seed)?;
    let rivals = Rivals::train(&likely, &buyer.data()?, &buyer.holdout, seed)?;
    buyer.test(&rivals)?;
    buyer.afford("proofs", buyer.collector.collection().disputes()?, 0.0)?;

    let data = buyer.data()?;
    let training_cost = likely_cost(&likely);
    let share = buyer.spent_on(&buyer.training_runs) / training_cost;
    let (more_would_pay, reason) = advice(&training, &likely, share);
    Ok(BudgetReport {
        seconds: budget,
        spent: buyer.collector.collection().spent(),
        full_cost: training_cost * data.len() as f64 / training.len() as f64,
        estimate: rivals.estimate(&data),
        more_would_pay,
        reason,
    })
}

/// Makes runs, and never begins one whose limit the budget could not pay.
struct Buyer<'a, 'c> {
    collector: &'a mut Collector<'c>,
    layout: &'a ScenarioLayout,
    monitor: &'a dyn Monitor,
    holdout: Holdout,
    /// Every run on the training instances, to the cutoff.
    training_runs: Vec<WorkItem>,
    held_out_runs: Vec<WorkItem>,
    budget: f64,
    /// The seconds that the features took.
    features: f64,
}

impl Buyer<'_, '_> {
    fn spent_on(&self, runs: &[WorkItem]) -> f64 {
        self.collector.collection().spent_on(runs)
    }

    fn left(&self) -> f64 {
        self.budget - self.collector.collection().spent()
    }

    /// The seconds that training must leave to the held-out instances, with what those have had already.
    fn reserve(&self) -> f64 {
        if self.held_out_runs.is_empty() {
            return 0.0;
        }
        let spent = self.spent_on(&self.held_out_runs);
        // A test of an instance begins only if two cutoffs are left, so about that much is never spent.
        let margin = 2.0 * self.collector.collection().terms().cutoff;
        let for_runs = self.budget - self.features;
        let share = (ESTIMATE_SHARE * for_runs + margin).min(for_runs / 2.0);
        let wanted = share.max(spent + ESTIMATE_SHARE * self.left());
        let lacking = self.collector.collection().lacking(&self.held_out_runs);
        wanted.min(spent + lacking.iter().map(most_cost).sum::<f64>())
    }

    /// Makes the rounds of runs that the selector learns from.
    fn train(&mut self) -> Result<(), JobError> {
        let seed = self.collector.collection().terms().seed;
        let reserve = self.reserve();
        let allowance = self.budget - self.features - reserve;
        let kept = reserve - self.spent_on(&self.held_out_runs);
        for round in 1.. {
            self.monitor.stage("choosing runs", None);
            let training = self.data()?.subset(&self.holdout.training);
            let requests = next_round(&training, self.spent_on(&self.training_runs), allowance, seed)?;
            let runs = requests.iter().map(|request| self.item(request)).collect();
            if !self.afford(&format!("round {round}"), runs, kept)? {
                break;
            }
        }
        Ok(())
    }

    fn item(&self, &Request { row, algorithm, limit }: &Request) -> WorkItem {
        WorkItem { instance: self.holdout.training[row], solver: Some(algorithm), repetition: 1, limit }
    }

    /// Plays the rivals on as many held-out instances as the budget allows. If the training instances have all their
    /// runs, the others then get theirs.
    fn test(&mut self, rivals: &Rivals) -> Result<(), JobError> {
        loop {
            let before = self.collector.new_runs();
            self.collector.fulfil("held-out runs", &rivals.next_runs(&self.data()?, self.left()))?;
            if self.collector.new_runs() == before {
                break;
            }
        }
        if self.collector.collection().lacking(&self.training_runs).is_empty() {
            self.afford("last runs", self.held_out_runs.clone(), 0.0)?;
        }
        Ok(())
    }

    /// Makes as many of `runs` as leave `kept` seconds, the first ones first, and tells whether that was any.
    ///
    /// Runs that end early leave time for more, so this goes in waves.
    fn afford(&mut self, stage: &str, mut runs: Vec<WorkItem>, kept: f64) -> Result<bool, JobError> {
        let before = self.collector.new_runs();
        runs.retain(|run| !self.collector.collection().has(run));
        loop {
            let mut left = self.left() - kept;
            let wave = runs.extract_if(.., |run| {
                let fits = most_cost(run) <= left;
                left -= if fits { most_cost(run) } else { 0.0 };
                fits
            });
            let wave: Vec<_> = wave.collect();
            if wave.is_empty() {
                return Ok(self.collector.new_runs() > before);
            }
            self.collector.fulfil(stage, &wave)?;
        }
    }

    /// All that was observed so far. Its rows and columns are the collection's instances and solvers.
    fn data(&self) -> Result<Dataset, JobError> {
        let collection = self.collector.collection();
        let (scenario, _) = collection.assemble(self.layout)?;
        if !scenario.runs.is_empty() {
            return Ok(Dataset::new(&scenario, &Scoring::default())?);
        }
        let objective =
            Objective::Runtime { cutoff: collection.terms().cutoff, penalty: Scoring::default().penalty };
        let unknown = Observations::from_fn(scenario.instances.len(), scenario.algorithms.len(), |_, _| None);
        Ok(Dataset::from_runs(
            Instances::new(&scenario.instances, &scenario.features),
            scenario.algorithms,
            objective,
            unknown,
        ))
    }
}

fn most_cost(run: &WorkItem) -> f64 {
    run.limit + OVERSHOOT
}

/// The seconds of one run for each pair of `data`, in which none is open.
fn likely_cost(data: &Dataset) -> f64 {
    let (rows, algorithms) = data.runs().dim();
    let pairs =
        itertools::iproduct!(0..rows, 0..algorithms).map(|(row, algorithm)| data.runs().of(row, algorithm));
    pairs.map(|runs| runs.clone().map(Observed::value).sum::<f64>() / runs.len() as f64).sum()
}

/// Whether more would pay, and why, once training has spent this `share` of what all its runs would cost.
/// `likely` is `training` with its open runs estimated.
fn advice(training: &Dataset, likely: &Dataset, share: f64) -> (bool, String) {
    let single_best = likely.loss.column(likely.single_best(0..likely.len())).sum();
    let has_gap = likely.virtual_best().sum() < (1.0 - LEAST_GAP) * single_best;
    let has_had = format!("training has had about {:.0}% of what all its runs would cost", 100.0 * share);
    let untried = |algorithm| (0..training.len()).all(|row| training.runs().of(row, algorithm).len() == 0);
    if training.coverage().is_complete() {
        (false, "training has all its runs, so only more instances or solvers can help".into())
    } else if let Some(algorithm) = (0..training.algorithms.len()).find(|&algorithm| untried(algorithm)) {
        (true, format!("'{}' has not run yet", training.algorithms[algorithm]))
    } else if share >= AMPLE_SHARE {
        (false, format!("{has_had}, and selectors gain little past {:.0}%", 100.0 * AMPLE_SHARE))
    } else if has_gap {
        (true, format!("{has_had}, and the solvers complement each other"))
    } else {
        (false, "one solver seems about as good as the best choice for each instance".into())
    }
}
