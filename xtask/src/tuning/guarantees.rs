//! Exact minimisation against a grid, and the growth of regret.

use std::time::Instant;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use solvefolio_configure::guarantees::{
    Family, Forecaster, Interval, Knapsack, KnapsackGreedy, NetLearner, OnlineLearner, Packing, Regret,
    minimise,
};

use crate::support::{print_header, print_row};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, default_value_t = 100)]
    knapsacks: usize,
    #[arg(long, default_value_t = 100)]
    items: usize,
    #[arg(long, default_value_t = 100_000)]
    grid: usize,
    /// The longest stream of the online learners
    #[arg(long, default_value_t = 64_000)]
    rounds: usize,
}

/// Items whose values follow their sizes loosely, and a capacity of a quarter of all sizes.
fn random_knapsack(items: usize, rng: &mut StdRng) -> (f64, Vec<(f64, f64)>) {
    let item = |_| {
        let size: f64 = rng.gen_range(1.0..100.0);
        (size.sqrt() * rng.gen_range(5.0..15.0), size)
    };
    let items = (0..items).map(item).collect_vec();
    (items.iter().map(|item| item.1).sum::<f64>() / 4.0, items)
}

/// A quick grid search: logarithms are taken once, and each sort starts from the order before it.
fn best_on_grid(knapsacks: &[(f64, Vec<(f64, f64)>)], grid: &[f64]) -> f64 {
    let mut totals = vec![0.0; grid.len()];
    for (capacity, items) in knapsacks {
        let mut items = items.iter().map(|&(value, size)| [value, size, value.ln(), size.ln()]).collect_vec();
        for (total, rho) in totals.iter_mut().zip(grid) {
            items.sort_unstable_by(|a, b| (b[2] - rho * b[3]).total_cmp(&(a[2] - rho * a[3])));
            let mut room = *capacity;
            for [value, size, ..] in &items {
                if *size <= room {
                    room -= size;
                    *total += value;
                }
            }
        }
    }
    totals.into_iter().fold(0.0, f64::max) / knapsacks.len() as f64
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let exponents = Interval::new(0.0, 1.0)?;
        self.against_grid(exponents)?;
        println!();
        self.regret(exponents)
    }

    fn against_grid(&self, exponents: Interval) -> Result<()> {
        let greedy = KnapsackGreedy::new(exponents)?;
        let mut rng = StdRng::seed_from_u64(1);
        let sample = (0..self.knapsacks).map(|_| random_knapsack(self.items, &mut rng)).collect_vec();
        let knapsacks: Vec<_> =
            sample.iter().map(|(room, items)| Knapsack::new(*room, items.clone())).try_collect()?;
        let start = Instant::now();
        let exact = -minimise(&knapsacks.iter().map(|knapsack| greedy.costs(knapsack)).collect_vec())?.cost;
        let exact_seconds = start.elapsed().as_secs_f64();
        let start = Instant::now();
        let gridded = best_on_grid(&sample, &exponents.grid(self.grid).collect_vec());
        let grid_seconds = start.elapsed().as_secs_f64();
        ensure!(exact >= gridded - 1e-9, "the grid found {gridded}, and exact minimisation only {exact}");
        print_header(&["Method, on one thread", "Best mean value", "Seconds", "Ratio"]);
        let grid = format!("grid of {} points", self.grid);
        for (name, value, seconds) in [("exact", exact, exact_seconds), (&grid, gridded, grid_seconds)] {
            let ratio = format!("{:.0}x", seconds / exact_seconds);
            print_row(&[name.into(), format!("{value:.4}"), format!("{seconds:.3}"), ratio]);
        }
        Ok(())
    }

    fn regret(&self, exponents: Interval) -> Result<()> {
        let greedy = KnapsackGreedy::new(exponents)?;
        let mut rng = StdRng::seed_from_u64(2);
        let mut stream = Vec::new();
        for _ in 0..self.rounds {
            let (capacity, items) = random_knapsack(20, &mut rng);
            let knapsack = Knapsack::new(capacity, items)?;
            let upper_bound = knapsack.upper_bound();
            stream.push(greedy.costs(&knapsack).map(|cost| cost / upper_bound));
        }
        print_header(&["OnlineLearner", "Rounds", "Expected regret", "Regret / √rounds", "Bound"]);
        for name in ["forecaster", "net of 200 points"] {
            for rounds in [256, 64, 16, 4, 1].map(|part| self.rounds.div_ceil(part)) {
                let learner: &mut dyn OnlineLearner = match name {
                    "forecaster" => &mut Forecaster::new(exponents, 1.0, rounds)?,
                    _ => &mut NetLearner::new(exponents, 200, 1.0, rounds)?,
                };
                let Regret { expected, bound, .. } = Regret::of(learner, &stream[..rounds], &mut rng)?;
                let figures =
                    [expected, expected / (rounds as f64).sqrt(), bound].map(|figure| format!("{figure:.2}"));
                print_row(&[&[name.into(), rounds.to_string()], &figures[..]].concat());
            }
        }
        Ok(())
    }
}
