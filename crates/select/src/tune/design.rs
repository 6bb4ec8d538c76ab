//! The design space of selectors, built from the registry.

use itertools::Itertools;
use serde_json::{Map, Value};
use solvefolio_learn::ModelKind;
use solvefolio_learn::search::{self, Condition, Configuration, Space};
use solvefolio_scenario::Dataset;
use strum::VariantArray;

use crate::settings::{Allowed, SETTINGS, Setting};
use crate::{About, BuiltinSelector, Config, Error, SELECTORS};

/// The value that leaves a setting to the selector.
const AUTO: &str = "auto";
const SELECTOR: usize = 0;
const MODEL: usize = 1;

/// The selectors and settings that apply to a scenario, around the settings that are fixed.
pub struct Design {
    pub space: Space,
    base: Config,
    /// For each parameter of the space, the setting that it belongs to and what it does there.
    roles: Vec<(&'static str, DesignRole)>,
}

enum DesignRole {
    /// Its value is the setting's, unless it is [`AUTO`].
    Value,
    /// It says whether the parameters after it set anything.
    Gate,
    /// It says whether this feature step is in the list.
    Step(String),
}

impl Design {
    /// What `base` sets stays fixed, and so does its selector unless that is the default.
    pub fn new(data: &Dataset, base: &Config) -> Result<Self, Error> {
        let first = &BuiltinSelector::named(&base.selector)?.about;
        let is_rival = |about: &&About| {
            let reads_all = Config { selector: about.name.into(), ..base.clone() }
                .unread()
                .is_ok_and(|all| all.is_empty());
            base.selector == Config::default().selector
                && about.name != first.name
                && about.applies_to(data)
                && reads_all
        };
        let selectors =
            [first].into_iter().chain(SELECTORS.iter().map(|entry| &entry.about).filter(is_rival)).collect();
        let others = ModelKind::VARIANTS.iter().copied().filter(|_| base.model.is_none());
        let models = [base.model.unwrap_or_default()]
            .into_iter()
            .chain(others.filter(|&kind| kind != ModelKind::default()))
            .collect();
        let mut builder =
            Builder { selectors, models, parameters: Vec::new(), roles: Vec::new(), forbidden: Vec::new() };
        builder.add_all(data, &base.settings());
        let space = Space::new(builder.parameters, builder.forbidden)
            .map_err(|error| Error::Setting(error.to_string()))?;
        Ok(Self { space, base: base.clone(), roles: builder.roles })
    }

    /// The selector that a point of the space stands for.
    pub fn config(&self, configuration: &Configuration) -> Result<Config, Error> {
        let mut settings = self.base.settings();
        let mut steps = Vec::new();
        for ((parameter, value), (setting, role)) in
            self.space.parameters().iter().zip(configuration.values()).zip(&self.roles)
        {
            let Some(text) = value.map(|value| parameter.domain.text(value)) else { continue };
            match role {
                DesignRole::Value if text != AUTO => {
                    settings.insert(
                        (*setting).into(),
                        serde_json::from_str(&text).unwrap_or(Value::String(text)),
                    );
                }
                DesignRole::Step(name) if text == "true" => {
                    steps.push(name.as_str());
                    settings.insert((*setting).into(), steps.clone().into());
                }
                _ => {}
            }
        }
        Config::from_settings(settings)
    }

    /// Sums the `shares` of the space's parameters by setting, and gives those above zero, the largest first.
    pub fn by_setting(&self, shares: &[f64]) -> Vec<(&'static str, f64)> {
        let shares = self.roles.iter().zip(shares).map(|((setting, _), &share)| (*setting, share));
        let sums = shares.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
        sums.filter(|(_, share)| *share > 0.0).sorted_by(|a, b| b.1.total_cmp(&a.1)).collect()
    }
}

struct Builder {
    selectors: Vec<&'static About>,
    models: Vec<ModelKind>,
    parameters: Vec<search::Parameter>,
    roles: Vec<(&'static str, DesignRole)>,
    forbidden: Vec<Condition>,
}

impl Builder {
    fn add_all(&mut self, data: &Dataset, fixed: &Map<String, Value>) {
        self.add(
            "selector",
            DesignRole::Value,
            words(self.selectors.iter().map(|about| about.name)),
            0.0,
            None,
        );
        let (model, rest): (Vec<&Setting>, Vec<_>) =
            SETTINGS.iter().partition(|setting| setting.name == "model");
        let takes_model = Condition::Any(model.iter().map(|setting| self.is_read(setting, false)).collect());
        // The first model is the one that the selector takes anyway.
        let kinds = [AUTO.to_string()].into_iter().chain(self.models[1..].iter().map(ModelKind::to_string));
        self.add("model", DesignRole::Value, words(kinds), 0.0, Some(takes_model));
        for setting in rest.into_iter().filter(|setting| !fixed.contains_key(setting.name)) {
            self.add_setting(setting, data);
        }
    }

