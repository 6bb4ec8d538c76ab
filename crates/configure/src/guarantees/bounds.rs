//! How far a mean over sampled instances can lie from the true mean, for all algorithms of a class at once.

use super::{positive, risk};
use crate::Error;

/// How many ways a class of algorithms has to fit a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Complexity {
    /// A portfolio of this many algorithms.
    Finite(usize),
    /// One parameter, with at most this many breakpoints on any instance that can be drawn.
    Breakpoints(u64),
}

impl Complexity {
    /// An upper bound on the pseudo-dimension: to shatter d instances takes 2^d different cost vectors.
    pub fn pseudo_dimension(self) -> u32 {
        (1..).take_while(|&d| 2f64.powi(d) <= self.cost_vectors(d.into())).count() as u32
    }

    /// The most cost vectors that the class can have on so many instances.
    fn cost_vectors(self, instances: f64) -> f64 {
        match self {
            Self::Finite(algorithms) => algorithms.max(1) as f64,
            Self::Breakpoints(each) => instances * each as f64 + 1.0,
        }
    }
}

/// Bounds that hold with a given confidence, for instances drawn independently from one distribution.
///
/// Below, m is the number of instances, H the range of costs, and δ is 1 − confidence.
#[derive(Clone, Copy, Debug)]
pub struct SampleBound {
    complexity: Complexity,
    range: f64,
    risk: f64,
}

impl SampleBound {
    /// Bounds for a class whose costs all lie in one interval of width `range`.
    pub fn new(complexity: Complexity, range: f64, confidence: f64) -> Result<Self, Error> {
        Ok(Self { complexity, range: positive("the range of costs", range)?, risk: risk(confidence)? })
    }

    /// No algorithm's mean on a sample of this size is further than this from its true mean.
    ///
    /// For k algorithms it is H √(ln(2k/δ) / 2m), by Hoeffding's inequality and a union bound. For B breakpoints it
    /// is H √(2 ln(mB + 1) / m) + H √(ln(2/δ) / 2m), by Massart's lemma and McDiarmid's inequality.
    pub fn deviation(&self, instances: u64) -> f64 {
        let m = instances as f64;
        let vectors = self.complexity.cost_vectors(m);
        let share = match self.complexity {
            Complexity::Finite(_) => hoeffding(m, self.risk / (2.0 * vectors)),
            Complexity::Breakpoints(_) => (2.0 * vectors.ln() / m).sqrt() + hoeffding(m, self.risk / 2.0),
        };
        self.range * share.min(1.0)
    }

    /// The algorithm that is best on a sample of this size is truly no more than this worse than the best.
    ///
    /// It is the [`deviation`](Self::deviation), of which one side is needed, at a risk of δ/2, plus H √(ln(2/δ) / 2m)
    /// for the truly best algorithm, which does not depend on the sample.
    pub fn error(&self, instances: u64) -> f64 {
        (self.deviation(instances) + self.range * hoeffding(instances as f64, self.risk / 2.0))
            .min(self.range)
    }

    /// The fewest instances that bring the [`error`](Self::error) down to `target`.
    pub fn instances_needed(&self, target: f64) -> Result<u64, Error> {
        let target = positive("the error", target)?;
        let mut too_few = 0;
        let mut enough = 1 << 60;
        Error::unless(self.error(enough) <= target, || {
            format!("no sample brings the error down to {target}")
        })?;
        while enough - too_few > 1 {
            let middle = u64::midpoint(too_few, enough);
            *(if self.error(middle) <= target { &mut enough } else { &mut too_few }) = middle;
        }
        Ok(enough)
    }
}

/// How far above its expectation a mean of m values in [0, 1] lies, at most, but for a chance of `risk`.
fn hoeffding(m: f64, risk: f64) -> f64 {
    (-risk.ln() / (2.0 * m)).sqrt()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::super::StepFunction;
    use super::super::step::tests::steps;
    use super::*;

    #[test]
    fn worked_examples() {
        let portfolio = SampleBound::new(Complexity::Finite(10), 100.0, 0.95).unwrap();
        assert!((portfolio.deviation(1000) - 5.4733).abs() < 1e-4);
        assert!((portfolio.error(1000) - 9.7680).abs() < 1e-4);
        let greedy = SampleBound::new(Complexity::Breakpoints(4950), 1.0, 0.95).unwrap();
        assert!((greedy.deviation(10_000) - 0.07311).abs() < 1e-5);
        assert_eq!(greedy.error(3), 1.0);
        assert_eq!(Complexity::Finite(10).pseudo_dimension(), 3);
        assert_eq!(Complexity::Breakpoints(4950).pseudo_dimension(), 16);
    }

    #[test]
    fn the_instances_needed_are_just_enough() {
        for complexity in [Complexity::Finite(7), Complexity::Breakpoints(1000)] {
            let bound = SampleBound::new(complexity, 2.0, 0.99).unwrap();
            let needed = bound.instances_needed(0.05).unwrap();
            assert!(bound.error(needed) <= 0.05 && bound.error(needed - 1) > 0.05);
        }
    }

    #[test]
    fn samples_of_a_known_distribution_keep_within_the_deviation() {
        // The cost jumps from 0 to 1 at a uniform point, so its true mean at x is x.
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let bound = SampleBound::new(Complexity::Breakpoints(1), 1.0, 0.95).unwrap().deviation(500);
        assert!(bound < 0.25);
        for _ in 0..100 {
            let sample: Vec<_> = (0..500).map(|_| steps(&[(rng.r#gen(), 1.0)])).collect();
            let mean = StepFunction::mean(&sample).unwrap();
            assert!(mean.pieces().all(|piece| (piece.cost - piece.from).max(piece.to - piece.cost) <= bound));
        }
    }
}
