//! Learns the order of a local search's moves: `cargo run --release -p solvefolio-configure --example local_search`.
//!
//! The search seeks a heavy independent set. A move adds a vertex and drops its neighbours, if that gains weight. It
//! starts from the empty set, and always makes the first such move in descending order of weight / (degree + 1)^ρ.

use itertools::Itertools;
use rand::Rng;
use solvefolio_configure::Error;
use solvefolio_configure::guarantees::{Family, Interval, Priorities, StepFunction, minimise};

/// Sets of vertices are bits.
struct WeightedGraph {
    weights: Vec<f64>,
    neighbours: Vec<u32>,
}

impl WeightedGraph {
    fn random(vertices: usize, rng: &mut impl Rng) -> Self {
        let mut neighbours = vec![0; vertices];
        for (a, b) in (0..vertices).tuple_combinations().filter(|_| rng.gen_bool(0.2)) {
            neighbours[a] |= 1 << b;
            neighbours[b] |= 1 << a;
        }
        Self { weights: (0..vertices).map(|_| rng.gen_range(1.0..2.0)).collect(), neighbours }
    }

    fn weight(&self, set: u32) -> f64 {
        (0..self.weights.len())
            .filter(|vertex| set >> vertex & 1 == 1)
            .map(|vertex| self.weights[vertex])
            .sum()
    }

    fn priorities(&self) -> Priorities {
        let sizes = self.neighbours.iter().map(|set| f64::from(set.count_ones() + 1));
        Priorities::new(self.weights.iter().copied().zip(sizes))
    }

    /// The local optimum that moves in this `order` reach.
    fn climb(&self, order: &[usize]) -> u32 {
        let mut set = 0;
        loop {
            let mut moves = order.iter().map(|&vertex| set & !self.neighbours[vertex] | 1 << vertex);
            match moves.find(|&next| self.weight(next) > self.weight(set)) {
                Some(next) => set = next,
                None => return set,
            }
        }
    }
}

struct LocalSearch(Interval);

impl Family for LocalSearch {
    type Instance = WeightedGraph;

    fn cost(&self, graph: &WeightedGraph, rho: f64) -> f64 {
        -graph.weight(graph.climb(&graph.priorities().order_at(rho)))
    }

    fn costs(&self, graph: &WeightedGraph) -> StepFunction {
        graph.priorities().sweep(self.0, |order| -graph.weight(graph.climb(order)))
    }
}

fn main() -> Result<(), Error> {
    let search = LocalSearch(Interval::new(0.0, 3.0)?);
    let mut rng = solvefolio_learn::rng(1, 0);
    let graphs: Vec<_> = (0..200).map(|_| WeightedGraph::random(30, &mut rng)).collect();
    let costs = search.costs_on(&graphs);
    let held_out = StepFunction::mean(&costs[100..])?;
    for rho in [0.0, minimise(&costs[..100])?.parameter] {
        println!("ρ = {rho} reaches a weight of {:.2} on new graphs", -held_out.at(rho));
    }
    Ok(())
}

#[test]
fn the_sweep_agrees_with_a_grid_and_often_reaches_the_heaviest_set() {
    let search = LocalSearch(Interval::new(0.0, 3.0).unwrap());
    let mut rng = solvefolio_learn::rng(1, 0);
    let mut optimal = 0;
    for _ in 0..20 {
        let graph = WeightedGraph::random(12, &mut rng);
        let costs = search.costs(&graph);
        assert!(search.0.grid(201).all(|rho| costs.at(rho) == search.cost(&graph, rho)));
        let is_independent = |set: &u32| (0..12).all(|v| set >> v & 1 == 0 || set & graph.neighbours[v] == 0);
        let heaviest = (0..1 << 12).filter(is_independent).map(|set| graph.weight(set)).fold(0.0, f64::max);
        assert!(-costs.minimum().cost <= heaviest);
        optimal += usize::from(-costs.minimum().cost == heaviest);
    }
    assert!(optimal >= 15, "{optimal}");
}
