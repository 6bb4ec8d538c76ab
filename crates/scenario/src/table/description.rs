//! `scenario.json`: what a folder of tables cannot say in its cells.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::json::parse_json;
use crate::names::{self, Interner};
use crate::{Distrust, Error, Feature, FeatureSchema, FeatureStep, Measure, Problem, Scenario, files};

/// Since version 2, a pair without a row is unknown and not unsolved, and a run may be capped.
const FORMAT: u32 = 2;
const SIZE_LIMIT: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Description {
    format: u32,
    pub name: String,
    #[serde(default)]
    measures: Vec<StoredMeasure>,
    pub cutoff: Option<f64>,
    #[serde(default)]
    pub features: StoredSchema,
    #[serde(default)]
    pub algorithm_features: StoredSchema,
    #[serde(default, skip_serializing_if = "Distrust::is_empty")]
    pub distrust: Distrust,
    #[serde(default)]
    pub notes: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredMeasure {
    name: String,
    #[serde(default)]
    runtime: bool,
    #[serde(default)]
    maximize: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StoredSchema {
    steps: Vec<StoredStep>,
    /// The levels of the nominal features.
    levels: BTreeMap<String, Vec<String>>,
    extractor: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredStep {
    name: String,
    provides: Vec<String>,
    #[serde(default)]
    requires: Vec<String>,
    default: bool,
}

impl Description {
    pub fn of(scenario: &Scenario) -> Self {
        let stored = |Measure { name, runtime, maximize }| StoredMeasure { name, runtime, maximize };
        Self {
            format: FORMAT,
            name: scenario.name.clone(),
            measures: scenario.measures.iter().cloned().map(stored).collect(),
            cutoff: scenario.cutoff,
            features: StoredSchema::of(&scenario.features.schema),
            algorithm_features: StoredSchema::of(&scenario.algorithm_features.schema),
            distrust: scenario.distrust.clone(),
            notes: scenario.notes.clone(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let text = files::read_text(path, SIZE_LIMIT)?;
        let Versioned { format } = parse_json(path, &text)?;
        if !(1..=FORMAT).contains(&format) {
            let cause = format!(
                "format {format} is not known to this version of Solvefolio, which reads up to {FORMAT}"
            );
            return Err(Problem::new(path, None, cause).into());
        }
        parse_json(path, &text)
    }

    /// Whether a pair without a row was meant as unsolved.
    pub fn gaps_are_unsolved(&self) -> bool {
        self.format == 1
    }

    pub fn measures(&self) -> Vec<Measure> {
        let measure =
            |m: &StoredMeasure| Measure { name: m.name.clone(), runtime: m.runtime, maximize: m.maximize };
        self.measures.iter().map(measure).collect()
    }
}

impl StoredSchema {
    fn of(schema: &FeatureSchema) -> Self {
        let stored = |step: &FeatureStep| StoredStep {
            name: step.name.clone(),
            provides: step.provides.iter().map(|&feature| schema.features[feature].name.clone()).collect(),
            requires: step.requires.iter().map(|&step| schema.steps[step].name.clone()).collect(),
            default: step.default,
        };
        let nominal = schema.features.iter().filter(|feature| !feature.levels.is_empty());
        Self {
            steps: schema.steps.iter().map(stored).collect(),
            levels: nominal.map(|feature| (feature.name.clone(), feature.levels.clone())).collect(),
            extractor: schema.extractor.clone(),
        }
    }

    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    /// The schema over the `features` that a table has columns for.
    pub fn resolve(&self, path: &Path, mut features: Vec<Feature>) -> Result<FeatureSchema, Error> {
        for feature in &mut features {
            let levels = self.levels.get(&feature.name).into_iter().flatten();
            feature.levels = levels.cloned().sorted().dedup().collect();
        }
        let feature_names: Interner = features.iter().map(|feature| &feature.name).collect();
        let step_names: Interner = self.steps.iter().map(|step| &step.name).collect();
        let indices = |kind, wanted: &[String], known: &Interner| -> Result<Vec<_>, Problem> {
            let suggest = |name| names::position(kind, name, known.names().iter().map(String::as_str));
            let found = wanted.iter().map(|name| known.get(name).map_or_else(|| suggest(name), Ok));
            found.try_collect().map_err(|error| Problem::new(path, None, error.to_string()))
        };
        let step = |step: &StoredStep| {
            Ok::<_, Problem>(FeatureStep {
                name: step.name.clone(),
                provides: indices("feature", &step.provides, &feature_names)?,
                requires: indices("feature step", &step.requires, &step_names)?,
                default: step.default,
            })
        };
        if let Some(name) = self.steps.iter().map(|step| &step.name).duplicates().next() {
            return Err(Problem::new(path, None, format!("two steps are named '{name}'")).into());
        }
        let steps = self.steps.iter().map(step).try_collect()?;
        let schema = FeatureSchema { features, steps, extractor: self.extractor.clone() };
        match schema.circular_step() {
            Some(step) => {
                Err(Problem::new(path, None, format!("the step '{}' requires itself", step.name)).into())
            }
            None => Ok(schema),
        }
    }
}
