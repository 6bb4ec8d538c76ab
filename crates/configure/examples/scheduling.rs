//! Learns a greedy rule for scheduling: `cargo run --release -p solvefolio-configure --example scheduling`.
//!
//! One machine does jobs in descending order of weight / length^ρ. The cost is the weighted time by which they are late.

use rand::Rng;
use solvefolio_configure::Error;
use solvefolio_configure::guarantees::{Family, Interval, Priorities, StepFunction, minimise};

struct Task {
    weight: f64,
    length: f64,
    due: f64,
}

struct Scheduling(Interval);

impl Family for Scheduling {
    type Instance = Vec<Task>;

    fn cost(&self, jobs: &Vec<Task>, rho: f64) -> f64 {
        tardiness(jobs, &priorities(jobs).order_at(rho))
    }

    fn costs(&self, jobs: &Vec<Task>) -> StepFunction {
        priorities(jobs).sweep(self.0, |order| tardiness(jobs, order))
    }
}

fn priorities(jobs: &[Task]) -> Priorities {
    Priorities::new(jobs.iter().map(|job| (job.weight, job.length)))
}

fn tardiness(jobs: &[Task], order: &[usize]) -> f64 {
    let mut time = 0.0;
    let mut total = 0.0;
    for &job in order {
        time += jobs[job].length;
        total += jobs[job].weight * (time - jobs[job].due).max(0.0);
    }
    total
}

/// Jobs that are due after `slack` times their length.
fn jobs(count: usize, slack: f64, rng: &mut impl Rng) -> Vec<Task> {
    let job = |_| {
        let length = rng.gen_range(1.0..10.0);
        Task { weight: rng.gen_range(1.0..10.0), length, due: slack * length }
    };
    (0..count).map(job).collect()
}

fn main() -> Result<(), Error> {
    let scheduling = Scheduling(Interval::new(0.0, 4.0)?);
    let mut rng = solvefolio_learn::rng(1, 0);
    for slack in [0.0, 10.0] {
        let days: Vec<_> = (0..200).map(|_| jobs(20, slack, &mut rng)).collect();
        let best = minimise(&scheduling.costs_on(&days))?;
        println!("slack {slack}: ρ = {} has a weighted tardiness of {:.1}", best.parameter, best.cost);
    }
    Ok(())
}

#[test]
fn the_sweep_agrees_with_a_grid_and_finds_smiths_rule() {
    use itertools::Itertools;

    let scheduling = Scheduling(Interval::new(0.0, 4.0).unwrap());
    let mut rng = solvefolio_learn::rng(1, 0);
    for slack in [0.0, 3.0].repeat(10) {
        let jobs = jobs(6, slack, &mut rng);
        let costs = scheduling.costs(&jobs);
        for rho in scheduling.0.grid(201) {
            let score = |job: usize| jobs[job].weight / jobs[job].length.powf(rho);
            let order = (0..6).sorted_by(|&a, &b| score(b).total_cmp(&score(a))).collect_vec();
            assert_eq!([costs.at(rho), scheduling.cost(&jobs, rho)], [tardiness(&jobs, &order); 2]);
        }
        // If all jobs are due at once, ρ = 1 gives the best of all orders.
        if slack == 0.0 {
            let best = (0..6).permutations(6).map(|order| tardiness(&jobs, &order)).fold(f64::MAX, f64::min);
            assert_eq!([costs.minimum().cost, costs.at(1.0)], [best; 2]);
        }
    }
}
