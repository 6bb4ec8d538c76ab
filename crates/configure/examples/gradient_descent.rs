//! Learns the step size of gradient descent: `cargo run --release -p solvefolio-configure --example gradient_descent`.
//!
//! The cost is the number of steps until the gradient of a strongly convex quadratic is small.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use solvefolio_configure::Error;
use solvefolio_configure::guarantees::{Family, Interval, NetLearner, Regret, StepFunction, minimise};

const MOST_STEPS: i32 = 100;
const TOLERANCE: f64 = 1e-3;

/// Along each axis, the curvature (at most 1) and the start.
struct Quadratic(Vec<(f64, f64)>);

impl Quadratic {
    fn random(rng: &mut impl Rng) -> Self {
        Self((0..5).map(|_| (rng.gen_range(0.1..1.0), rng.gen_range(-1.0..1.0))).collect())
    }

    /// The gradient's squared norm after so many steps, which is convex in the step size.
    fn residual(&self, size: f64, steps: i32) -> f64 {
        self.0
            .iter()
            .map(|&(curvature, x)| (curvature * x * (1.0 - size * curvature).powi(steps)).powi(2))
            .sum()
    }

    fn is_done(&self, size: f64, steps: i32) -> bool {
        self.residual(size, steps) <= TOLERANCE.powi(2)
    }
}

/// The first point from `low` on at which `holds` is true, given that it then stays true up to `high`.
fn first(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    while low.next_up() < high {
        let middle = low.midpoint(high);
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}

struct Descent(Interval);

impl Family for Descent {
    type Instance = Quadratic;

    fn cost(&self, quadratic: &Quadratic, size: f64) -> f64 {
        (0..MOST_STEPS).find(|&steps| quadratic.is_done(size, steps)).unwrap_or(MOST_STEPS).into()
    }

    /// By convexity, the sizes that finish within k steps form an interval. Its ends are the breakpoints.
    fn costs(&self, quadratic: &Quadratic) -> StepFunction {
        let low = self.0.low();
        let high = self.0.high();
        let mut ends = vec![low, high];
        for steps in 1..MOST_STEPS {
            let rises = |size| quadratic.residual(size + 1e-9, steps) > quadratic.residual(size, steps);
            let best = first(low, high, rises);
            ends.push(first(low, best, |size| quadratic.is_done(size, steps)));
            ends.push(first(best, high, |size| !quadratic.is_done(size, steps)));
        }
        ends.sort_by(f64::total_cmp);
        let mut costs = StepFunction::constant(self.0, 0.0);
        ends.windows(2)
            .for_each(|piece| costs.set_from(piece[0], self.cost(quadratic, piece[0].midpoint(piece[1]))));
        costs
    }
}

fn main() -> Result<(), Error> {
    let descent = Descent(Interval::new(0.05, 2.0)?);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let quadratics: Vec<_> = (0..500).map(|_| Quadratic::random(&mut rng)).collect();
    let costs = descent.costs_on(&quadratics);
    let best = minimise(&costs)?;
    let textbook = StepFunction::mean(&costs)?.at(1.0);
    println!("a step size of {} takes {:.1} steps, where 1/L takes {textbook:.1}", best.parameter, best.cost);
    let mut learner = NetLearner::new(descent.0, 100, MOST_STEPS.into(), costs.len())?;
    let regret = Regret::of(&mut learner, &costs, &mut rng)?.expected / costs.len() as f64;
    println!("learning it online on a net of 100 points adds {regret:.1} steps");
    Ok(())
}

#[test]
fn the_breakpoints_agree_with_single_runs() {
    let descent = Descent(Interval::new(0.05, 2.0).unwrap());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..20 {
        let quadratic = Quadratic::random(&mut rng);
        let costs = descent.costs(&quadratic);
        assert!(descent.0.grid(500).all(|size| costs.at(size) == descent.cost(&quadratic, size)));
    }
}
