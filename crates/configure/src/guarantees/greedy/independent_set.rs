//! The greedy algorithm for a maximum-weight independent set, swept over its exponent.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use super::priority::{self, Priorities, Tick};
use super::{Packing, amount, graph_file};
use crate::Error;
use crate::guarantees::{Family, Interval, StepFunction};

/// An undirected graph with a weight on each vertex.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    weights: Vec<f64>,
    neighbours: Vec<Vec<usize>>,
}

impl Graph {
    /// A graph whose vertices are counted from 0. Loops and repeats of an edge are left out.
    pub fn new(weights: Vec<f64>, edges: impl IntoIterator<Item = (usize, usize)>) -> Result<Self, Error> {
        weights.iter().try_for_each(|&weight| amount(weight).map(drop))?;
        let mut neighbours = vec![Vec::new(); weights.len()];
        for (a, b) in edges.into_iter().filter(|(a, b)| a != b) {
            Error::unless(a.max(b) < weights.len(), || format!("there is no vertex {}", a.max(b)))?;
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Ok(Self { weights, neighbours })
    }

    fn priorities(&self) -> Priorities {
        Priorities::new(
            self.weights.iter().zip(&self.neighbours).map(|(&w, list)| (w, list.len() as f64 + 1.0)),
        )
    }

    /// Whether each vertex is in the greedy set, and the set's weight.
    fn choose(&self, priorities: &Priorities, tick: Tick) -> (Vec<bool>, f64) {
        let mut chosen = vec![false; self.weights.len()];
        for vertex in priorities.order(tick) {
            chosen[vertex] = !self.neighbours[vertex].iter().any(|&other| chosen[other]);
        }
        let weight = chosen.iter().positions(|&chosen| chosen).map(|vertex| self.weights[vertex]).sum();
        (chosen, weight)
    }
}

impl Packing for Graph {
    /// Reads a graph in the DIMACS or the METIS format.
    fn read(path: &Path) -> Result<Self, Error> {
        super::lines::read(path, graph_file::parse)
    }

    /// The weight of all vertices.
    fn upper_bound(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// The number of edges, since only the order of neighbours matters.
    fn most_breakpoints(&self) -> u64 {
        self.neighbours.iter().map(|list| list.len() as u64).sum::<u64>() / 2
    }
}

/// Goes through the vertices in descending order of weight / (degree + 1)^ρ, and takes each that has no neighbour
/// among those taken. Degrees are those of the whole graph. The cost is minus the weight.
#[derive(Clone, Copy, Debug)]
pub struct IndependentSetGreedy(Interval);

impl IndependentSetGreedy {
    /// The algorithms with these exponents ρ.
    pub fn new(exponents: Interval) -> Result<Self, Error> {
        priority::checked(exponents).map(Self)
    }
}

impl Family for IndependentSetGreedy {
    type Instance = Graph;

    fn cost(&self, graph: &Graph, exponent: f64) -> f64 {
        -graph.choose(&graph.priorities(), priority::tick(exponent)).1
    }

    /// Where a vertex overtakes a chosen neighbour, repairs the set from there on and leaves the rest alone.
    fn costs(&self, graph: &Graph) -> StepFunction {
        let priorities = &graph.priorities();
        let first = priority::tick(self.0.low());
        let last = priority::tick(self.0.high());
        let (mut chosen, mut weight) = graph.choose(priorities, first);
        let mut costs = StepFunction::constant(self.0, -weight);

        let crossings = (graph.neighbours.iter().enumerate())
            .flat_map(|(vertex, list)| list.iter().map(move |&other| (vertex, other)))
            .filter_map(|(vertex, other)| Some((priorities.overtakes(vertex, other)?, vertex, other)))
            .filter(|&(tick, ..)| first < tick && tick <= last)
            .sorted_unstable()
            .collect_vec();
        for together in crossings.chunk_by(|a, b| a.0 == b.0) {
            let tick = together[0].0;
            let rank = |vertex: usize| priorities.rank(vertex, tick);
            let freed = together.iter().filter(|&&(_, _, overtaken)| chosen[overtaken]);
            let mut doubtful: BTreeSet<_> = freed.map(|&(_, vertex, _)| rank(vertex)).collect();
            while let Some(own @ (.., vertex)) = doubtful.pop_first() {
                let neighbours = graph.neighbours[vertex].iter();
                let free = !neighbours.clone().any(|&other| chosen[other] && rank(other) < own);
                if std::mem::replace(&mut chosen[vertex], free) != free {
                    weight += if free { graph.weights[vertex] } else { -graph.weights[vertex] };
                    doubtful.extend(neighbours.map(|&other| rank(other)).filter(|&other| other > own));
                }
            }
            costs.set_from(priority::exponent(tick), -weight);
        }
        costs
    }
}
