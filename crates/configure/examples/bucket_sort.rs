//! Learns the boundaries of a bucket sort: `cargo run --release -p solvefolio-configure --example bucket_sort`.
//!
//! Keys from 0 to 1 are dealt into buckets, and each bucket is sorted by insertion. The cost is the number of swaps.
//! There is a parameter for each boundary, but a bucket's cost depends only on its own two. So a bucket with a given
//! start is a family in its end, and dynamic programming joins the buckets exactly.

use itertools::Itertools;
use rand::Rng;
use solvefolio_configure::Error;
use solvefolio_configure::guarantees::{Family, Interval, StepFunction};

/// The buckets that hold the keys above the interval's lower end, and up to the parameter.
struct Bucket(Interval);

impl Family for Bucket {
    type Instance = Vec<f64>;

    fn cost(&self, keys: &Vec<f64>, end: f64) -> f64 {
        swaps(keys, self.0.low(), end)
    }

    fn costs(&self, keys: &Vec<f64>) -> StepFunction {
        StepFunction::between(self.0, keys.iter().copied(), |end| self.cost(keys, end))
    }
}

/// Insertion sort swaps each pair that is out of order.
fn swaps(keys: &[f64], start: f64, end: f64) -> f64 {
    let inside = keys.iter().filter(|&&key| start < key && key <= end);
    inside.tuple_combinations().filter(|(earlier, later)| earlier > later).count() as f64
}

/// The mean cost of sorting with buckets that end at `ends`.
fn mean_swaps(arrays: &[Vec<f64>], ends: &[f64]) -> f64 {
    let buckets = [0.0].iter().chain(ends).tuple_windows().cartesian_product(arrays);
    buckets.map(|((&start, &end), keys)| swaps(keys, start, end)).sum::<f64>() / arrays.len() as f64
}

/// The ends of so many `buckets` with the fewest swaps on `arrays`. Only the keys need be tried as boundaries.
fn learn(arrays: &[Vec<f64>], buckets: usize) -> Result<Vec<f64>, Error> {
    let starts = arrays.iter().flatten().copied().chain([0.0]).sorted_by(f64::total_cmp).collect_vec();
    let mut costs = Vec::new();
    for &start in &starts {
        costs.push(StepFunction::mean(&Bucket(Interval::new(start, 1.0)?).costs_on(arrays))?);
    }
    // For each start, the least cost of the keys above it, and the ends that give it.
    let mut best = costs.iter().map(|costs| (costs.at(1.0), vec![1.0])).collect_vec();
    for _ in 1..buckets {
        for from in 0..starts.len() {
            let totals = (from..starts.len()).map(|to| (costs[from].at(starts[to]) + best[to].0, to));
            let (total, to) = totals.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a bucket may be empty");
            best[from] = (total, [&[starts[to]], &best[to].1[..]].concat());
        }
    }
    Ok(best.swap_remove(0).1)
}

/// Arrays whose keys crowd near 0.
fn arrays(count: usize, length: usize, rng: &mut impl Rng) -> Vec<Vec<f64>> {
    (0..count).map(|_| (0..length).map(|_| rng.gen_range(0.01..1.0f64).powi(4)).collect()).collect()
}

fn main() -> Result<(), Error> {
    let mut rng = solvefolio_learn::rng(1, 0);
    let learned = learn(&arrays(20, 30, &mut rng), 8)?;
    let even = Interval::new(0.125, 1.0)?.grid(8).collect_vec();
    let new = arrays(1000, 30, &mut rng);
    for ends in [even, learned] {
        println!("buckets that end at {ends:.3?} take {:.1} swaps on new arrays", mean_swaps(&new, &ends));
    }
    Ok(())
}

#[test]
fn no_three_boundaries_beat_the_learned_ones() {
    for seed in 0..5 {
        let arrays = arrays(4, 8, &mut solvefolio_learn::rng(seed, 0));
        let keys = arrays.concat().into_iter().sorted_by(f64::total_cmp);
        let all = keys.tuple_combinations().map(|(a, b, c)| mean_swaps(&arrays, &[a, b, c, 1.0]));
        assert_eq!(mean_swaps(&arrays, &learn(&arrays, 4).unwrap()), all.fold(f64::MAX, f64::min));
    }
}
