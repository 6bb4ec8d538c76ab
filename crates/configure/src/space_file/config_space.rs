//! The JSON and YAML that the Python package ConfigSpace writes, in its versions 0.4 to 1.2.
//!
//! Priors (normal and beta distributions, and weights) are not used: such a parameter is searched over its range.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;
use solvefolio_learn::search::{Condition, Operand, Parameter, Relation, ValueSet};

use super::expression::{Vocabulary, value};
use super::{Draft, SpaceFile};
use crate::error::TextFault;

/// Relations between parameters with listed values are spelled out pair by pair, up to so many pairs in a file.
const MOST_PAIRS: usize = 1_000_000;

#[derive(Deserialize)]
struct ConfigSpace {
    hyperparameters: Vec<Hyperparameter>,
    #[serde(default)]
    conditions: Vec<SpaceStatement>,
    #[serde(default)]
    forbiddens: Vec<SpaceStatement>,
}

#[derive(Deserialize)]
struct Hyperparameter {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    lower: Option<f64>,
    upper: Option<f64>,
    #[serde(default)]
    log: bool,
    #[serde(default, alias = "sequence")]
    choices: Vec<Value>,
    /// A constant has only a `value`.
    #[serde(default, alias = "default", alias = "value")]
    default_value: Value,
}

/// A condition or a forbidden clause. Its type says which of the other fields it has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SpaceStatement {
    #[serde(rename = "type")]
    kind: String,
    /// The kind of a `RELATION`, before version 1.
    lambda: String,
    child: String,
    parent: Option<String>,
    #[serde(alias = "left")]
    name: String,
    right: Option<String>,
    value: Value,
    values: Vec<Value>,
    #[serde(alias = "clauses")]
    conditions: Vec<SpaceStatement>,
}

pub fn parse_json(text: &str) -> Result<SpaceFile, TextFault> {
    let file: ConfigSpace = serde_json::from_str(text)
        .map_err(|error| TextFault::new(error.line(), format!("not the JSON of ConfigSpace: {error}")))?;
    file.into_space()
}

pub fn parse_yaml(text: &str) -> Result<SpaceFile, TextFault> {
    // PyYAML leaves the words y and n unquoted, and means no booleans by them.
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let file: ConfigSpace = serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let line = error.location().map(|location| location.line() as usize);
        TextFault::new(line, format!("not the YAML of ConfigSpace, the only YAML that is read: {error}"))
    })?;
    file.into_space()
}

impl ConfigSpace {
    fn into_space(self) -> Result<SpaceFile, TextFault> {
        let mut draft = Draft::default();
        for parameter in &self.hyperparameters {
            let name = &parameter.name;
            let values = parameter
                .values()
                .map_err(|cause| TextFault::new(None, format!("parameter '{name}': {cause}")))?;
            draft.declare(None, name, values, &spelling(&parameter.default_value))?;
        }
        let mut translator = Translator { vocabulary: Vocabulary::new(&draft.parameters), pairs: 0 };
        let mut conditions = Vec::new();
        for statement in &self.conditions {
            let fault =
                |cause| TextFault::new(None, format!("the condition on '{}': {cause}", statement.child));
            let child = translator.vocabulary.find(&statement.child).map_err(fault)?;
            conditions.push((child, translator.condition(statement).map_err(fault)?));
        }
        let mut forbidden = Vec::new();
        for (number, statement) in (1..).zip(&self.forbiddens) {
            let fault = |cause| TextFault::new(None, format!("forbidden clause {number}: {cause}"));
            forbidden.push(translator.condition(statement).map_err(fault)?);
        }
        draft.finish_with(conditions, forbidden)
    }
}

impl Hyperparameter {
    fn values(&self) -> Result<ValueSet, String> {
        let names = self.choices.iter().map(spelling).collect();
        let integer = match self.kind.as_str() {
            "categorical" => return Ok(ValueSet::Categorical(names)),
            "ordinal" => return Ok(ValueSet::Ordinal(names)),
            "constant" | "unparametrized" => {
                return Ok(ValueSet::Ordinal(vec![spelling(&self.default_value)]));
            }
            "uniform_int" | "normal_int" | "beta_int" => true,
            "uniform_float" | "normal_float" | "beta_float" => false,
            other => return Err(format!("unknown type '{other}'")),
        };
        let (low, high) = self.lower.zip(self.upper).ok_or("a number needs `lower` and `upper`")?;
        Ok(ValueSet::Numeric { low, high, integer, log: self.log })
    }
}

