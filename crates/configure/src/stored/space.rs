//! A parameter space as models have held it since version 1.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use solvefolio_learn::search::{Condition, Operand, Parameter, Relation, Space, ValueSet};

use crate::{Flags, SpaceFile};

/// Conditions nest no deeper than this, which is more than any space file gives.
const MOST_DEPTH: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct SpaceFileV1 {
    parameters: Vec<ParameterV1>,
    forbidden: Vec<ConditionV1>,
    flag: Option<String>,
    on: Option<String>,
    off: Option<String>,
    own_flags: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct ParameterV1 {
    name: String,
    values: ValueSetV1,
    default: f64,
    condition: Option<ConditionV1>,
}

#[derive(Serialize, Deserialize)]
enum ValueSetV1 {
    Categorical(Vec<String>),
    Ordinal(Vec<String>),
    Numeric { low: f64, high: f64, integer: bool, log: bool },
}

#[derive(Serialize, Deserialize)]
enum ConditionV1 {
    /// The relation is a position in [`RELATIONS`].
    Compare(usize, usize, OperandV1),
    All(#[serde(deserialize_with = "nested")] Vec<ConditionV1>),
    Any(#[serde(deserialize_with = "nested")] Vec<ConditionV1>),
}

const RELATIONS: [Relation; 6] = [
    Relation::Equal,
    Relation::Unequal,
    Relation::Below,
    Relation::AtMost,
    Relation::Above,
    Relation::AtLeast,
];

#[derive(Serialize, Deserialize)]
enum OperandV1 {
    Value(f64),
    Parameter(usize),
}

/// The encoding sets no limit on nesting, so a file could otherwise overflow the stack.
fn nested<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<ConditionV1>, D::Error> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let parts = if depth < MOST_DEPTH {
        Vec::deserialize(deserializer)
    } else {
        Err(serde::de::Error::custom("nested too deeply"))
    };
    DEPTH.set(depth);
    parts
}

impl SpaceFileV1 {
    pub fn of(file: &SpaceFile) -> Self {
        let Flags { flag, on, off, own: own_flags } = file.flags.clone();
        let parameters = file.space.parameters().iter().map(ParameterV1::of).collect();
        Self { parameters, forbidden: ConditionV1::of_all(file.space.forbidden()), flag, on, off, own_flags }
    }

    /// None if it makes no space.
    pub fn restore(self) -> Option<SpaceFile> {
        let Self { parameters, forbidden, flag, on, off, own_flags: own } = self;
        let parameters = parameters.into_iter().map(ParameterV1::restore).collect::<Option<_>>()?;
        let space = Space::new(parameters, ConditionV1::restore_all(forbidden)?).ok()?;
        Some(SpaceFile { space, flags: Flags { flag, on, off, own } })
    }
}

impl ParameterV1 {
    fn of(parameter: &Parameter) -> Self {
        let values = match parameter.domain.clone() {
            ValueSet::Categorical(names) => ValueSetV1::Categorical(names),
            ValueSet::Ordinal(names) => ValueSetV1::Ordinal(names),
            ValueSet::Numeric { low, high, integer, log } => ValueSetV1::Numeric { low, high, integer, log },
        };
        let condition = parameter.condition.as_ref().map(ConditionV1::of);
        Self { name: parameter.name.clone(), values, default: parameter.default, condition }
    }

    fn restore(self) -> Option<Parameter> {
        let domain = match self.values {
            ValueSetV1::Categorical(names) => ValueSet::Categorical(names),
            ValueSetV1::Ordinal(names) => ValueSet::Ordinal(names),
            ValueSetV1::Numeric { low, high, integer, log } => ValueSet::Numeric { low, high, integer, log },
        };
        let condition = match self.condition {
            Some(condition) => Some(condition.restore()?),
            None => None,
        };
        Some(Parameter { name: self.name, domain, default: self.default, condition })
    }
}

impl ConditionV1 {
    fn of(condition: &Condition) -> Self {
        match *condition {
            Condition::All(ref parts) => Self::All(Self::of_all(parts)),
            Condition::Any(ref parts) => Self::Any(Self::of_all(parts)),
            Condition::Compare(parameter, relation, operand) => {
                let relation = RELATIONS.iter().position(|&known| known == relation);
                let operand = match operand {
                    Operand::Value(value) => OperandV1::Value(value),
                    Operand::Parameter(other) => OperandV1::Parameter(other),
                };
                Self::Compare(parameter, relation.expect("every relation is listed"), operand)
            }
        }
    }

    fn of_all(conditions: &[Condition]) -> Vec<Self> {
        conditions.iter().map(Self::of).collect()
    }

    fn restore(self) -> Option<Condition> {
        Some(match self {
            Self::All(parts) => Condition::All(Self::restore_all(parts)?),
            Self::Any(parts) => Condition::Any(Self::restore_all(parts)?),
            Self::Compare(parameter, relation, operand) => {
                let operand = match operand {
                    OperandV1::Value(value) => Operand::Value(value),
                    OperandV1::Parameter(other) => Operand::Parameter(other),
                };
                Condition::Compare(parameter, *RELATIONS.get(relation)?, operand)
            }
        })
    }

    fn restore_all(conditions: Vec<Self>) -> Option<Vec<Condition>> {
        conditions.into_iter().map(Self::restore).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_space_comes_back_whole() {
        for name in ["space-1.toml", "config-space.json"] {
            let file =
                SpaceFile::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(name)).unwrap();
            assert_eq!(SpaceFileV1::of(&file).restore(), Some(file));
        }
    }
}
