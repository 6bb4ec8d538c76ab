//! The order of items by value / size^ρ, and the exponents at which it changes.
//!
//! In logarithms each item's priority is a line in ρ. The lines are kept in fixed point, and ρ in ticks of 2^-32,
//! so that orders and crossings agree exactly. A tick is judged at its middle: a tie goes to the smaller item.

use std::cmp::Reverse;

use crate::Error;
use crate::guarantees::{Interval, StepFunction};

const TICKS_PER_UNIT: f64 = (1u64 << 32) as f64;
const LARGEST_EXPONENT: f64 = 100.0;

/// An exponent, in ticks.
pub type Tick = i64;

pub fn tick(exponent: f64) -> Tick {
    (exponent.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT) * TICKS_PER_UNIT).floor() as Tick
}

pub fn exponent(tick: Tick) -> f64 {
    tick as f64 / TICKS_PER_UNIT
}

pub fn checked(exponents: Interval) -> Result<Interval, Error> {
    let valid = exponents.low().abs().max(exponents.high().abs()) <= LARGEST_EXPONENT;
    Error::unless(valid, || {
        format!("exponents must lie between -{LARGEST_EXPONENT} and {LARGEST_EXPONENT}")
    })?;
    Ok(exponents)
}

/// Sorts in the order in which items are taken. The last field is the item.
pub type Rank = (Reverse<i128>, i64, usize);

/// The priority of each item, value / size^ρ, for algorithms that go through items in that order.
pub struct Priorities(Vec<LogPriority>);

#[derive(Clone, Copy)]
struct LogPriority {
    height: i128,
    slope: i64,
}

impl Priorities {
    /// From each item's value and size.
    pub fn new(items: impl Iterator<Item = (f64, f64)>) -> Self {
        let logarithm = |x: f64| (x.ln() * (1u64 << 52) as f64) as i64;
        let line = |(value, size): (f64, f64)| LogPriority {
            height: if value > 0.0 { i128::from(logarithm(value)) << 33 } else { -1 << 120 },
            // An item without size always fits, wherever it comes.
            slope: if size > 0.0 { logarithm(size) } else { 0 },
        };
        Self(items.map(line).collect())
    }

    pub(super) fn rank(&self, item: usize, tick: Tick) -> Rank {
        let LogPriority { height, slope } = self.0[item];
        (Reverse(height - i128::from(2 * tick + 1) * i128::from(slope)), slope, item)
    }

    /// The items at the exponent `rho`, from the highest priority down. A tie goes to the smaller.
    pub fn order_at(&self, rho: f64) -> Vec<usize> {
        self.order(tick(rho))
    }

    /// The `cost` of the order at every exponent. It is called again whenever two items change places.
    pub fn sweep(&self, exponents: Interval, cost: impl Fn(&[usize]) -> f64) -> StepFunction {
        StepFunction::follow(exponents, |rho| {
            let order = self.order_at(rho);
            let next = order.windows(2).filter_map(|pair| self.overtakes(pair[1], pair[0])).min();
            // Orders are those of the nearest exponent within the limit, so past it they no longer change.
            let next = next.map(exponent).filter(|&next| next <= LARGEST_EXPONENT);
            (cost(&order), next.unwrap_or(f64::INFINITY))
        })
    }

    pub(super) fn order(&self, tick: Tick) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.0.len()).collect();
        order.sort_by_cached_key(|&item| self.rank(item, tick));
        order
    }

    /// The first tick at which `item` comes before `other`, if it gains on it.
    pub(super) fn overtakes(&self, item: usize, other: usize) -> Option<Tick> {
        let item = self.0[item];
        let other = self.0[other];
        (item.slope < other.slope).then(|| {
            let gain = i128::from(other.slope) - i128::from(item.slope);
            let half_ticks = -(item.height - other.height).div_euclid(gain);
            (half_ticks >> 1).clamp(Tick::MIN.into(), Tick::MAX.into()) as Tick
        })
    }
}
