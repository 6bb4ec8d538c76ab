//! `description.txt`: the YAML file that names a scenario's measures and feature steps.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Map, Value, json};
use serde_saphyr::{DuplicateKeyPolicy, Error as Yaml};

use super::folder::Folder;
use super::legacy;
use crate::names::{self, Interner};
use crate::{Distrust, Feature, FeatureSchema, FeatureStep, Measure, Scenario};

pub const FILE: &str = "description.txt";
const SIZE_LIMIT: u64 = 16 << 20;
const CUTOFF: &str = "algorithm_cutoff_time";
const ALGORITHMS: &str = "metainfo_algorithms";
/// Our own addition to the format: see [`FeatureSchema::extractor`].
const EXTRACTOR: &str = "feature_extractor";
/// Our own addition to an algorithm's entry: see [`Scenario::distrust`].
const DISTRUSTED: &str = "distrusted";
/// Our own additions: the levels that the numbers of nominal features stand for.
const LEVELS: [&str; 2] = ["feature_levels", "algorithm_feature_levels"];

struct Entries<'a> {
    folder: &'a mut Folder,
    text: String,
    /// Those not yet taken.
    map: Map<String, Value>,
}

/// A scenario with all that the description gives, and no data.
pub fn read(folder: &mut Folder, has_runs: bool) -> Option<Scenario> {
    if !folder.has(FILE) {
        folder.error(
            FILE,
            None,
            "no such file, so this folder is no scenario; `collect` makes one from instances",
        );
        return None;
    }
    let text = folder.text(FILE, SIZE_LIMIT)?;
    let map = legacy::entries(&text).or_else(|| parse(folder, &text))?;
    let mut entries = Entries { map, folder, text };

    let mut scenario = Scenario::default();
    let folder_name = entries.folder.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    scenario.name = entries.take("scenario_id").pop().unwrap_or(folder_name);
    scenario.measures = entries.measures(has_runs);
    scenario.cutoff =
        entries.cutoff(has_runs && scenario.measures.first().is_some_and(|first| first.runtime));
    scenario.features.schema = entries.schema("feature_steps");
    scenario.features.schema.extractor = entries.take(EXTRACTOR).pop();
    scenario.algorithm_features.schema = entries.schema("algorithm_feature_steps");
    entries.mark_defaults([&mut scenario.features.schema, &mut scenario.algorithm_features.schema]);
    entries.levels(LEVELS[0], &mut scenario.features.schema);
    entries.levels(LEVELS[1], &mut scenario.algorithm_features.schema);
    scenario.distrust = entries.distrust();
    entries.take("number_of_feature_steps");
    scenario.notes = entries.map;
    Some(scenario)
}

fn parse(folder: &mut Folder, text: &str) -> Option<Map<String, Value>> {
    // A repeated key is settled as by PyYAML, with which ASlib's own tools read these files.
    let options = serde_saphyr::options! {
        strict_booleans: true, with_snippet: false, duplicate_keys: DuplicateKeyPolicy::LastWins,
    };
    let parsed = serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let line = error.location().map(|location| location.line() as usize);
        let cause = match error {
            Yaml::Budget { .. }
            | Yaml::AliasError { .. }
            | Yaml::AliasReplayLimitExceeded { .. }
            | Yaml::AliasExpansionLimitExceeded { .. }
            | Yaml::AliasReplayStackDepthExceeded { .. } => "past the limits on nesting and aliases in YAML",
            _ => "not a YAML mapping",
        };
        folder.error(FILE, line, format!("{cause}: {error}"));
    });
    parsed.ok()
}

/// The scalars of a list, or a single one, as text.
fn texts(value: Option<&Value>) -> Vec<String> {
    match value {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::Array(items)) => items.iter().flat_map(|item| texts(Some(item))).collect(),
        Some(Value::String(text)) if text.is_empty() => Vec::new(),
        Some(Value::String(text)) => vec![text.clone()],
        Some(other) => vec![other.to_string()],
    }
}

