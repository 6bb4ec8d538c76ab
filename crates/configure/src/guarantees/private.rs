//! Choosing the parameter with differential privacy, by the exponential mechanism.

use rand::rngs::OsRng;
use rand::{CryptoRng, RngCore};

use super::density::Density;
use super::{Interval, StepFunction, positive, risk};
use crate::Error;

/// Results are rounded to so many steps of the interval, since a float's last bits would betray its piece's ends.
const STEPS: f64 = 1e6;

/// Draws a parameter with a density proportional to exp(−ε × total cost / 2H), where H is the range of costs.
///
/// One draw is ε-differentially private for samples that differ in one instance. Each further draw spends ε again.
#[derive(Clone, Debug)]
pub struct PrivateChoice {
    interval: Interval,
    density: Density,
    /// What the mean cost is multiplied by in the exponent.
    sharpness: f64,
}

impl PrivateChoice {
    /// The mechanism on a sample. Costs are clipped to `limits`, which must not depend on the sample.
    pub fn new(costs: &[StepFunction], limits: Interval, epsilon: f64) -> Result<Self, Error> {
        let interval = StepFunction::common_interval(costs)?;
        let clipped: Vec<_> =
            costs.iter().map(|f| f.map(|cost| cost.clamp(limits.low(), limits.high()))).collect();
        let sharpness = positive("epsilon", epsilon)? * costs.len() as f64 / (2.0 * limits.width());
        Error::unless(sharpness.is_finite(), || format!("an epsilon of {epsilon:e} is too large"))?;
        let mut density = Density::uniform(interval);
        density.penalise(&StepFunction::mean(&clipped)?, sharpness);
        Ok(Self { interval, density, sharpness })
    }

    /// Draws with the operating system's randomness.
    pub fn draw(&self) -> f64 {
        self.draw_with(&mut OsRng)
    }

    /// Draws with `rng`. There is no privacy from anyone who knows its seed.
    pub fn draw_with(&self, rng: &mut (impl RngCore + CryptoRng)) -> f64 {
        let share = (self.density.sample(rng) - self.interval.low()) / self.interval.width();
        self.interval.at((share * STEPS).round() / STEPS)
    }

    /// With this `confidence`, a draw's mean cost exceeds the highest on any stretch of this `width` by at most
    /// 2H (ln(R/width) + ln(1/δ)) / εm, where R is the interval's width. The bound reveals nothing of the sample but m.
    ///
    /// If k instances have a breakpoint on such a stretch around the best parameter, add Hk/m to compare with the best.
    pub fn utility_bound(&self, width: f64, confidence: f64) -> Result<f64, Error> {
        let stretches = (self.interval.width() / positive("the width", width)?).max(1.0);
        Ok((stretches / risk(confidence)?).ln() / self.sharpness)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::super::step::tests::steps;
    use super::*;

    const DRAWS: usize = 100_000;

    fn frequencies(costs: &[StepFunction], epsilon: f64) -> [f64; 10] {
        let choice = PrivateChoice::new(costs, Interval::new(0.0, 1.0).unwrap(), epsilon).unwrap();
        let mut rng = StdRng::seed_from_u64(4);
        let mut counts = [0.0; 10];
        (0..DRAWS).for_each(|_| counts[((choice.draw_with(&mut rng) * 10.0) as usize).min(9)] += 1.0);
        counts
    }

    #[test]
    fn frequencies_match_the_exact_density() {
        let costs = [steps(&[(0.2, 1.0), (0.7, 0.25)]), steps(&[(0.0, 0.5), (0.4, 0.0), (0.9, 1.0)])];
        let totals = [0.5, 0.5, 1.5, 1.5, 1.0, 1.0, 1.0, 0.25, 0.25, 1.25];
        let weights = totals.map(|total: f64| (-3.0 * total / 2.0).exp());
        let expected = weights.map(|weight| DRAWS as f64 * weight / weights.iter().sum::<f64>());
        let seen = frequencies(&costs, 3.0);
        let chi_squared: f64 = seen.iter().zip(expected).map(|(seen, due)| (seen - due).powi(2) / due).sum();
        // The 99.9th percentile for nine degrees of freedom.
        assert!(chi_squared < 27.88, "{chi_squared}");
    }

    #[test]
    fn an_instance_with_costs_beyond_the_limits_moves_no_chance_by_more_than_epsilon() {
        let one = frequencies(&[steps(&[(0.5, 0.3)]), steps(&[(0.0, -50.0), (0.1, 50.0)])], 1.0);
        let other = frequencies(&[steps(&[(0.5, 0.3)]), steps(&[(0.0, 50.0), (0.1, -50.0)])], 1.0);
        let largest = one.iter().zip(other).map(|(a, b)| (a / b).ln().abs()).fold(0.0, f64::max);
        assert!((0.8..1.0).contains(&largest), "{largest}");
    }

    #[test]
    fn draws_keep_within_the_utility_bound() {
        let costs = vec![steps(&[(0.0, 1.0), (0.3, 0.0), (0.31, 0.2), (0.5, 1.0)]); 100];
        let choice = PrivateChoice::new(&costs, Interval::new(0.0, 1.0).unwrap(), 1.0).unwrap();
        let bound = choice.utility_bound(0.01, 0.95).unwrap();
        assert!((bound - 0.15202).abs() < 1e-5);
        assert!((0..1000).filter(|_| costs[0].at(choice.draw()) > bound).count() < 50);
    }
}
