//! Statements about a configuration, which make parameters active or forbid combinations.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize};

/// Stored conditions nest no deeper than this, which is more than any space file gives.
const MOST_DEPTH: usize = 200;

/// A statement about parameters, which are given by their index in the space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Condition {
    /// A parameter stands in a relation to something. False if either is inactive.
    Compare(usize, Relation, Operand),
    /// Each of these holds.
    All(#[serde(deserialize_with = "nested")] Vec<Condition>),
    /// At least one of these holds.
    Any(#[serde(deserialize_with = "nested")] Vec<Condition>),
}

/// The stored encoding sets no limit on nesting, so a file could otherwise overflow the stack.
fn nested<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Condition>, D::Error> {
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

/// How two values compare.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Relation {
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>`
    Above,
    /// `>=`
    AtLeast,
}

/// What a parameter is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operand {
    /// A value, as the parameter's [`Domain`](super::Domain) holds it.
    Value(f64),
    /// Another parameter.
    Parameter(usize),
}

impl Condition {
    /// The statement that `parameter` has one of these `values`.
    pub fn one_of(parameter: usize, values: impl IntoIterator<Item = f64>) -> Self {
        let equals = |value| Self::Compare(parameter, Relation::Equal, Operand::Value(value));
        Self::Any(values.into_iter().map(equals).collect())
    }

    pub(super) fn holds(&self, values: &[Option<f64>]) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.holds(values)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(values)),
            &Self::Compare(parameter, relation, operand) => {
                let other = match operand {
                    Operand::Value(value) => Some(value),
                    Operand::Parameter(other) => values[other],
                };
                values[parameter].zip(other).is_some_and(|(a, b)| match relation {
                    Relation::Equal => a == b,
                    Relation::Unequal => a != b,
                    Relation::Below => a < b,
                    Relation::AtMost => a <= b,
                    Relation::Above => a > b,
                    Relation::AtLeast => a >= b,
                })
            }
        }
    }

    /// The parameters that it speaks of.
    pub(super) fn parameters(&self) -> Vec<usize> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::parameters).collect(),
            &Self::Compare(parameter, _, Operand::Value(_)) => vec![parameter],
            &Self::Compare(parameter, _, Operand::Parameter(other)) => vec![parameter, other],
        }
    }
}