impl Entries<'_> {
    fn take(&mut self, key: &str) -> Vec<String> {
        texts(self.map.shift_remove(key).as_ref())
    }

    fn error(&mut self, key: &str, message: impl std::fmt::Display) {
        let line = self.text.lines().position(|line| line.starts_with(key)).map(|index| index + 1);
        self.folder.error(FILE, line, format!("{key}: {message}"));
    }

    /// A yes or no for each of `count` measures.
    fn flags(&mut self, key: &str, count: usize, yes: &[&str], no: &[&str]) -> Vec<bool> {
        let words = self.take(key).iter().map(|word| word.to_lowercase()).collect_vec();
        if words.len() < count {
            self.error(
                key,
                format_args!("needs an entry for each performance measure: {} or {}", yes[0], no[0]),
            );
        }
        for word in words.iter().filter(|word| !yes.iter().chain(no).contains(&word.as_str())) {
            self.error(key, format_args!("must be {} or {}, not '{word}'", yes[0], no[0]));
        }
        words.iter().map(|word| yes.contains(&word.as_str())).pad_using(count, |_| false).collect()
    }

    fn measures(&mut self, required: bool) -> Vec<Measure> {
        let names = self.take("performance_measures");
        if required && names.is_empty() {
            self.error("performance_measures", "no measure is named");
        }
        let runtime = self.flags("performance_type", names.len(), &["runtime"], &["solution_quality"]);
        let maximize = self.flags("maximize", names.len(), &["true", "yes", "on"], &["false", "no", "off"]);
        let measure = |(name, runtime, maximize)| Measure { name, runtime, maximize };
        itertools::izip!(names, runtime, maximize).map(measure).collect()
    }

    fn cutoff(&mut self, required: bool) -> Option<f64> {
        let given = self.take(CUTOFF).pop().filter(|text| text != "?");
        let cutoff = given.as_ref().and_then(|text| text.parse::<f64>().ok());
        let usable = cutoff.filter(|seconds| seconds.is_finite() && *seconds > 0.0);
        match given {
            Some(text) if cutoff.is_none() || required && usable.is_none() => {
                self.error(CUTOFF, format_args!("must be a positive number, not '{text}'"));
            }
            None if required => self.error(CUTOFF, "runtimes cannot be scored without it"),
            _ => {}
        }
        usable
    }

    fn schema(&mut self, key: &str) -> FeatureSchema {
        let steps = match self.map.shift_remove(key) {
            Some(Value::Object(steps)) => steps,
            other => {
                if !texts(other.as_ref()).is_empty() {
                    self.error(key, "must map each step's name to what it provides");
                }
                Map::new()
            }
        };
        let mut features = Interner::default();
        let mut schema = FeatureSchema::default();
        for (name, step) in &steps {
            let provides =
                texts(step.get("provides")).iter().map(|name| features.intern(name)).unique().collect();
            let find = |needed: &String| names::position("step", needed, steps.keys().map(String::as_str));
            let (requires, unknown): (_, Vec<_>) =
                texts(step.get("requires")).iter().map(find).partition_result();
            unknown.iter().for_each(|error| self.error(key, format_args!("'{name}' requires an {error}")));
            schema.steps.push(FeatureStep { name: name.clone(), provides, requires, default: true });
        }
        schema.features = features.names().iter().map(Feature::numeric).collect();
        if let Some(step) = schema.circular_step() {
            self.error(key, format_args!("the requirements of '{}' form a cycle", step.name));
        }
        schema
    }

    fn levels(&mut self, key: &str, schema: &mut FeatureSchema) {
        let Some(entry) = self.map.shift_remove(key) else { return };
        let Ok(mut levels) = serde_json::from_value::<BTreeMap<String, Vec<String>>>(entry) else {
            return self.error(key, "must map each nominal feature to a list of texts");
        };
        for feature in &mut schema.features {
            feature.levels = levels.remove(&feature.name).unwrap_or_default();
        }
        schema.features.extend(levels.into_iter().map(|(name, levels)| Feature { name, levels }));
    }

    fn distrust(&mut self) -> Distrust {
        let algorithms = self.map.get_mut(ALGORITHMS).and_then(Value::as_object_mut).into_iter().flatten();
        let kinds = |entry: &mut Value| entry.as_object_mut()?.shift_remove(DISTRUSTED);
        algorithms
            .filter_map(|(name, entry)| {
                Some((name.clone(), texts(Some(&kinds(entry)?)).into_iter().collect()))
            })
            .collect()
    }

    fn mark_defaults(&mut self, schemas: [&mut FeatureSchema; 2]) {
        if !self.map.contains_key("default_steps") {
            return;
        }
        let defaults = self.take("default_steps");
        let mut steps = schemas.into_iter().flat_map(|schema| &mut schema.steps).collect_vec();
        steps.iter_mut().for_each(|step| step.default = defaults.contains(&step.name));
        for name in &defaults {
            if let Err(error) = names::position("step", name, steps.iter().map(|step| step.name.as_str())) {
                self.error("default_steps", error);
            }
        }
    }
}

