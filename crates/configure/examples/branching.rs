//! Learns how to mix two branching scores: `cargo run --release -p solvefolio-configure --example branching`.
//!
//! Branch and bound looks for a largest independent set. Branching on a vertex lowers the bound in both children;
//! its score is (1 − μ) × the smaller drop + μ × the larger. The cost is the size of the tree.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use solvefolio_configure::Error;
use solvefolio_configure::guarantees::{Family, Interval, StepFunction, minimise};

const VERTICES: usize = 30;

/// Each vertex's neighbours, as bits.
struct Graph([u32; VERTICES]);

impl Graph {
    fn random(rng: &mut impl Rng) -> Self {
        let mut neighbours = [0; VERTICES];
        for (a, b) in (0..VERTICES).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|_| rng.gen_bool(0.25)) {
            neighbours[a] |= 1 << b;
            neighbours[b] |= 1 << a;
        }
        Self(neighbours)
    }

    /// The size of a greedy cover of the `open` vertices by cliques, which no independent set exceeds.
    fn bound(&self, mut open: u32) -> i32 {
        let mut cliques = 0;
        while open != 0 {
            let mut candidates = open;
            while candidates != 0 {
                let vertex = candidates.trailing_zeros();
                open &= !(1 << vertex);
                candidates &= self.0[vertex as usize];
            }
            cliques += 1;
        }
        cliques
    }
}

/// One run, which notes the next mix at which any of its choices would differ.
struct Search<'a> {
    graph: &'a Graph,
    mix: f64,
    best: i32,
    nodes: u32,
    next_breakpoint: f64,
}

impl Search<'_> {
    fn run(graph: &Graph, mix: f64) -> (f64, f64) {
        let mut search = Search { graph, mix, best: 0, nodes: 0, next_breakpoint: f64::INFINITY };
        search.explore((1 << VERTICES) - 1, 0);
        (search.nodes.into(), search.next_breakpoint)
    }

    fn explore(&mut self, open: u32, taken: i32) {
        self.nodes += 1;
        self.best = self.best.max(taken);
        let graph = self.graph;
        let bound = graph.bound(open);
        if taken + bound <= self.best {
            return;
        }
        let children = |vertex: usize| (open & !(1 << vertex) & !graph.0[vertex], open & !(1 << vertex));
        let line = |vertex: usize| {
            let (with, without) = children(vertex);
            let a = bound - 1 - graph.bound(with);
            let b = bound - graph.bound(without);
            ((a - b).abs(), a.min(b), vertex)
        };
        let (with, without) =
            children(self.choose((0..VERTICES).filter(|v| open >> v & 1 == 1).map(line).collect()));
        self.explore(with, taken + 1);
        self.explore(without, taken);
    }

    /// Of scores given as (slope in μ, height, vertex), the highest. Comparing crossings, which are ratios of small
    /// whole numbers, keeps ties exact.
    fn choose(&mut self, mut lines: Vec<(i32, i32, usize)>) -> usize {
        lines.sort_unstable();
        let crossing = |flat: (i32, i32, usize), steep: (i32, i32, usize)| {
            if steep.0 == flat.0 {
                f64::NEG_INFINITY
            } else {
                f64::from(flat.1 - steep.1) / f64::from(steep.0 - flat.0)
            }
        };
        let higher = |flat, steep| if crossing(flat, steep) <= self.mix { steep } else { flat };
        let top = lines.iter().copied().reduce(higher).expect("a vertex is open");
        let overtaken = lines.iter().filter(|line| line.0 > top.0).map(|&steep| crossing(top, steep));
        self.next_breakpoint = overtaken.fold(self.next_breakpoint, f64::min);
        top.2
    }
}

struct Branching(Interval);

impl Family for Branching {
    type Instance = Graph;

    fn cost(&self, graph: &Graph, mix: f64) -> f64 {
        Search::run(graph, mix).0
    }

    fn costs(&self, graph: &Graph) -> StepFunction {
        StepFunction::follow(self.0, |mix| Search::run(graph, mix))
    }
}

fn main() -> Result<(), Error> {
    let branching = Branching(Interval::new(0.0, 1.0)?);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let graphs: Vec<_> = (0..400).map(|_| Graph::random(&mut rng)).collect();
    let costs = branching.costs_on(&graphs);
    let learned = minimise(&costs[..200])?.parameter;
    let held_out = StepFunction::mean(&costs[200..])?;
    for (name, mix) in [("the smaller drop", 0.0), ("the larger drop", 1.0), ("the learned mix", learned)] {
        println!("{name} (μ = {mix}): {:.1} nodes on new graphs", held_out.at(mix));
    }
    Ok(())
}

#[test]
fn the_breakpoints_agree_with_single_runs() {
    let branching = Branching(Interval::new(0.0, 1.0).unwrap());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let graphs: Vec<_> = (0..20).map(|_| Graph::random(&mut rng)).collect();
    let costs = branching.costs_on(&graphs);
    assert!(costs.iter().any(|costs| costs.breakpoints().len() > 1));
    for (graph, costs) in graphs.iter().zip(costs) {
        assert!(branching.0.grid(61).all(|mix| costs.at(mix) == branching.cost(graph, mix)));
    }
}
