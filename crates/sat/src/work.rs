//! Bounding a step by counted work, and sampling within such a bound.

use std::time::Instant;

/// A wall-clock guard.
#[derive(Clone, Copy, Default)]
pub(crate) struct Deadline(pub Option<Instant>);

impl Deadline {
    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// An allowance of elementary operations. Counting them, and not time, makes values the same on any machine.
pub(crate) struct Work {
    left: usize,
    deadline: Deadline,
}

impl Work {
    pub fn new(allowance: usize, deadline: Deadline) -> Self {
        Self { left: allowance, deadline }
    }

    #[inline]
    pub fn spend(&mut self, operations: usize) {
        const BETWEEN_CLOCK_READINGS: usize = 1 << 18;
        let before = self.left;
        self.left = before.saturating_sub(operations);
        if before / BETWEEN_CLOCK_READINGS != self.left / BETWEEN_CLOCK_READINGS && self.deadline.has_passed()
        {
            self.left = 0;
        }
    }

    #[inline]
    pub fn remains(&self) -> bool {
        self.left > 0
    }

    /// Visits numbers below `count`: all of them if the allowance suffices, and otherwise an even sample of
    /// at least `minimum`. Each visit returns its work.
    pub fn sample(mut self, count: usize, minimum: usize, mut visit: impl FnMut(usize) -> usize) {
        for (visited, number) in spread(count).enumerate() {
            if visited >= minimum && !self.remains() {
                break;
            }
            self.spend(1 + visit(number));
        }
    }
}

/// Each number below `count` once, in an order of which every beginning is spread evenly.
pub(crate) fn spread(count: usize) -> impl Iterator<Item = usize> {
    const GOLDEN_SECTION: f64 = 0.618_033_988_749_895;
    let coprime = |&stride: &usize| {
        let (mut a, mut b) = (count, stride);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a <= 1
    };
    let stride = ((count as f64 * GOLDEN_SECTION) as usize..).find(coprime).expect("count + 1 is coprime");
    std::iter::successors(Some(count / 2), move |number| (number + stride).checked_rem(count)).take(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spread_is_a_permutation() {
        for count in 0..300 {
            let mut numbers: Vec<_> = spread(count).collect();
            numbers.sort_unstable();
            assert_eq!(numbers, Vec::from_iter(0..count));
        }
    }

    #[test]
    fn a_sample_stops_at_the_allowance_and_covers_the_range() {
        let mut tenths = [0; 10];
        Work::new(1000, Deadline::default()).sample(1_000_000, 3, |number| {
            tenths[number / 100_000] += 1;
            9
        });
        assert_eq!(tenths.iter().sum::<i32>(), 100);
        assert!(tenths.iter().all(|count| (8..=12).contains(count)), "{tenths:?}");
    }
}