/// The text of `scenario`'s description, with every entry that the format asks for.
pub fn render(scenario: &Scenario) -> std::io::Result<String> {
    let (schema, algorithm_schema) = (&scenario.features.schema, &scenario.algorithm_features.schema);
    let measures = |field: fn(&Measure) -> Value| scenario.measures.iter().map(field).collect::<Value>();
    let defaults = schema.steps.iter().chain(&algorithm_schema.steps).filter(|step| step.default);
    let mut entries = json!({
        "scenario_id": scenario.name,
        "performance_measures": measures(|measure| json!(measure.name)),
        "performance_type": measures(|measure| json!(if measure.runtime { "runtime" } else { "solution_quality" })),
        "maximize": measures(|measure| json!(measure.maximize)),
        // Other tools compute with it, so they need a number. ASlib's own scenarios of quality have 0.
        CUTOFF: scenario.cutoff.unwrap_or(0.0),
        "algorithm_cutoff_memory": "?",
        "features_cutoff_time": "?",
        "features_cutoff_memory": "?",
        "number_of_feature_steps": schema.steps.len(),
        "default_steps": defaults.map(|step| &step.name).collect_vec(),
        "feature_steps": render_steps(schema),
        "features_deterministic": schema.features.iter().map(|feature| &feature.name).collect_vec(),
        "features_stochastic": [],
    });
    scenario.notes.iter().for_each(|(key, value)| entries[key] = value.clone());
    entries[ALGORITHMS] = render_algorithms(scenario);
    for (key, schema) in LEVELS.into_iter().zip([schema, algorithm_schema]) {
        let nominal = schema.features.iter().filter(|feature| !feature.levels.is_empty());
        let levels: Map<_, _> =
            nominal.map(|feature| (feature.name.clone(), json!(feature.levels))).collect();
        if !levels.is_empty() {
            entries[key] = levels.into();
        }
    }
    if !algorithm_schema.steps.is_empty() {
        entries["algorithm_feature_steps"] = render_steps(algorithm_schema);
    }
    if let Some(extractor) = &schema.extractor {
        entries[EXTRACTOR] = json!(extractor);
    }
    serde_saphyr::to_string(&entries).map_err(std::io::Error::other)
}

fn render_algorithms(scenario: &Scenario) -> Value {
    let render = |name: &String| {
        let noted = scenario
            .notes
            .get(ALGORITHMS)
            .and_then(|noted| noted.get(name))
            .filter(|entry| entry.is_object());
        let mut entry =
            noted.cloned().unwrap_or_else(|| json!({ "configuration": "", "deterministic": true }));
        if let Some(kinds) = scenario.distrust.get(name) {
            entry[DISTRUSTED] = json!(kinds);
        }
        (name.clone(), entry)
    };
    Value::Object(scenario.algorithms.iter().map(render).collect())
}

fn render_steps(schema: &FeatureSchema) -> Value {
    let render = |step: &FeatureStep| {
        let mut entry =
            json!({ "provides": step.provides.iter().map(|&f| &schema.features[f].name).collect_vec() });
        if !step.requires.is_empty() {
            entry["requires"] = json!(step.requires.iter().map(|&s| &schema.steps[s].name).collect_vec());
        }
        (step.name.clone(), entry)
    };
    Value::Object(schema.steps.iter().map(render).collect())
}
