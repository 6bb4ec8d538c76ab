//! Whether a selector beats the baselines.

use serde::Serialize;

use super::resampling::{Estimate, Gains, LEVEL, Resampler};

/// How much lower one mean loss is than another.
#[derive(Clone, Debug, Serialize)]
pub struct Margin {
    /// The name of the other.
    pub over: String,
    /// In the unit of the losses. Where runs are unknown, the value is over the instances on which both losses are
    /// known, and the interval holds whatever the others are.
    pub gain: Estimate,
    /// Of the two-sided paired permutation test that there is no gain.
    pub p_value: f64,
    /// The least and the most that the gain on these instances can be.
    #[serde(skip)]
    bounds: [f64; 2],
}

impl Margin {
    pub(super) fn new(over: &str, gains: &Gains, resampler: &Resampler) -> Self {
        let samples = resampler.bootstrap(gains);
        Self {
            over: over.into(),
            gain: samples.estimate(known_mean(gains)).expect("losses are finite"),
            p_value: resampler.p_value(gains),
            bounds: samples.0.each_ref().map(|end| end[0]),
        }
    }

    /// Whether the interval and the test both show a gain. The one covers training, and the other is exact
    /// on few instances.
    pub fn is_clear(&self) -> bool {
        self.gain.low > 0.0 && self.p_value < LEVEL
    }
}

/// The mean of the gains that are known; NaN if there is none.
fn known_mean(gains: &Gains) -> f64 {
    let known = || gains.iter().flatten().filter(|[least, most]| least == most);
    known().map(|[gain, _]| gain).sum::<f64>() / known().count() as f64
}

/// Whether selection pays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// The selector clearly beats every baseline.
    Pays,
    /// Its difference from some baseline may be chance.
    Unclear,
    /// Whether it is ahead of some baseline depends on runs that were not made.
    Unknown,
    /// It is clearly no better than some baseline.
    #[strum(to_string = "does not pay")]
    DoesNotPay,
    /// Some baseline is as good as the virtual best.
    #[strum(to_string = "no gap")]
    NoGap,
}

impl Verdict {
    /// The verdict from a selector's `margins` over the baselines, with the index of the margin that decides it.
    /// `p_value` is that of all margins together, and `perfect` a baseline that is as good as the virtual best.
    pub(super) fn of(margins: &[Margin], p_value: f64, perfect: Option<usize>) -> (Self, usize) {
        let lowest = |figure: fn(&Margin) -> f64| {
            let order = |&a: &usize, &b: &usize| figure(&margins[a]).total_cmp(&figure(&margins[b]));
            (0..margins.len()).min_by(order).unwrap_or(0)
        };
        let narrowest = lowest(|margin| margin.bounds[0]);
        let hopeless = lowest(|margin| margin.gain.high);
        let [least, most] = margins[narrowest].bounds;
        match perfect {
            _ if margins.iter().all(Margin::is_clear) && p_value < LEVEL => (Self::Pays, narrowest),
            Some(perfect) => (Self::NoGap, perfect),
            None if margins[hopeless].gain.high <= 0.0 => (Self::DoesNotPay, hopeless),
            None if least <= 0.0 && most > 0.0 => (Self::Unknown, narrowest),
            None => (Self::Unclear, narrowest),
        }
    }

    /// In a sentence, about this `selector` and the `rival` that decided.
    pub(super) fn sentence(self, selector: &str, rival: &str) -> String {
        match self {
            Self::Pays => format!("Selection pays here: '{selector}' beats every baseline."),
            Self::Unclear => format!(
                "It is not clear that selection pays here: the difference between '{selector}' and the {rival} may be chance."
            ),
            Self::Unknown => format!(
                "These runs cannot tell whether '{selector}' beats the {rival}: that depends on runs that are unknown or capped."
            ),
            Self::DoesNotPay => {
                format!("Selection does not pay here: '{selector}' is no better than the {rival}.")
            }
            Self::NoGap => {
                format!("Selection cannot pay here: no algorithm beats the {rival} on any instance.")
            }
        }
    }
}
