//! Choosing the parameter anew before each instance, with little regret against the best in hindsight.

use rand::RngCore;
use rand::distributions::{Distribution, WeightedIndex};
use serde::Serialize;

use super::density::Density;
use super::{Dispersion, Interval, StepFunction, minimise, positive};
use crate::Error;

/// Chooses a parameter, and then sees what every parameter would have cost.
pub trait OnlineLearner {
    /// Draws the parameter for the next instance.
    fn choose(&self, rng: &mut dyn RngCore) -> f64;

    /// Learns from an instance, and gives what a draw made before it was expected to cost.
    fn observe(&mut self, costs: &StepFunction) -> f64;

    /// A bound on the expected regret over these rounds against the parameter `best`, by their dispersion.
    fn regret_bound(&self, rounds: &[StepFunction], best: f64) -> f64;
}

/// The step size of exponential weights, for costs within a `range`.
#[derive(Clone, Copy, Debug)]
struct Rate {
    rate: f64,
    range: f64,
}

impl Rate {
    /// The rate that minimises [`Self::regret`] over so many rounds against one of so many `experts`.
    fn tuned(range: f64, rounds: usize, experts: f64) -> Result<Self, Error> {
        let range = positive("the range of costs", range)?;
        Ok(Self { rate: (8.0 * experts.max(2.0).ln() / rounds.max(1) as f64).sqrt() / range, range })
    }

    /// λH²T/8 + ln(experts)/λ, plus H for each round in which the nearest expert differs from the best parameter.
    fn regret(self, rounds: &[StepFunction], experts: f64, best: f64, radius: f64) -> f64 {
        let split = Dispersion::measure(rounds, best, radius).at_best;
        self.rate * self.range.powi(2) * rounds.len() as f64 / 8.0
            + experts.ln() / self.rate
            + self.range * split as f64
    }
}

/// The exponentially weighted forecaster over the whole interval.
#[derive(Clone, Debug)]
pub struct Forecaster {
    interval: Interval,
    density: Density,
    rate: Rate,
}

impl Forecaster {
    /// A forecaster for about so many `rounds`, in each of which costs differ by at most `range`.
    pub fn new(interval: Interval, range: f64, rounds: usize) -> Result<Self, Error> {
        let rate = Rate::tuned(range, rounds, (rounds as f64).sqrt())?;
        Ok(Self { interval, density: Density::uniform(interval), rate })
    }
}

impl OnlineLearner for Forecaster {
    fn choose(&self, rng: &mut dyn RngCore) -> f64 {
        self.density.sample(rng)
    }

    fn observe(&mut self, costs: &StepFunction) -> f64 {
        self.density.penalise(costs, self.rate.rate)
    }

    fn regret_bound(&self, rounds: &[StepFunction], best: f64) -> f64 {
        // The bound holds for every radius. A ball at an end of the interval has only half of itself inside.
        let bound = |parts: f64| self.rate.regret(rounds, parts, best, self.interval.width() / parts);
        (0..8).map(|power| bound(8f64.powi(power))).fold(f64::INFINITY, f64::min)
    }
}

/// Multiplicative weights on a net of evenly spaced parameters.
#[derive(Clone, Debug)]
pub struct NetLearner {
    net: Vec<f64>,
    totals: Vec<f64>,
    rate: Rate,
}

impl NetLearner {
    /// A learner on a net of `points`, for about so many `rounds`, in each of which costs differ by at most `range`.
    pub fn new(interval: Interval, points: usize, range: f64, rounds: usize) -> Result<Self, Error> {
        Error::unless(points >= 2, || "a net needs at least two points".into())?;
        let rate = Rate::tuned(range, rounds, points as f64)?;
        Ok(Self { net: interval.grid(points).collect(), totals: vec![0.0; points], rate })
    }

    fn weights(&self) -> Vec<f64> {
        let lowest = self.totals.iter().copied().fold(f64::INFINITY, f64::min);
        self.totals.iter().map(|total| (self.rate.rate * (lowest - total)).exp()).collect()
    }
}

impl OnlineLearner for NetLearner {
    fn choose(&self, rng: &mut dyn RngCore) -> f64 {
        self.net[WeightedIndex::new(self.weights()).expect("costs are finite").sample(rng)]
    }

    fn observe(&mut self, costs: &StepFunction) -> f64 {
        let weights = self.weights();
        let mut expected = 0.0;
        for ((&point, total), weight) in self.net.iter().zip(&mut self.totals).zip(&weights) {
            let cost = costs.at(point);
            expected += weight * cost;
            *total += cost;
        }
        expected / weights.iter().sum::<f64>()
    }

    fn regret_bound(&self, rounds: &[StepFunction], best: f64) -> f64 {
        self.rate.regret(rounds, self.net.len() as f64, best, (self.net[1] - self.net[0]) / 2.0)
    }
}

/// A learner's total cost over some rounds, less that of the best fixed parameter in hindsight.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Regret {
    /// Of the parameters that were drawn.
    pub drawn: f64,
    /// In expectation over the draws.
    pub expected: f64,
    /// What the expected regret cannot exceed.
    pub bound: f64,
    /// The parameter drawn in each round.
    pub choices: Vec<f64>,
}

impl Regret {
    /// Plays a new `learner` through `rounds` in their order.
    pub fn of(
        learner: &mut dyn OnlineLearner,
        rounds: &[StepFunction],
        rng: &mut dyn RngCore,
    ) -> Result<Self, Error> {
        let best = minimise(rounds)?.parameter;
        let bound = learner.regret_bound(rounds, best);
        let mut regret = Self { drawn: 0.0, expected: 0.0, bound, choices: Vec::new() };
        for costs in rounds {
            let choice = learner.choose(rng);
            regret.drawn += costs.at(choice) - costs.at(best);
            regret.expected += learner.observe(costs) - costs.at(best);
            regret.choices.push(choice);
        }
        Ok(regret)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::super::step::tests::steps;
    use super::*;

    #[test]
    fn regret_grows_as_the_square_root_and_keeps_within_its_bound() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut threshold = || {
            let side = f64::from(rng.gen_bool(0.5));
            steps(&[(0.0, side), (rng.gen_range(0.0..0.6) + 0.4 * (1.0 - side), 1.0 - side)])
        };
        let rounds: Vec<_> = (0..6400).map(|_| threshold()).collect();
        let interval = rounds[0].interval();
        let learners: [&dyn Fn(usize) -> Box<dyn OnlineLearner>; 2] =
            [&|count| Box::new(Forecaster::new(interval, 1.0, count).unwrap()), &|count| {
                Box::new(NetLearner::new(interval, 200, 1.0, count).unwrap())
            }];
        for learner in learners {
            let [short, long] = [100, 6400]
                .map(|count| Regret::of(&mut *learner(count), &rounds[..count], &mut rng).unwrap());
            let exponent = (long.expected / short.expected).ln() / 64f64.ln();
            assert!((0.3..0.65).contains(&exponent), "{exponent}");
            assert!(short.expected <= short.bound && long.expected <= long.bound && long.bound < 300.0);
            // Azuma's inequality allows this much at a risk of 0.001.
            assert!((long.drawn - long.expected).abs() < 156.0, "{} {}", long.drawn, long.expected);
        }
    }
}
