//! Runtimes estimated from censored runs: proportional hazards with a frailty for each instance.
//!
//! Algorithm a solves instance i at the rate `hazard(a, t) × speed(a) × ease(i)`. The ease matters because later
//! runs of a schedule meet only the instances on which the first failed; without it they would look bad for that.

use serde::{Deserialize, Serialize};

use super::Attempt;
use crate::shape::Shape;

/// The ends of the spans of time within which a hazard is constant, in cutoffs.
const SPANS: [f64; 8] = [0.0003, 0.001, 0.004, 0.015, 0.05, 0.15, 0.4, 1.0];
/// Rounds of estimating ease and rates from each other.
const ROUNDS: usize = 4;
/// The rate in every span while nothing is known.
const FIRST_RATE: f64 = 0.2;
// How many solutions it takes to move each factor halfway from 1 to what the runs say.
const LEVEL_PRIOR: f64 = 1.0;
const SPAN_PRIOR: f64 = 3.0;
const EASE_PRIOR: f64 = 1.5;
const SPEED_PRIOR: f64 = 1.0;

type PerSpan = [f64; SPANS.len()];

/// An instance's runs, at most one per algorithm, and how much it counts.
pub type Evidence<'a> = (&'a [Attempt], f64);

/// For each algorithm, how many solutions to expect in each span on an instance of ease 1.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hazards {
    rates: Vec<PerSpan>,
    /// For each algorithm, the solutions that its rates rest on.
    support: Vec<f64>,
    cutoff: f64,
}

/// A gamma posterior of a factor on a rate.
#[derive(Clone, Copy)]
pub struct Factor {
    pub observed: f64,
    pub expected: f64,
}

impl Factor {
    fn prior(strength: f64) -> Self {
        Self { observed: strength, expected: strength }
    }

    fn add(&mut self, weight: f64, observed: f64, expected: f64) {
        self.observed += weight * observed;
        self.expected += weight * expected;
    }

    pub fn mean(self) -> f64 {
        self.observed / self.expected
    }
}

impl Hazards {
    pub fn fit(history: &[Evidence], algorithms: usize, cutoff: f64) -> Self {
        let mut hazards = Self {
            rates: vec![[FIRST_RATE; SPANS.len()]; algorithms],
            support: vec![0.0; algorithms],
            cutoff,
        };
        let unchanged = vec![1.0; algorithms];
        for _ in 0..ROUNDS {
            let mut counts = vec![[Factor::prior(0.0); SPANS.len()]; algorithms];
            for &(attempts, weight) in history {
                let ease = hazards.ease(attempts, &unchanged).mean();
                for attempt in attempts {
                    let exposure = hazards.exposure(attempt.seconds);
                    let last = exposure.iter().rposition(|&share| share > 0.0).unwrap_or(0);
                    for (span, count) in counts[attempt.algorithm].iter_mut().enumerate().take(last + 1) {
                        count.add(weight, f64::from(attempt.solved && span == last), ease * exposure[span]);
                    }
                }
            }
            // A rate is shrunk towards its algorithm's level, and that towards the rate of all algorithms.
            let pooled: PerSpan = std::array::from_fn(|span| {
                let mut factor = Factor::prior(1.0);
                counts
                    .iter()
                    .for_each(|own| factor.add(1.0, own[span].observed, own[span].expected * FIRST_RATE));
                FIRST_RATE * factor.mean()
            });
            for (algorithm, counts) in counts.iter().enumerate() {
                let mut level = Factor::prior(LEVEL_PRIOR);
                counts
                    .iter()
                    .zip(pooled)
                    .for_each(|(count, rate)| level.add(1.0, count.observed, count.expected * rate));
                hazards.support[algorithm] = level.observed;
                hazards.rates[algorithm] = std::array::from_fn(|span| {
                    let (rate, mut own) = (pooled[span] * level.mean(), Factor::prior(SPAN_PRIOR));
                    own.add(1.0, counts[span].observed, counts[span].expected * rate);
                    rate * own.mean()
                });
            }
        }
        hazards
    }

    pub fn fits(&self, shape: Shape) -> bool {
        [self.rates.len(), self.support.len()] == [shape.algorithms; 2]
            && Some(self.cutoff) == shape.objective.cutoff()
    }

    /// How much of each span a run of `seconds` covers.
    fn exposure(&self, seconds: f64) -> PerSpan {
        let time = seconds / self.cutoff;
        std::array::from_fn(|span| match span.checked_sub(1).map(|earlier| SPANS[earlier]) {
            None => (time / SPANS[0]).clamp(0.1, 1.0),
            Some(start) => ((time - start) / (SPANS[span] - start)).clamp(0.0, 1.0),
        })
    }

    /// The solutions to expect of `attempt` at ease and speed 1.
    pub fn expected(&self, attempt: &Attempt) -> f64 {
        self.rates[attempt.algorithm]
            .iter()
            .zip(self.exposure(attempt.seconds))
            .map(|(rate, share)| rate * share)
            .sum()
    }

    /// The ease of the instance that saw `attempts`.
    pub fn ease(&self, attempts: &[Attempt], speeds: &[f64]) -> Factor {
        let mut ease = Factor::prior(EASE_PRIOR);
        attempts
            .iter()
            .for_each(|run| ease.add(1.0, f64::from(run.solved), speeds[run.algorithm] * self.expected(run)));
        ease
    }

    /// Each algorithm's speed on instances like these, against its speed on all.
    pub fn speeds(&self, similar: &[Evidence]) -> Vec<Factor> {
        let mut speeds = vec![Factor::prior(SPEED_PRIOR); self.rates.len()];
        for _ in 0..ROUNDS / 2 {
            let means: Vec<_> = speeds.iter().map(|speed| speed.mean()).collect();
            speeds.fill(Factor::prior(SPEED_PRIOR));
            for &(attempts, weight) in similar {
                let ease = self.ease(attempts, &means).mean();
                attempts.iter().for_each(|run| {
                    speeds[run.algorithm].add(weight, f64::from(run.solved), ease * self.expected(run))
                });
            }
        }
        speeds
    }

    /// The variance of the logarithm of `algorithm`'s rate here: of its `speed`, and of its level on all instances.
    pub fn doubt(&self, algorithm: usize, speed: Factor) -> f64 {
        1.0 / speed.expected.max(speed.observed) + 1.0 / self.support[algorithm]
    }

    /// How far a `speed` rests on runs and not on its prior, from 0 to 1.
    pub fn familiarity(speed: Factor) -> f64 {
        1.0 - SPEED_PRIOR / speed.expected.max(speed.observed)
    }

    /// When `algorithm` has had `expected` solutions at ease and speed 1; infinite if that is beyond the cutoff.
    pub fn time_of(&self, algorithm: usize, mut expected: f64) -> f64 {
        let mut start = 0.0;
        for (end, rate) in SPANS.into_iter().zip(self.rates[algorithm]) {
            if expected <= rate {
                return self.cutoff * (start + (end - start) * expected / rate);
            }
            (start, expected) = (end, expected - rate);
        }
        f64::INFINITY
    }
}
