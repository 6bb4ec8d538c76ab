//! Parameters with conditions and forbidden combinations, and the configurations that they allow.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use itertools::Itertools;
use rand::Rng;

use super::{Condition, ValueSet};

/// One setting of an algorithm.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Unique in its space.
    pub name: String,
    /// Its values.
    pub domain: ValueSet,
    /// Its value where a search starts, and where it becomes active.
    pub default: f64,
    /// When it has an effect; none for always.
    pub condition: Option<Condition>,
}

/// Why parameters make no space.
#[derive(Debug, thiserror::Error)]
pub enum SpaceError {
    /// A parameter is wrong.
    #[error("parameter '{name}': {cause}")]
    Parameter {
        /// Its index.
        index: usize,
        /// Its name.
        name: String,
        /// What is wrong.
        cause: String,
    },
    /// The forbidden combination of this index holds for the defaults, or speaks of no known parameter.
    #[error("this forbids the default configuration")]
    Forbidden(usize),
}

/// A value for each active parameter of a space, in an allowed combination.
#[derive(Clone, Debug, PartialEq)]
pub struct Configuration(Vec<Option<f64>>);

impl Configuration {
    /// Each parameter's value; none where it is inactive.
    pub fn values(&self) -> &[Option<f64>] {
        &self.0
    }
}

// No domain holds NaN.
impl Eq for Configuration {}

impl Hash for Configuration {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|value| value.map(|value| (value + 0.0).to_bits()).hash(state));
    }
}

/// The configurations that a search may try.
#[derive(Clone, Debug, PartialEq)]
pub struct Space {
    parameters: Vec<Parameter>,
    forbidden: Vec<Condition>,
    /// Each parameter after those that its condition speaks of.
    order: Vec<usize>,
}

impl Space {
    /// The space of these parameters, without the configurations for which a `forbidden` condition holds.
    pub fn new(parameters: Vec<Parameter>, forbidden: Vec<Condition>) -> Result<Self, SpaceError> {
        let wrong = |index: usize, cause: &str| SpaceError::Parameter {
            index,
            name: parameters[index].name.clone(),
            cause: cause.into(),
        };
        let mut names = HashSet::new();
        for (index, Parameter { name, domain, default, .. }) in parameters.iter().enumerate() {
            let fault = (domain.fault())
                .or_else(|| {
                    (!domain.contains(*default)).then(|| "the default is not among its values".into())
                })
                .or_else(|| (!names.insert(name)).then(|| "it is declared twice".into()));
            fault.map_or(Ok(()), |cause| Err(wrong(index, &cause)))?;
        }
        let order =
            parents_first(&parameters).map_err(|index| wrong(index, "its conditions form a cycle"))?;
        let space = Self { parameters, forbidden, order };
        let defaults = space.default_configuration();
        let is_wrong = |condition: &Condition| {
            condition.parameters().iter().any(|&index| index >= defaults.0.len())
                || condition.holds(&defaults.0)
        };
        match space.forbidden.iter().position(is_wrong) {
            Some(index) => Err(SpaceError::Forbidden(index)),
            None => Ok(space),
        }
    }

    /// The parameters, in the order in which they were given.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The conditions under which a configuration is not allowed.
    pub fn forbidden(&self) -> &[Condition] {
        &self.forbidden
    }

    /// The configuration with these `values`, if it is one of this space's.
    pub fn configuration(&self, values: Vec<Option<f64>>) -> Option<Configuration> {
        Some(Configuration(values)).filter(|configuration| self.contains(configuration))
    }

    /// Each active parameter at its default.
    pub fn default_configuration(&self) -> Configuration {
        self.activate(|index| self.parameters[index].default)
    }

    fn activate(&self, mut value_of: impl FnMut(usize) -> f64) -> Configuration {
        let mut values = vec![None; self.parameters.len()];
        for &index in &self.order {
            if self.parameters[index].condition.as_ref().is_none_or(|condition| condition.holds(&values)) {
                values[index] = Some(value_of(index));
            }
        }
        Configuration(values)
    }

    fn allows(&self, values: &[Option<f64>]) -> bool {
        !self.forbidden.iter().any(|condition| condition.holds(values))
    }

    /// Whether `configuration` is one of this space's.
    pub fn contains(&self, configuration: &Configuration) -> bool {
        let value = |index: usize| {
            let Parameter { domain, default, .. } = &self.parameters[index];
            configuration
                .0
                .get(index)
                .copied()
                .flatten()
                .filter(|&value| domain.contains(value))
                .unwrap_or(*default)
        };
        self.activate(value) == *configuration && self.allows(&configuration.0)
    }

