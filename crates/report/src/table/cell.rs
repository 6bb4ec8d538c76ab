//! What a table holds.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::format::{aligned, expected, percent, printable};

/// What stands behind the text of a cell.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// Nothing: it is a name or a sentence.
    Text,
    /// The exact number; NaN if there is none.
    Number(f64),
    /// Only a place among numbers, as for "unsolved". NaN sorts last.
    Rank(f64),
}

#[derive(Clone, Debug)]
pub struct ShownCell {
    pub text: String,
    pub value: Value,
    pub is_best: bool,
    /// The anchor in the page that it leads to.
    pub link: Option<String>,
}

impl ShownCell {
    fn new(text: &str, value: Value) -> Self {
        Self { text: printable(text), value, is_best: false, link: None }
    }

    pub fn number(text: &str, number: f64) -> Self {
        Self::new(text, Value::Number(if number.is_finite() { number + 0.0 } else { f64::NAN }))
    }

    /// Words that sort among numbers as `rank` does.
    pub fn ranked(text: &str, rank: f64) -> Self {
        Self::new(text, Value::Rank(rank.clamp(f64::MIN, f64::MAX)))
    }

    /// A column of measurements.
    pub fn numbers(values: impl IntoIterator<Item = f64>) -> Vec<Self> {
        let values = values.into_iter().collect_vec();
        aligned(&values).iter().zip(&values).map(|(text, &value)| Self::number(text, value)).collect()
    }

    pub fn share(share: f64) -> Self {
        Self::number(&if share.is_finite() { percent(share) } else { "–".into() }, share)
    }

    /// A number of instances that need not be whole.
    pub fn count(count: f64) -> Self {
        Self::number(&expected(count), count)
    }

    pub fn linked(self, anchor: String) -> Self {
        Self { link: Some(anchor), ..self }
    }
}

impl From<&str> for ShownCell {
    fn from(text: &str) -> Self {
        Self::new(text, Value::Text)
    }
}

impl From<String> for ShownCell {
    fn from(text: String) -> Self {
        Self::new(&text, Value::Text)
    }
}

impl From<usize> for ShownCell {
    fn from(count: usize) -> Self {
        Self::number(&count.to_string(), count as f64)
    }
}

/// As `readCell` of the page's script takes it.
impl Serialize for ShownCell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Text => self.text.serialize(serializer),
            Value::Number(number) => (&self.text, number).serialize(serializer),
            Value::Rank(rank) => (&self.text, (), rank).serialize(serializer),
        }
    }
}

/// A heading, and the cells below it.
#[derive(Clone, Debug, Serialize)]
pub struct ShownColumn {
    pub name: String,
    pub cells: Vec<ShownCell>,
}

impl ShownColumn {
    pub fn is_numeric(&self) -> bool {
        !self.cells.iter().any(|cell| matches!(cell.value, Value::Text))
    }
}

pub fn rows(columns: &[ShownColumn]) -> Vec<Vec<&ShownCell>> {
    let length = columns.first().map_or(0, |column| column.cells.len());
    (0..length).map(|row| columns.iter().map(|column| &column.cells[row]).collect()).collect()
}
