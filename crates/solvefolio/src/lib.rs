//! Algorithm selection: evaluate selectors, and pick and run the best solver per instance.
//!
//! A [`Scenario`] holds runs and features as they were recorded; [`load`] reads one from a folder, and
//! [`table`] from CSV. A [`Dataset`] is its scored form, which selectors learn from.
//! Each command of the program is a function in [`jobs`].
//!
//! # Evaluating a selector
//!
//! ```
//! use solvefolio::{Config, Dataset, Scoring};
//!
//! let scenario = solvefolio::load("demo")?.scenario;
//! let data = Dataset::new(&scenario, &Scoring::default())?;
//! let selector = Config { trees: Some(50), ..Config::named("regression") };
//! let scores = solvefolio::evaluate(&data, &selector, 1)?.scores;
//! assert!(scores.vbs <= scores.score && scores.score < scores.sbs);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Adding a selector
//!
//! A [`Selector`] learns a [`Policy`], which gives the next step on an instance from an [`Observation`].
//! That shows a feature only once its step is paid for, and never a run's result, so a selector cannot cheat.
//!
//! ```
//! use solvefolio::{Dataset, Decision, Error, Observation, Policy, Scoring, Selector, Step};
//!
//! /// Splits the instances at the mean of the first feature, and runs each side's best algorithm.
//! struct Stump;
//!
//! struct Split {
//!     steps: Vec<usize>,
//!     threshold: f64,
//!     best: [usize; 2],
//! }
//!
//! impl Selector for Stump {
//!     fn fit(&self, train: &Dataset, _seed: u64) -> Result<Box<dyn Policy>, Error> {
//!         let values = train.instances.values.column(0);
//!         let threshold = values.mean().unwrap_or(0.0);
//!         let side = |above| (0..train.len()).filter(move |&row| (values[row] > threshold) == above);
//!         let best = [false, true].map(|above| train.single_best(side(above)));
//!         Ok(Box::new(Split { steps: train.instances.schema.default_steps(), threshold, best }))
//!     }
//! }
//!
//! impl Policy for Split {
//!     fn decide(&self, seen: &Observation) -> Decision {
//!         if !seen.has_paid(&self.steps) {
//!             return Decision::Compute(self.steps.clone());
//!         }
//!         seen.run_best([self.best[usize::from(seen.features()[0] > self.threshold)]])
//!     }
//! }
//!
//! let data = Dataset::new(&solvefolio::load("demo")?.scenario, &Scoring::default())?;
//! let evaluation = solvefolio::evaluate(&data, &Stump, 1)?;
//! assert!(matches!(evaluation.plans[0].cores[0][..], [Step::Features(_), .., Step::Run(_)]));
//! println!("gap closed: {:?}", evaluation.scores.gap_closed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
pub mod cli;
mod folder;
#[cfg(feature = "cli")]
mod host;
pub mod jobs;
pub mod library;

pub use solvefolio_report::{Report, Study};
pub use solvefolio_scenario::{
    Dataset, Decision, Folds, Instances, Losses, Objective, Observation, Plan, Policy, Scenario, Scores,
    Scoring, Slot, Step, table,
};
pub use solvefolio_select::experiment::{Comparison, Contender, Experiment, Protocol, compare};
pub use solvefolio_select::{
    CheckedConfig, Config, Error, Evaluation, Model, Selector, cross_validate, quietly,
};

pub use self::folder::{Format, load, load_folder, save};
#[cfg(feature = "cli")]
pub use self::host::{act_as_host, exit_as_program};

/// Has the tests run the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;

/// Cross-validates `selector` on the scenario's own folds, or on ten seeded ones if it has none.
///
/// The scores are those of `solvefolio evaluate --seed`. [`cross_validate`] takes other folds, and reports progress.
pub fn evaluate(data: &Dataset, selector: &dyn Selector, seed: u64) -> Result<Evaluation, Error> {
    cross_validate(data, selector, &Folds::of(data, 1, seed)?, seed, &quietly)
}
