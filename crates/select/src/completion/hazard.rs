//! A runtime as a hazard: the rate at which a run that is still going succeeds, constant within each span of time.
//!
//! Time is counted in spans. Each ends √10 times later than the one before it, and the last ends at the cutoff.

use std::array::from_fn;

use solvefolio_scenario::Observed;

pub const SPANS: usize = 8;
/// Where the first span ends, in cutoffs. Within it, time is counted evenly.
const FIRST_END: f32 = 0.000_316_227_76;

pub type PerSpan = [f32; SPANS];

/// How many spans have passed after this share of the cutoff.
pub fn spans_at(share: f64) -> f32 {
    match share as f32 {
        share if share <= FIRST_END => share / FIRST_END,
        share => (SPANS as f32 + 2.0 * libm::log10f(share)).min(SPANS as f32),
    }
}

fn share_at(spans: f32) -> f64 {
    f64::from(if spans <= 1.0 { spans * FIRST_END } else { libm::exp10f((spans - SPANS as f32) / 2.0) })
}

/// How much of each span lies between two times.
pub fn exposure(from: f32, to: f32) -> PerSpan {
    from_fn(|span| (to.min(span as f32 + 1.0) - from.max(span as f32)).max(0.0))
}

pub fn product(a: &PerSpan, b: &PerSpan) -> PerSpan {
    from_fn(|span| a[span] * b[span])
}

/// The chance that a run which is still going at the time `from` is so at `to` as well.
pub fn survival(hazard: &PerSpan, from: f32, to: f32) -> f32 {
    libm::expf(-product(hazard, &exposure(from, to)).iter().sum::<f32>())
}

/// When a run that is still going at the time `from` succeeds, if within the cutoff. With `resistance` drawn from
/// the standard exponential distribution, this is a draw of its runtime.
pub fn success(hazard: &PerSpan, from: f32, mut resistance: f32) -> Option<f32> {
    for (span, rate) in hazard.iter().enumerate().skip(from as usize) {
        let start = from.max(span as f32);
        let mass = rate * (span as f32 + 1.0 - start);
        if resistance < mass {
            return Some(start + resistance / rate);
        }
        resistance -= mass;
    }
    None
}

/// `known` if it says how the run ends, and otherwise the end that this `resistance` gives it.
pub fn finish(hazard: &PerSpan, known: Observed, cutoff: f64, resistance: f32) -> Observed {
    if !known.is_open(Some(cutoff)) {
        return known;
    }
    match success(hazard, spans_at(known.value() / cutoff), resistance) {
        Some(spans) => Observed::Solved((share_at(spans) * cutoff).clamp(known.value(), cutoff)),
        None => Observed::Censored(cutoff),
    }
}

/// Successes in each span, beside the exposure that they came from. Once the exposure is multiplied by a hazard, it
/// is the number of successes to expect.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub successes: PerSpan,
    pub exposure: PerSpan,
}

impl Tally {
    /// A run that fails is exposed up to the cutoff, since no time would have helped it.
    pub fn of(observed: Observed, cutoff: f64) -> Self {
        /// A success at the very start of a span must not look infinitely likely.
        const LEAST_EXPOSURE: f32 = 0.3;
        let end = if let Observed::Failed(_) = observed { 1.0 } else { observed.value() / cutoff };
        let end = spans_at(end);
        let mut tally = Self { successes: [0.0; SPANS], exposure: exposure(0.0, end) };
        if observed.solution().is_some() {
            let span = (end as usize).min(SPANS - 1);
            tally.successes[span] = 1.0;
            tally.exposure[span] = tally.exposure[span].max(LEAST_EXPOSURE);
        }
        tally
    }

    #[inline]
    pub fn add(&mut self, weight: f32, other: &Self) {
        for span in 0..SPANS {
            self.successes[span] += weight * other.successes[span];
            self.exposure[span] += weight * other.exposure[span];
        }
    }

    #[inline]
    pub fn under(&self, hazard: &PerSpan) -> Self {
        Self { successes: self.successes, exposure: product(&self.exposure, hazard) }
    }

    /// Successes over exposure in each span, where a span that is n away counts `reach`ⁿ and both start at `prior`.
    #[inline]
    pub fn ratio(&self, reach: f32, prior: f32) -> PerSpan {
        self.ratio_from(reach, prior, prior)
    }

    /// The same, where each of the two starts at a number of its own.
    #[inline]
    pub fn ratio_from(&self, reach: f32, first_successes: f32, first_exposure: f32) -> PerSpan {
        let successes = spread(&self.successes, reach);
        let exposure = spread(&self.exposure, reach);
        from_fn(|span| (successes[span] + first_successes) / (exposure[span] + first_exposure))
    }
}

#[inline]
fn spread(values: &PerSpan, reach: f32) -> PerSpan {
    let mut earlier = *values;
    let mut later = *values;
    for span in 1..SPANS {
        earlier[span] += reach * earlier[span - 1];
        later[SPANS - 1 - span] += reach * later[SPANS - span];
    }
    from_fn(|span| earlier[span] + later[span] - values[span])
}
