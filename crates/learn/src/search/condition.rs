//! Statements about a configuration, which make parameters active or forbid combinations.

use std::cmp::Ordering;

/// A statement about parameters, which are given by their index in the space.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// A parameter stands in a relation to something. False if either is inactive.
    Compare(usize, Relation, Operand),
    /// Each of these holds.
    All(Vec<Condition>),
    /// At least one of these holds.
    Any(Vec<Condition>),
}

/// How two values compare.
#[derive(Clone, Copy, Debug, PartialEq)]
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

impl Relation {
    /// Whether it holds between two values that stand in this `order`.
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Below => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Above => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

/// What a parameter is compared with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// A value, as the parameter's [`ValueSet`](super::ValueSet) holds it.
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
                let order = values[parameter].zip(other).and_then(|(a, b)| a.partial_cmp(&b));
                order.is_some_and(|order| relation.accepts(order))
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
