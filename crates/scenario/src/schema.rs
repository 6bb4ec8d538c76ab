//! Features, and the steps that compute them.

use serde::{Deserialize, Serialize};

use crate::{Error, names};

/// What SATzilla's extractor writes for a feature that it did not get.
pub(crate) const SATZILLA_MARKERS: [f64; 2] = [-512.0, -1024.0];

/// One column of feature values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// Unique in its schema.
    pub name: String,
    /// A nominal feature's levels, sorted; its values index these. Empty for a number.
    pub levels: Vec<String>,
}

impl Feature {
    /// A feature whose values are numbers.
    pub fn numeric(name: impl Into<String>) -> Self {
        Self { name: name.into(), levels: Vec::new() }
    }
}

/// A unit of feature computation, paid for as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeatureStep {
    /// Unique in its schema.
    pub name: String,
    /// Indices of the features that it computes.
    pub provides: Vec<usize>,
    /// Indices of the steps that must come before it.
    pub requires: Vec<usize>,
    /// Whether selectors use it unless told otherwise.
    pub default: bool,
}

/// The features of a scenario or model, and their steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeatureSchema {
    /// The columns.
    pub features: Vec<Feature>,
    /// The steps.
    pub steps: Vec<FeatureStep>,
    /// The program and version that computed the values, where known. Extractors that use the same
    /// names give different values, so live play computes only features of the extractor named here.
    pub extractor: Option<String>,
}

impl FeatureSchema {
    /// A schema in which one default step provides all features.
    pub fn single_step(name: &str, features: Vec<Feature>) -> Self {
        let provides = (0..features.len()).collect();
        let step = FeatureStep { name: name.into(), provides, requires: Vec::new(), default: true };
        Self { features, steps: vec![step], extractor: None }
    }

    /// `steps` and all that they require, each once and after its requirements.
    pub fn with_requirements(&self, steps: &[usize]) -> Vec<usize> {
        let mut ordered = Vec::new();
        let mut entered = vec![false; self.steps.len()];
        let mut stack: Vec<_> = steps.iter().rev().map(|&step| (step, false)).collect();
        while let Some((step, requirements_done)) = stack.pop() {
            if requirements_done {
                ordered.push(step);
            } else if !std::mem::replace(&mut entered[step], true) {
                stack.push((step, true));
                stack.extend(self.steps[step].requires.iter().rev().map(|&needed| (needed, false)));
            }
        }
        ordered
    }

    /// The default steps with their requirements, in an order in which they can be computed.
    pub fn default_steps(&self) -> Vec<usize> {
        let default: Vec<_> = (0..self.steps.len()).filter(|&step| self.steps[step].default).collect();
        self.with_requirements(&default)
    }

    /// The named steps with their requirements, in an order in which they can be computed.
    pub fn named_steps(&self, wanted: &[String]) -> Result<Vec<usize>, Error> {
        let known = || self.steps.iter().map(|step| step.name.as_str());
        let found: Result<Vec<_>, _> =
            wanted.iter().map(|name| names::position("feature step", name, known())).collect();
        Ok(self.with_requirements(&found?))
    }

    /// The features that `steps` provide, in ascending order.
    pub fn provided_by(&self, steps: &[usize]) -> Vec<usize> {
        let mut features: Vec<_> =
            steps.iter().flat_map(|&step| &self.steps[step].provides).copied().collect();
        features.sort_unstable();
        features.dedup();
        features
    }

    /// The numbers that stand for a missing value. SATzilla's extractor has two, and so has its counterpart for
    /// mixed-integer programs. Their features are known by name, whatever prefix a scenario gave them.
    pub fn missing_markers(&self) -> &'static [f64] {
        const STEMS: [&str; 16] = [
            "nvarsorig",
            "nclausesorig",
            "varsclausesratio",
            "posnegratio",
            "vcgvar",
            "vcgclause",
            "vcgconstr",
            "hornyvar",
            "cgentropy",
            "diameterentropy",
            "clnummean",
            "spbias",
            "lpslack",
            "bestsolution",
            "firstlocalmin",
            "lobjois",
        ];
        let is_satzillas = |feature: &Feature| {
            let name = names::bare(&feature.name);
            STEMS.iter().any(|stem| name.contains(stem))
        };
        if self.features.iter().any(is_satzillas) { &SATZILLA_MARKERS } else { &[] }
    }

    /// Whether its steps speak only of features and steps that it has, as those of a stored one need not.
    pub fn is_sound(&self) -> bool {
        let within = |indices: &[usize], count| indices.iter().all(|&index| index < count);
        self.steps.iter().all(|step| {
            within(&step.provides, self.features.len()) && within(&step.requires, self.steps.len())
        })
    }

    /// A step that requires itself, directly or not.
    pub(crate) fn circular_step(&self) -> Option<&FeatureStep> {
        let mut done = vec![false; self.steps.len()];
        for step in self.with_requirements(&Vec::from_iter(0..self.steps.len())) {
            if self.steps[step].requires.iter().any(|&needed| !done[needed]) {
                return Some(&self.steps[step]);
            }
            done[step] = true;
        }
        None
    }

    /// The same schema with features and steps in the order of their names.
    pub(crate) fn sorted(&self) -> Self {
        let features = names::Order::of(self.features.iter().map(|feature| &feature.name));
        let steps = names::Order::of(self.steps.iter().map(|step| &step.name));
        let mut sorted = Self {
            features: features.apply(&self.features),
            steps: steps.apply(&self.steps),
            extractor: self.extractor.clone(),
        };
        for step in &mut sorted.steps {
            features.renumber(&mut step.provides);
            steps.renumber(&mut step.requires);
        }
        sorted
    }
}
