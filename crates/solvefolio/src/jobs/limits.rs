//! Limits on time and memory.

#[cfg(feature = "live")]
mod runs;

use std::str::FromStr;

use serde::Deserialize;

use super::JobError;
#[cfg(feature = "live")]
pub use runs::*;

/// A positive length of time: a number of seconds, or text such as `90s`, `5m`, `10h` or `2d`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
#[serde(try_from = "Amount")]
pub struct Seconds(f64);

impl Seconds {
    /// The limit of a run that is learned from, if the user names none.
    pub const DEFAULT_CUTOFF: Self = Self(60.0);

    /// The number of seconds.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Seconds {
    type Error = JobError;

    fn try_from(seconds: f64) -> Result<Self, JobError> {
        if seconds > 0.0 && seconds <= 1e9 {
            return Ok(Self(seconds));
        }
        Err(JobError::Options("give a positive number of seconds, or a time such as 5m, 10h or 2d".into()))
    }
}

impl FromStr for Seconds {
    type Err = JobError;

    fn from_str(text: &str) -> Result<Self, JobError> {
        let (number, unit) = number_and_unit(text);
        let seconds = match unit.as_str() {
            "" | "s" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            "d" => 86_400.0,
            _ => f64::NAN,
        };
        Self::try_from(number * seconds)
    }
}

/// An amount of memory: a number of MiB, or text such as `500M` or `8G`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Amount")]
pub struct Memory(u64);

impl Memory {
    /// The number of bytes.
    pub fn bytes(self) -> u64 {
        self.0
    }
}

impl FromStr for Memory {
    type Err = JobError;

    fn from_str(text: &str) -> Result<Self, JobError> {
        let (number, unit) = number_and_unit(text);
        let unit: u64 = match unit.as_str() {
            "k" | "kb" | "kib" => 1 << 10,
            "" | "m" | "mb" | "mib" => 1 << 20,
            "g" | "gb" | "gib" => 1 << 30,
            "t" | "tb" | "tib" => 1 << 40,
            _ => 0,
        };
        let bytes = (number * unit as f64) as u64;
        if bytes < 1 << 20 {
            return Err(JobError::Options("give a size of at least 1M, such as 500M or 8G".into()));
        }
        Ok(Self(bytes))
    }
}

/// The number in `text`, or NaN, and the letters after it in lower case.
fn number_and_unit(text: &str) -> (f64, String) {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    (number.trim().parse().unwrap_or(f64::NAN), text[number.len()..].to_lowercase())
}

/// A limit as a caller in another language gives it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or text with a unit")]
enum Amount {
    Number(f64),
    Text(String),
}

impl Amount {
    fn parse<T: FromStr>(self) -> Result<T, T::Err> {
        match self {
            Self::Number(number) => number.to_string().parse(),
            Self::Text(text) => text.parse(),
        }
    }
}

impl TryFrom<Amount> for Seconds {
    type Error = JobError;

    fn try_from(amount: Amount) -> Result<Self, JobError> {
        amount.parse()
    }
}

impl TryFrom<Amount> for Memory {
    type Error = JobError;

    fn try_from(amount: Amount) -> Result<Self, JobError> {
        amount.parse()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn limits_come_as_numbers_or_with_units() {
        for (given, seconds) in [(json!(1.5), 1.5), (json!("90s"), 90.0), (json!("10 H"), 36_000.0)] {
            assert_eq!(from_value::<Seconds>(given).unwrap().get(), seconds);
        }
        for (given, bytes) in [(json!(500), 500 << 20), (json!("1.5G"), 3 << 29)] {
            assert_eq!(from_value::<Memory>(given).unwrap().bytes(), bytes);
        }
        for wrong in ["0", "-1", "nan", "inf", "", "5 years"] {
            assert!(wrong.parse::<Seconds>().is_err() && wrong.parse::<Memory>().is_err(), "{wrong}");
        }
    }
}
