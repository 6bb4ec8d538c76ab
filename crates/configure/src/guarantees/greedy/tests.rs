//! The sweeps against single runs and a fine grid, and the readers against worked and damaged files.

use itertools::Itertools;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::guarantees::{Family, Interval, minimise};

/// Small whole numbers, which tie often and include zero, or else reals.
fn number(rng: &mut impl Rng, whole: bool) -> f64 {
    if whole { rng.gen_range(0..9).into() } else { rng.gen_range(0.1..9.0) }
}

fn knapsack(rng: &mut impl Rng, items: usize, whole: bool) -> Knapsack {
    let items = (0..items).map(|_| (number(rng, whole), number(rng, whole))).collect_vec();
    Knapsack::new(1.5 * items.len() as f64, items).unwrap()
}

fn graph(rng: &mut impl Rng, vertices: usize, whole: bool) -> Graph {
    let weights = (0..vertices).map(|_| number(rng, whole)).collect();
    Graph::new(weights, (0..vertices).tuple_combinations().filter(|_| rng.gen_bool(0.25))).unwrap()
}

fn exponents() -> Interval {
    Interval::new(-0.5, 2.0).unwrap()
}

fn check_sweep<F: Family<Instance: Packing>>(
    family: F,
    make: fn(&mut Xoshiro256PlusPlus, usize, bool) -> F::Instance,
) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut breakpoints = 0;
    for case in 0..200 {
        let instance = make(&mut rng, case % 40, case % 3 == 0);
        let costs = family.costs(&instance);
        let edges = costs.breakpoints().iter().flat_map(|&at| [at.next_down(), at]);
        for exponent in edges.chain(exponents().grid(51)) {
            let cost = family.cost(&instance, exponent);
            assert!((costs.at(exponent) - cost).abs() < 1e-9, "case {case} at {exponent}");
            assert!(-cost <= instance.upper_bound() + 1e-9);
        }
        assert!(costs.breakpoints().len() as u64 <= instance.most_breakpoints());
        breakpoints += costs.breakpoints().len();
    }
    assert!(breakpoints > 300);

    for case in 0..6 {
        let sample = [0; 3].map(|_| make(&mut rng, 10, case % 2 == 0));
        let mean =
            |exponent| sample.iter().map(|instance| family.cost(instance, exponent)).sum::<f64>() / 3.0;
        let best = minimise(&family.costs_on(&sample)).unwrap();
        assert!((mean(best.parameter) - best.cost).abs() < 1e-9);
        assert!(exponents().grid(100_000).all(|exponent| best.cost <= mean(exponent) + 1e-9), "case {case}");
    }
}

#[test]
fn the_knapsack_sweep_is_exact_and_never_worse_than_a_grid() {
    check_sweep(KnapsackGreedy::new(exponents()).unwrap(), knapsack);
}

#[test]
fn the_independent_set_sweep_is_exact_and_never_worse_than_a_grid() {
    check_sweep(IndependentSetGreedy::new(exponents()).unwrap(), graph);
}

#[test]
fn a_star_gives_way_to_its_leaves() {
    // 8 / 4^ρ = 3 / 2^ρ at ρ = log2(8/3).
    let star = Graph::new(vec![8.0, 3.0, 3.0, 3.0], [(0, 1), (0, 2), (0, 3), (3, 0)]).unwrap();
    let best = IndependentSetGreedy::new(exponents()).unwrap().costs(&star).minimum();
    assert_eq!((best.cost, best.to), (-9.0, 2.0));
    assert!((best.from - (8.0f64 / 3.0).log2()).abs() < 1e-9);
}

#[test]
fn decimal_sizes_fill_the_capacity() {
    let knapsack = Knapsack::new(0.3, vec![(2.0, 0.1), (1.0, 0.2)]).unwrap();
    assert_eq!(KnapsackGreedy::new(exponents()).unwrap().cost(&knapsack, 0.0), -3.0);
}

const KNAPSACK: &str = "3 10\n6 4\n4.5 2\n3 7\n";
const DIMACS: &str = "c a path\np edge 4 2\nn 1 5\nn 3 2.5\ne 1 2\ne 2 3\n";
const METIS: &str = "% a path\n4 2 10\n5 2\n1 1 3\n2.5 2\n1\n";

#[test]
fn each_form_of_a_file_gives_the_same_instance() {
    let knapsack = Knapsack::new(10.0, vec![(6.0, 4.0), (4.5, 2.0), (3.0, 7.0)]).unwrap();
    for text in [KNAPSACK, "\n3\n10\n\n6\t4\r\n4.5, 2 # best\n3;7", "3,10\r6,4\r4.5,2\n3,7\n1 1 0\n"] {
        assert_eq!(knapsack_file::parse(text).unwrap(), knapsack);
    }
    let path = Graph::new(vec![5.0, 1.0, 2.5, 1.0], [(0, 1), (1, 2)]).unwrap();
    for text in [DIMACS, METIS, "4 2 11\n5 2 9\n1 1 9 3 9\n2.5 2 9\n1\n"] {
        assert_eq!(graph_file::parse(text).unwrap(), path);
    }
    assert_eq!(graph_file::parse("3 1\n3\n\n1\n").unwrap(), Graph::new(vec![1.0; 3], [(0, 2)]).unwrap());
}

#[test]
fn faults_name_their_line_and_cause() {
    let knapsack = |text| knapsack_file::parse(text).unwrap_err().to_string();
    assert_eq!(knapsack("3 10\n6 4\n"), "1: 3 items are announced, but the file ends after 1");
    assert_eq!(knapsack("1 10\n6 -4\n"), "2: -4 is not between 0 and 1e100");
    assert_eq!(knapsack("1 10\n6 4\n5 5\n"), "3: more items than the 1 that are announced");
    assert!(knapsack("1 10\n6,5 4\n").contains("decimal point"));
    let graph = |text| graph_file::parse(text).unwrap_err().to_string();
    assert_eq!(graph("p edge 2 1\ne 0 1\n"), "2: no vertex 0: they count from 1 to 2");
    assert_eq!(graph("p edge 3 2\ne 1 2\n"), "1: 2 edges are announced, but the file has 1");
    assert!(graph("p edge 99999999999 0\n").contains("at most"));
}