    /// The active parameters of `configuration`, each with the spelling of its value.
    pub fn settings(&self, configuration: &Configuration) -> Vec<(&Parameter, String)> {
        let values = self.parameters.iter().zip(&configuration.0);
        values.filter_map(|(parameter, value)| Some((parameter, parameter.domain.text((*value)?)))).collect()
    }

    /// `configuration` with one parameter changed, if that is allowed. Parameters that wake take their defaults.
    pub fn with(&self, configuration: &Configuration, parameter: usize, value: f64) -> Option<Configuration> {
        let kept = |index: usize| configuration.0[index].unwrap_or(self.parameters[index].default);
        let changed = self.activate(|index| if index == parameter { value } else { kept(index) });
        (self.parameters[parameter].domain.contains(value) && self.allows(&changed.0)).then_some(changed)
    }

    /// Configurations that differ from this one in one parameter.
    pub fn neighbours(&self, configuration: &Configuration, rng: &mut impl Rng) -> Vec<Configuration> {
        let mut neighbours = Vec::new();
        for (index, value) in configuration.0.iter().enumerate() {
            let values = value.map(|value| self.parameters[index].domain.alternatives(value, rng));
            neighbours.extend(
                values.into_iter().flatten().filter_map(|value| self.with(configuration, index, value)),
            );
        }
        neighbours
    }

    /// `configuration` after so many random changes of one parameter.
    pub fn walk(&self, configuration: &Configuration, steps: usize, rng: &mut impl Rng) -> Configuration {
        (0..steps).fold(configuration.clone(), |at, _| {
            let active = at.0.iter().positions(Option::is_some).collect_vec();
            let mut step = || {
                let index = *active.get(rng.gen_range(0..active.len().max(1)))?;
                let values = self.parameters[index].domain.alternatives(at.0[index]?, rng);
                self.with(&at, index, *values.get(rng.gen_range(0..values.len().max(1)))?)
            };
            (0..20).find_map(|_| step()).unwrap_or(at)
        })
    }

    /// A random configuration. Where nearly all are forbidden, it is the end of a walk from the default.
    pub fn sample(&self, rng: &mut impl Rng) -> Configuration {
        let mut draws = (0..100).map(|_| self.activate(|index| self.parameters[index].domain.sample(rng)));
        let allowed = draws.find(|drawn| self.allows(&drawn.0));
        allowed.unwrap_or_else(|| self.walk(&self.default_configuration(), self.parameters.len(), rng))
    }

    /// All configurations, if there are at most about `limit`.
    pub fn enumerate(&self, limit: usize) -> Option<Vec<Configuration>> {
        let mut partial = vec![vec![None; self.parameters.len()]];
        for &index in &self.order {
            let Parameter { domain, condition, .. } = &self.parameters[index];
            for mut values in std::mem::take(&mut partial) {
                if condition.as_ref().is_some_and(|condition| !condition.holds(&values)) {
                    partial.push(values);
                    continue;
                }
                for value in domain.values(limit)? {
                    values[index] = Some(value);
                    partial.extend(self.allows(&values).then(|| values.clone()));
                }
                if partial.len() > limit {
                    return None;
                }
            }
        }
        Some(partial.into_iter().map(Configuration).collect())
    }

    /// A configuration as inputs to a model, from 0 to 1. An inactive parameter stands at its default.
    pub fn encode(&self, configuration: &Configuration) -> Vec<f64> {
        let mut inputs = Vec::with_capacity(self.parameters.len());
        for (Parameter { domain, default, .. }, value) in self.parameters.iter().zip(&configuration.0) {
            let value = value.unwrap_or(*default);
            match domain {
                ValueSet::Categorical(names) if names.len() > 2 => {
                    inputs.extend((0..names.len()).map(|index| f64::from(index as f64 == value)));
                }
                ValueSet::Categorical(_) => inputs.push(value),
                _ => inputs.push(domain.position(value)),
            }
        }
        inputs
    }
}

/// An order in which conditions can be judged, or else a parameter whose condition never can be.
fn parents_first(parameters: &[Parameter]) -> Result<Vec<usize>, usize> {
    let parents =
        parameters.iter().map(|parameter| parameter.condition.iter().flat_map(Condition::parameters));
    let mut waiting = vec![0; parameters.len()];
    let mut children = vec![Vec::new(); parameters.len()];
    for (child, parents) in parents.enumerate() {
        for parent in parents {
            children.get_mut(parent).ok_or(child)?.push(child);
            waiting[child] += 1;
        }
    }
    let mut order = waiting.iter().positions(|&count| count == 0).collect_vec();
    for done in 0..parameters.len() {
        let &parent =
            order.get(done).ok_or_else(|| waiting.iter().position(|&count| count > 0).unwrap_or(0))?;
        for &child in &children[parent] {
            waiting[child] -= 1;
            order.extend((waiting[child] == 0).then_some(child));
        }
    }
    Ok(order)
}
