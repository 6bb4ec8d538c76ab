//! The values that one parameter can take.

use itertools::Itertools;
use rand::Rng;
use rand_distr::StandardNormal;

/// Whole numbers up to this size are exact in a float.
const LARGEST_INTEGER: f64 = (1u64 << 53) as f64;

/// A set of values. A value is held as a number, which for named values is the index of the name.
#[derive(Clone, Debug, PartialEq)]
pub enum ValueSet {
    /// Names without an order.
    Categorical(Vec<String>),
    /// Names in an order.
    Ordinal(Vec<String>),
    /// A range of numbers.
    Numeric {
        /// The least.
        low: f64,
        /// The greatest.
        high: f64,
        /// Whether only whole numbers count.
        integer: bool,
        /// Whether ratios matter, and not differences.
        log: bool,
    },
}

impl ValueSet {
    /// The names of the values; none for numbers.
    pub fn names(&self) -> Option<&[String]> {
        match self {
            Self::Categorical(names) | Self::Ordinal(names) => Some(names),
            Self::Numeric { .. } => None,
        }
    }

    /// What is wrong with the domain, if anything.
    pub(super) fn fault(&self) -> Option<String> {
        match *self {
            Self::Categorical(ref names) | Self::Ordinal(ref names) => match names.iter().duplicates().next()
            {
                Some(name) => Some(format!("the value '{name}' is listed twice")),
                None => names.is_empty().then(|| "there is no value".into()),
            },
            Self::Numeric { low, high, .. } if !(low <= high && (high - low).is_finite()) => {
                Some(format!("{low} to {high} is no range: give two numbers, the lower first"))
            }
            Self::Numeric { low, log: true, .. } if low <= 0.0 => {
                Some("a log scale needs a range above 0".into())
            }
            Self::Numeric { low, high, .. } => (!self.contains(low) || !self.contains(high))
                .then(|| "the ends of an integer's range must be whole numbers of at most 2^53".into()),
        }
    }

    /// The lowest value, the highest, and whether only whole numbers lie between.
    fn span(&self) -> (f64, f64, bool) {
        match self {
            Self::Categorical(names) | Self::Ordinal(names) => (0.0, names.len() as f64 - 1.0, true),
            &Self::Numeric { low, high, integer, .. } => (low, high, integer),
        }
    }

    /// Whether `value` is one of the domain's.
    pub fn contains(&self, value: f64) -> bool {
        let (low, high, whole) = self.span();
        (low..=high).contains(&value) && (!whole || value.fract() == 0.0 && value.abs() <= LARGEST_INTEGER)
    }

    /// The value that `text` spells. A number need not lie in the range, and names that are equal as numbers match.
    pub fn parse(&self, text: &str) -> Option<f64> {
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
        let Some(names) = self.names() else { return number };
        let exact = names.iter().position(|name| name == text);
        let index =
            exact.or_else(|| names.iter().position(|name| number.is_some() && name.parse().ok() == number));
        index.map(|index| index as f64)
    }

    /// How `value` is spelled.
    pub fn text(&self, value: f64) -> String {
        self.names().map_or_else(|| value.to_string(), |names| names[value as usize].clone())
    }

    /// All values, if there are at most `limit`.
    pub(super) fn values(&self, limit: usize) -> Option<Vec<f64>> {
        let (low, high, whole) = self.span();
        let few = low == high || whole && high - low < limit as f64;
        few.then(|| (0..=(high - low) as usize).map(|step| low + step as f64).collect())
    }

    /// The ends of the scale on which values are spread evenly. Each whole number gets a full step of it.
    fn scale(&self) -> (f64, f64) {
        let (low, high, whole) = self.span();
        let margin = if whole { 0.5 } else { 0.0 };
        (self.warp(low - margin), self.warp(high + margin))
    }

    fn is_log(&self) -> bool {
        matches!(self, Self::Numeric { log: true, .. })
    }

    fn warp(&self, value: f64) -> f64 {
        if self.is_log() { libm::log(value) } else { value }
    }

    /// Where `value` lies on the scale, from 0 to 1.
    pub(super) fn position(&self, value: f64) -> f64 {
        let (from, to) = self.scale();
        if from < to { (self.warp(value) - from) / (to - from) } else { 0.0 }
    }

    /// The value at a `position` on the scale, with no more digits than matter.
    fn at(&self, position: f64) -> f64 {
        let (from, to) = self.scale();
        let (low, high, whole) = self.span();
        let warped = from + position * (to - from);
        let value = if self.is_log() { libm::exp(warped) } else { warped };
        let unit = if self.is_log() { value.min(high - low) } else { high - low };
        let decimals = if whole { 0.0 } else { (3.0 - libm::log10(unit).floor()).clamp(0.0, 330.0) };
        let rounded: f64 = format!("{value:.*}", decimals as usize).parse().unwrap_or(value);
        // Adding zero turns -0 into 0.
        rounded.clamp(low, high) + 0.0
    }

    pub(super) fn sample(&self, rng: &mut impl Rng) -> f64 {
        self.at(rng.r#gen())
    }

    /// Other values to try in place of `value`: all of a few, or else some near it and one from anywhere.
    pub(super) fn alternatives(&self, value: f64, rng: &mut impl Rng) -> Vec<f64> {
        let limit = if matches!(self, Self::Categorical(_)) { usize::MAX } else { 8 };
        let mut values = self.values(limit).unwrap_or_else(|| {
            let mut near =
                |spread: f64| self.at(self.position(value) + spread * rng.sample::<f64, _>(StandardNormal));
            let mut values = vec![near(0.05), near(0.2), near(0.2), self.sample(rng)];
            if self.values(100).is_some() {
                values.extend([value - 1.0, value + 1.0]);
            }
            values
        });
        values.retain(|&other| other != value && self.contains(other));
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    }
}