    fn add_setting(&mut self, setting: &Setting, data: &Dataset) {
        let name = setting.name;
        let read = Some(self.is_read(setting, true));
        let steps = &data.instances.schema.steps;
        let Some(most) = useful_limit(name, data) else { return };
        match setting.domain {
            Allowed::Flag => _ = self.add(name, DesignRole::Value, words([AUTO, "true", "false"]), 0.0, read),
            Allowed::Choice(choices) => {
                _ = self.add(name, DesignRole::Value, words([AUTO].iter().chain(choices)), 0.0, read)
            }
            Allowed::Number { whole, search: Some((low, high)), .. } if low <= most => {
                let high = high.min(most);
                let gate = self.add_gate(name, read);
                let unit = if whole { 1.0 } else { 1000.0 };
                let middle = ((low * high).sqrt() * unit).round() / unit;
                let domain = search::ValueSet::Numeric { low, high, integer: whole, log: true };
                self.add(name, DesignRole::Value, domain, middle.clamp(low, high), Some(gate));
            }
            Allowed::Steps if steps.len() > 1 => {
                let gate = self.add_gate(name, read);
                let left_out = steps.iter().map(|step| {
                    let role = DesignRole::Step(step.name.clone());
                    let used = f64::from(step.default);
                    Condition::one_of(
                        self.add(name, role, words(["false", "true"]), used, Some(gate.clone())),
                        [0.0],
                    )
                });
                let none = Condition::All(left_out.collect());
                self.forbidden.push(none);
            }
            Allowed::Number { .. } | Allowed::Steps => {}
        }
    }

    /// Holds where the selector reads `setting`, with the chosen model if that is to be asked.
    fn is_read(&self, setting: &Setting, by_model: bool) -> Condition {
        let with_selector = |(index, about): (usize, &&About)| {
            let chosen = Condition::one_of(SELECTOR, [index as f64]);
            let models = self.models.iter().positions(|&model| about.reads(setting, model)).collect_vec();
            match by_model && models.len() < self.models.len() {
                true => Some(Condition::All(vec![
                    chosen,
                    Condition::one_of(MODEL, models.iter().map(|&at| at as f64)),
                ])),
                false => (!models.is_empty()).then_some(chosen),
            }
        };
        Condition::Any(self.selectors.iter().enumerate().filter_map(with_selector).collect())
    }

    /// Adds a switch between leaving a setting to the selector and setting it, and gives the condition for the latter.
    fn add_gate(&mut self, setting: &'static str, read: Option<Condition>) -> Condition {
        Condition::one_of(self.add(setting, DesignRole::Gate, words([AUTO, "set"]), 0.0, read), [1.0])
    }

    fn add(
        &mut self,
        setting: &'static str,
        role: DesignRole,
        domain: search::ValueSet,
        default: f64,
        condition: Option<Condition>,
    ) -> usize {
        let index = self.parameters.len();
        self.parameters.push(search::Parameter {
            name: format!("{setting} {index}"),
            domain,
            default,
            condition,
        });
        self.roles.push((setting, role));
        index
    }
}

fn words(words: impl IntoIterator<Item = impl ToString>) -> search::ValueSet {
    search::ValueSet::Categorical(words.into_iter().map(|word| word.to_string()).collect())
}

/// The largest value of a setting that can make a difference on `data`; none if no value can.
fn useful_limit(setting: &str, data: &Dataset) -> Option<f64> {
    match setting {
        "keep" => Some(data.algorithms.len() as f64 - 1.0),
        "filter" | "pca" => Some(data.instances.schema.features.len() as f64 - 1.0),
        "presolve" | "impute-censored" if data.objective.cutoff().is_none() => None,
        "algorithm-features" if data.algorithm_features.schema.features.is_empty() => None,
        _ => Some(f64::INFINITY),
    }
}