struct Translator<'a> {
    vocabulary: Vocabulary<'a>,
    /// How many pairs of values have been spelled out.
    pairs: usize,
}

impl Translator<'_> {
    fn condition(&mut self, statement: &SpaceStatement) -> Result<Condition, String> {
        let kind = if statement.kind == "RELATION" { &statement.lambda } else { &statement.kind };
        if kind == "AND" || kind == "OR" {
            let parts = statement.conditions.iter().map(|part| self.condition(part)).try_collect()?;
            return Ok(if kind == "AND" { Condition::All(parts) } else { Condition::Any(parts) });
        }
        let index = self.vocabulary.find(statement.parent.as_ref().unwrap_or(&statement.name))?;
        let parameter = &self.vocabulary.parameters[index];
        if kind == "IN" {
            let values = statement.values.iter().map(|one| value(parameter, &spelling(one)));
            return values.process_results(|values| Condition::one_of(index, values));
        }
        let relation = match kind.trim_start_matches("CLAUSE_").trim_start_matches("RELATION_") {
            "EQ" | "EQUALS" => Relation::Equal,
            "NEQ" => Relation::Unequal,
            "LT" | "LESS" => Relation::Below,
            "LE" => Relation::AtMost,
            "GT" | "GREATER" => Relation::Above,
            "GE" => Relation::AtLeast,
            _ => return Err(format!("unknown type '{kind}'")),
        };
        if let Some(right) = &statement.right {
            return self.relate(index, relation, self.vocabulary.find(right)?);
        }
        let operand = Operand::Value(value(parameter, &spelling(&statement.value))?);
        Ok(Condition::Compare(index, relation, operand))
    }

    /// ConfigSpace compares two parameters by their values, where a space holds a listed value as its position.
    fn relate(&mut self, left: usize, relation: Relation, right: usize) -> Result<Condition, String> {
        let parameters = self.vocabulary.parameters;
        let Some(names) = parameters[right].domain.names() else {
            return match parameters[left].domain.names() {
                Some(_) => self.relate(right, mirrored(relation), left),
                None => Ok(Condition::Compare(left, relation, Operand::Parameter(right))),
            };
        };
        self.pairs += names.len() * parameters[left].domain.names().map_or(1, <[_]>::len);
        if self.pairs > MOST_PAIRS {
            return Err(format!("relations may compare at most {MOST_PAIRS} pairs of listed values"));
        }
        let cases = names.iter().enumerate().map(|(position, name)| {
            let holds = compare_with(left, &parameters[left], relation, name);
            Condition::All(vec![Condition::one_of(right, [position as f64]), holds])
        });
        Ok(Condition::Any(cases.collect()))
    }
}

/// The statement that the parameter of this `index` stands in `relation` to the value that `text` spells.
fn compare_with(index: usize, parameter: &Parameter, relation: Relation, text: &str) -> Condition {
    let number = text.parse::<f64>().ok();
    let Some(names) = parameter.domain.names() else {
        let comparison = number.map(|number| Condition::Compare(index, relation, Operand::Value(number)));
        return Condition::Any(comparison.into_iter().collect());
    };
    let positions = names.iter().positions(|name| match name.parse::<f64>().ok().zip(number) {
        Some((own, other)) => relation.accepts(own.total_cmp(&other)),
        None => relation.accepts(name.as_str().cmp(text)),
    });
    Condition::one_of(index, positions.map(|position| position as f64))
}

/// The relation with its sides swapped.
fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Below => Relation::Above,
        Relation::AtMost => Relation::AtLeast,
        Relation::Above => Relation::Below,
        Relation::AtLeast => Relation::AtMost,
        Relation::Equal | Relation::Unequal => relation,
    }
}

fn spelling(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
