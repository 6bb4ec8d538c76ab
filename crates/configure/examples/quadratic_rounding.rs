//! Learns how to round a relaxation: `cargo run --release -p solvefolio-configure --example quadratic_rounding`.
//!
//! Maximum cut is the integer quadratic program of maximising Σ (1 − xᵢxⱼ) / 2 over the edges, with each x ±1. Its
//! semidefinite relaxation gives each vertex a unit vector. In s-linear rounding, a vertex whose vector has the
//! projection p on a random direction gets +1 with the chance (1 + p/s) / 2. As s nears 0, that is rounding by a
//! random hyperplane. The random draws belong to the instance, so that the cut is a step function of s.

use itertools::Itertools;
use ndarray::{Array1, Array2, Axis};
use rand::Rng;
use rand_distr::StandardNormal;
use solvefolio_configure::Error;
use solvefolio_configure::guarantees::{Family, Interval, StepFunction, minimise};

const RANK: usize = 8;
const SWEEPS: usize = 50;

struct Relaxed {
    edges: Vec<(usize, usize)>,
    projections: Array1<f64>,
    /// Uniform from −1 to 1. A vertex gets +1 if p/s exceeds its threshold.
    thresholds: Array1<f64>,
}

impl Relaxed {
    /// Solves the relaxation of a random graph by turning each vector in turn away from those of its neighbours.
    fn random(vertices: usize, rng: &mut impl Rng) -> Self {
        let edges = (0..vertices).tuple_combinations().filter(|_| rng.gen_bool(0.3)).collect_vec();
        let mut vectors =
            Array2::<f64>::from_shape_simple_fn((vertices, RANK), || rng.sample(StandardNormal));
        for vertex in (0..vertices).cycle().take(SWEEPS * vertices) {
            let touching = edges.iter().filter(|&&(a, b)| a == vertex || b == vertex);
            let neighbours = touching.map(|(a, b)| a + b - vertex).collect_vec();
            let pull = vectors.select(Axis(0), &neighbours).sum_axis(Axis(0));
            let length = pull.dot(&pull).sqrt().max(f64::MIN_POSITIVE);
            vectors.row_mut(vertex).assign(&(-pull / length));
        }
        let direction = Array1::<f64>::from_shape_simple_fn(RANK, || rng.sample(StandardNormal));
        let thresholds = Array1::from_shape_simple_fn(vertices, || rng.gen_range(-1.0..1.0));
        Self { edges, projections: vectors.dot(&direction), thresholds }
    }

    fn cut(&self, side: impl Fn(usize) -> bool) -> f64 {
        self.edges.iter().filter(|&&(a, b)| side(a) != side(b)).count() as f64
    }
}

struct Rounding(Interval);

impl Family for Rounding {
    type Instance = Relaxed;

    fn cost(&self, relaxed: &Relaxed, s: f64) -> f64 {
        -relaxed.cut(|vertex| relaxed.projections[vertex] > s * relaxed.thresholds[vertex])
    }

    fn costs(&self, relaxed: &Relaxed) -> StepFunction {
        StepFunction::between(self.0, &relaxed.projections / &relaxed.thresholds, |s| self.cost(relaxed, s))
    }
}

fn main() -> Result<(), Error> {
    let rounding = Rounding(Interval::new(0.0, 2.0)?);
    let mut rng = solvefolio_learn::rng(1, 0);
    let graphs: Vec<_> = (0..400).map(|_| Relaxed::random(30, &mut rng)).collect();
    let costs = rounding.costs_on(&graphs);
    let held_out = StepFunction::mean(&costs[200..])?;
    for s in [1.0, minimise(&costs[..200])?.parameter] {
        println!("s = {s} cuts {:.1} edges of new graphs", -held_out.at(s));
    }
    Ok(())
}

#[test]
fn the_steps_agree_with_a_grid_and_come_near_the_largest_cut() {
    let rounding = Rounding(Interval::new(0.0, 2.0).unwrap());
    let mut rng = solvefolio_learn::rng(1, 0);
    let graphs: Vec<_> = (0..30).map(|_| Relaxed::random(10, &mut rng)).collect();
    let costs = rounding.costs_on(&graphs);
    let mut largest = 0.0;
    for (graph, costs) in graphs.iter().zip(&costs) {
        assert!(rounding.0.grid(201).skip(1).all(|s| costs.at(s) == rounding.cost(graph, s)));
        largest += (0..1 << 10).map(|set| graph.cut(|vertex| set >> vertex & 1 == 1)).fold(0.0, f64::max);
    }
    // A random hyperplane keeps 0.878 of the largest cut in expectation (Goemans and Williamson).
    let share = -minimise(&costs).unwrap().cost * 30.0 / largest;
    assert!((0.878..=1.0).contains(&share), "{share}");
}
