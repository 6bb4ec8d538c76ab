//! The registry of feature steps. A new step is one file here and one line in [`STEPS`].

mod base;
mod bytes;
mod counting;
mod diameter;
mod extractor;
mod graphs;
mod image;
mod learning;
mod local_search;
mod lp;
mod propagation;
#[cfg(test)]
mod reference;
mod search_space;
pub mod statistics;
mod survey;
#[cfg(test)]
mod tests;
mod xor;

pub use base::clause_counts;
pub use extractor::{Computed, Extractor};
use solvefolio_scenario::{Error, Feature, FeatureSchema, FeatureStep, names};

use crate::simplify::{Simplification, Simplified};
use crate::work::Deadline;

/// Names these features in scenarios and models. The number rises whenever a value changes.
pub const EXTRACTOR: &str = "solvefolio-features 1";

/// In the order of computing. The first reads and simplifies the formula for all others that need it.
const STEPS: &[SatStep] = &[
    base::STEP,
    diameter::STEP,
    propagation::STEP,
    search_space::STEP,
    local_search::SAPS,
    local_search::GSAT,
    learning::STEP,
    survey::STEP,
    lp::STEP,
    xor::STEP,
    counting::STEP,
    bytes::STEP,
    image::STEP,
];

/// Features that are computed together.
struct SatStep {
    name: &'static str,
    /// The names of its values, in their order.
    features: fn() -> Vec<String>,
    method: StepMethod,
}

enum StepMethod {
    /// Looks at the simplified formula. Only `base` is called on one that is already decided.
    Formula(fn(&Simplified, Deadline) -> StepFindings),
    /// Looks once at each byte of any file.
    File(fn() -> Box<dyn Scanner>),
}

/// A step's values, and its verdict if it happened to solve the formula.
struct StepFindings {
    values: Vec<f64>,
    verdict: Option<Simplification>,
}

impl From<Vec<f64>> for StepFindings {
    fn from(values: Vec<f64>) -> Self {
        Self { values, verdict: None }
    }
}

/// The state of a pass over a file.
trait Scanner {
    fn scan(&mut self, chunk: &[u8]);
    fn finish(&mut self) -> Vec<f64>;
}

impl SatStep {
    fn named(name: &str) -> Result<&'static Self, Error> {
        Ok(&STEPS[names::position("feature step", name, STEPS.iter().map(|step| step.name))?])
    }

    fn needs_formula(&self) -> bool {
        matches!(self.method, StepMethod::Formula(_))
    }
}

/// Whether the step of this name reads the instance as a formula. The others take any file.
pub fn needs_formula(step: &str) -> bool {
    SatStep::named(step).is_ok_and(SatStep::needs_formula)
}

/// The schema of the named steps and what they require, in the order of computing.
///
/// `all` stands for every step but `image`. Selectors use the steps on formulas by default; without any,
/// `bytes`; and `image` only if there is nothing else.
pub fn feature_schema(wanted: &[impl AsRef<str>]) -> Result<FeatureSchema, Error> {
    let mut chosen = Vec::new();
    for name in wanted {
        match name.as_ref().trim() {
            "all" => {
                chosen.extend(STEPS.iter().map(|step| step.name).filter(|&name| name != image::STEP.name))
            }
            name => chosen.push(SatStep::named(name)?.name),
        }
    }
    if chosen.iter().any(|name| needs_formula(name)) {
        chosen.push(base::STEP.name);
    }
    let mut schema = FeatureSchema { extractor: Some(EXTRACTOR.into()), ..FeatureSchema::default() };
    for step in STEPS.iter().filter(|step| chosen.contains(&step.name)) {
        let (start, first) = (schema.features.len(), schema.steps.is_empty());
        schema.features.extend((step.features)().into_iter().map(Feature::numeric));
        schema.steps.push(FeatureStep {
            name: step.name.into(),
            provides: (start..schema.features.len()).collect(),
            requires: if step.needs_formula() && !first { vec![0] } else { Vec::new() },
            default: step.needs_formula() || first,
        });
    }
    Ok(schema)
}

/// Feature names: each prefix with each of its suffixes.
fn feature_names(groups: &[(&str, &[&str])]) -> Vec<String> {
    let group = |&(prefix, suffixes): &(&str, &[&str])| {
        Vec::from_iter(suffixes.iter().map(|s| format!("{prefix}{s}")))
    };
    groups.iter().flat_map(group).collect()
}

/// Where every probe's random choices start. It is fixed, since a model must see the values it was trained on.
fn fixed_random() -> crate::Random {
    rand::SeedableRng::seed_from_u64(0)
}
