//! Mapping values to places along an axis, and choosing its ticks.

use itertools::Itertools;
use serde::Serialize;

/// The range of an axis.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
}

impl Scale {
    /// Covers the finite ones of `values`.
    pub fn linear(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.minmax().into_option().unwrap_or((0.0, 1.0));
        let high = if high - low > 1e-12 * high.abs() { high } else { low + low.abs().max(1.0) };
        Self { low, high, logarithmic: false }
    }

    /// Covers `values` up to `high`, over one to six powers of ten. Smaller values stand at its low end.
    pub fn logarithmic(values: impl IntoIterator<Item = f64>, high: f64) -> Self {
        let least = values.into_iter().filter(|&value| value > 0.0).fold(high / 10.0, f64::min);
        let low = 10f64.powf(least.log10().floor().max(high.log10().floor() - 5.0));
        Self { low, high, logarithmic: true }
    }

    pub fn high(self) -> f64 {
        self.high
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        if self.logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }

    /// Round values within the range, with their labels. A linear scale has about `most` or fewer.
    pub fn ticks(self, most: f64) -> Vec<(f64, String)> {
        if self.logarithmic {
            let powers =
                (self.low.log10().round() as i32..=self.high.log10().floor() as i32).map(|e| 10f64.powi(e));
            return powers.map(|value| (value, label(value, value * 1.01))).collect();
        }
        let least = (self.high - self.low) / most;
        let unit = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().map(|times| times * unit).find(|&step| step >= least);
        let step = step.unwrap_or(10.0 * unit);
        let multiples = (self.low / step - 1e-9).ceil() as i64..=(self.high / step + 1e-9).floor() as i64;
        multiples.map(|times| times as f64 * step).map(|value| (value, label(value, step * 1.01))).collect()
    }
}

/// `value` with the decimals that ticks at a distance of `step` need.
fn label(value: f64, step: f64) -> String {
    match step.log10().floor() as i32 {
        exponent @ -5..=5 => format!("{:.*}", (-exponent).max(0) as usize, value + 0.0),
        _ if value == 0.0 => "0".into(),
        _ => format!("{:e}", value as f32),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_within_the_range() {
        let labels = |scale: Scale| scale.ticks(7.0).into_iter().map(|(_, label)| label).join(" ");
        assert_eq!(labels(Scale::linear([0.0, 1614.0])), "0 500 1000 1500");
        assert_eq!(labels(Scale::linear([-0.31, 0.3])), "-0.3 -0.2 -0.1 0.0 0.1 0.2 0.3");
        assert_eq!(labels(Scale::linear([0.0, 0.0])), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(Scale::logarithmic([0.0, 0.03], 1200.0)), "0.01 0.1 1 10 100 1000");
        assert_eq!(labels(Scale::linear([0.0, 1e8])), "0 2e7 4e7 6e7 8e7 1e8");
    }
}
