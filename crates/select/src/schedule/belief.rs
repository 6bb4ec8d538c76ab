//! A joint distribution of all algorithms' runtimes on one instance: a weighted mixture of training instances.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use itertools::Itertools;
use solvefolio_scenario::{Plan, Slot, Step};

use super::Runtimes;

const LANES: usize = 16;
/// Chances are kept above this, since subnormal numbers are slow.
const NEGLIGIBLE: f32 = 1e-12;

/// One number for each of sixteen training instances.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct BeliefLanes([f32; LANES]);

/// A run whose budget is in cutoffs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub algorithm: usize,
    pub budget: f32,
    /// The budget to the power of the shape.
    power: f32,
}

#[derive(Clone)]
pub struct Belief {
    /// They sum to 1.
    weights: Vec<BeliefLanes>,
    /// For each algorithm and then block, as in [`Runtimes`].
    cells: Vec<[BeliefLanes; 2]>,
    /// For each algorithm, the power of the longest budget that it is known to outlast.
    outlasted: Vec<f32>,
    shape: f32,
    /// Seconds in a cutoff.
    pub unit: f64,
    /// The time to share out, in cutoffs.
    pub time: f32,
    /// From how many single algorithms a search starts.
    pub starts: usize,
    /// What a timeout costs beyond the time spent, in cutoffs.
    fine: f32,
}

#[inline(always)]
fn load<S: Simd>(simd: S, block: &BeliefLanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, &block.0)
}

/// Adds in a fixed order, so that the sum is the same with any instruction set.
#[inline(always)]
fn total<S: Simd>(sums: f32x16<S>) -> f32 {
    let (low, high) = sums.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

impl Belief {
    /// The belief before anything has been tried, under a time limit of `limit` seconds.
    pub fn new(runtimes: &Runtimes, rows: &[(u32, f32)], limit: f64) -> Self {
        let stretches = &runtimes.stretches;
        let blocks = (rows.len() * stretches.len()).div_ceil(LANES);
        let mut weights = vec![BeliefLanes::default(); blocks];
        let mut cells = vec![[BeliefLanes::default(); 2]; blocks * runtimes.algorithms];
        for (index, (stretch, &(row, weight))) in stretches.iter().cartesian_product(rows).enumerate() {
            let (block, lane) = (index / LANES, index % LANES);
            weights[block].0[lane] = weight * stretch.weight;
            for (cell, &[time, rate]) in cells[block..].iter_mut().step_by(blocks).zip(runtimes.row(row)) {
                (cell[0].0[lane], cell[1].0[lane]) = (time * stretch.time, rate * stretch.rate);
            }
        }
        // Far beyond the training cutoff nothing is known, and the powers would overflow.
        let time = (limit / runtimes.cutoff).min(30.0);
        let mut belief = Self {
            weights,
            cells,
            outlasted: vec![0.0; runtimes.algorithms],
            shape: runtimes.shape as f32,
            unit: limit / time,
            time: time as f32,
            starts: 1,
            fine: ((runtimes.penalty - 1.0) * time) as f32,
        };
        belief.normalise();
        belief
    }

    pub fn algorithms(&self) -> usize {
        self.outlasted.len()
    }

    pub fn run(&self, algorithm: usize, budget: f32) -> Run {
        Run { algorithm, budget, power: libm::powf(budget, self.shape) }
    }

    /// The run of `slot`, where one without a budget gets all the time.
    pub fn run_of(&self, slot: &Slot) -> Run {
        self.run(slot.algorithm, slot.budget.map_or(self.time, |seconds| (seconds / self.unit) as f32))
    }

    /// The runs of `schedule`, as far as the time goes.
    pub fn runs_of(&self, schedule: &[Slot]) -> Vec<Run> {
        let fit = |left: &mut f32, slot| {
            let budget = self.run_of(slot).budget.min(*left);
            *left -= budget;
            Some(self.run(slot.algorithm, budget))
        };
        schedule.iter().scan(self.time, fit).collect()
    }

    /// Takes away `seconds` that have been spent.
    pub fn spend(&mut self, seconds: f64) {
        self.time = (self.time - (seconds / self.unit) as f32).max(0.0);
    }

    /// Bayes' rule for the news that `run` did not solve the instance. Gives the chance that this had.
    pub fn observe_failure(&mut self, run: Run) -> f32 {
        let (before, blocks) = (self.outlasted[run.algorithm], self.weights.len());
        let after = before.max(run.power);
        for (weights, [_, rates]) in self.weights.iter_mut().zip(&self.cells[run.algorithm * blocks..]) {
            for (weight, rate) in weights.0.iter_mut().zip(rates.0) {
                *weight *= ((1.0 + before * rate) / (1.0 + after * rate)).max(NEGLIGIBLE);
            }
        }
        self.outlasted[run.algorithm] = after;
        self.normalise()
    }

    fn normalise(&mut self) -> f32 {
        let sum: f32 = self.weights.iter().flat_map(|block| block.0).sum();
        self.weights.iter_mut().flat_map(|block| &mut block.0).for_each(|weight| *weight /= sum);
        sum
    }

    /// The chance that `run` fails and the time that it is expected to take, on the instances of `block`.
    #[inline(always)]
    fn outcome<S: Simd>(&self, simd: S, block: usize, run: Run, outlasted: f32) -> (f32x16<S>, f32x16<S>) {
        let [times, rates] = &self.cells[run.algorithm * self.weights.len() + block];
        let (quick, rates) = (load(simd, times).min(run.budget), load(simd, rates));
        let fails = (rates * outlasted + 1.0) / (rates * run.power.max(outlasted) + 1.0);
        (fails, quick + fails * (-quick + run.budget))
    }

    /// Calls `each` with every block's index and expected losses under `runs`.
    #[inline(always)]
    fn losses<S: Simd>(&self, simd: S, runs: &[Run], mut each: impl FnMut(usize, f32x16<S>)) {
        let mut outlasted = [0.0; super::search::MOST_RUNS];
        for (index, run) in runs.iter().enumerate() {
            let earlier = runs[..index].iter().filter(|earlier| earlier.algorithm == run.algorithm);
            outlasted[index] =
                earlier.fold(self.outlasted[run.algorithm], |most, earlier| most.max(earlier.power));
        }
        for block in 0..self.weights.len() {
            let mut loss = f32x16::splat(simd, self.fine);
            for (&run, &outlasted) in runs.iter().zip(&outlasted).rev() {
                let (fails, time) = self.outcome(simd, block, run, outlasted);
                loss = time + fails * loss;
            }
            each(block, loss);
        }
    }

    /// The expected loss of `runs`, in cutoffs.
    pub fn loss(&self, runs: &[Run]) -> f32 {
        dispatch!(Level::new(), simd => {
            let mut sums = f32x16::splat(simd, 0.0);
            self.losses(simd, runs, #[inline(always)] |block, loss| sums += loss * load(simd, &self.weights[block]));
            total(sums)
        })
    }

    /// For each of `algorithms`, the expected loss of running it for `budget` and then `runs`, which must not have it.
    pub fn losses_with_first(&self, algorithms: &[usize], budget: f32, runs: &[Run], losses: &mut Vec<f32>) {
        let (mut rest, first) = (vec![BeliefLanes::default(); self.weights.len()], self.run(0, budget));
        losses.clear();
        dispatch!(Level::new(), simd => {
            self.losses(simd, runs, #[inline(always)] |block, loss| loss.store_array(&mut rest[block].0));
            for &algorithm in algorithms {
                let mut sums = f32x16::splat(simd, 0.0);
                for (block, (weights, rest)) in self.weights.iter().zip(&rest).enumerate() {
                    let (fails, time) = self.outcome(simd, block, Run { algorithm, ..first }, self.outlasted[algorithm]);
                    sums += load(simd, weights) * (time + fails * load(simd, rest));
                }
                losses.push(total(sums));
            }
        });
    }

    /// The chance that `run` solves the instance, and the time that it is expected to take.
    pub fn prospect(&self, run: Run) -> (f32, f32) {
        dispatch!(Level::new(), simd => {
            let (mut chance, mut time) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
            for (block, weights) in self.weights.iter().enumerate() {
                let (fails, takes) = self.outcome(simd, block, run, self.outlasted[run.algorithm]);
                chance += load(simd, weights) * (-fails + 1.0);
                time += load(simd, weights) * takes;
            }
            (total(chance), total(time))
        })
    }

    /// The chance that some run of `plan` solves the instance.
    pub fn chance(mut self, plan: &Plan) -> f64 {
        let mut fails = 1.0;
        for steps in &plan.cores {
            let slots = steps.iter().filter_map(Step::slot);
            self.runs_of(&slots.collect_vec()).into_iter().for_each(|run| fails *= self.observe_failure(run));
        }
        f64::from(1.0 - fails).max(0.0)
    }

    /// Marks the run of `schedule` that is likeliest to be the one that solves the instance.
    pub fn mark_favourite(mut self, schedule: &mut [Slot]) {
        let mut unsolved = 1.0;
        let chances = self.runs_of(schedule).into_iter().map(|run| {
            let before = unsolved;
            unsolved *= self.observe_failure(run);
            before - unsolved
        });
        chances
            .position_max_by(f32::total_cmp)
            .into_iter()
            .for_each(|index| schedule[index].favourite = true);
    }

    /// How many seconds `schedule` is expected to lose against knowing which training instance this one is like.
    pub fn regret(&self, schedule: &[Slot]) -> f64 {
        let clairvoyant = dispatch!(Level::new(), simd => {
            let mut sums = f32x16::splat(simd, 0.0);
            let whole = self.run(0, self.time);
            for (block, weights) in self.weights.iter().enumerate() {
                let mut best = f32x16::splat(simd, f32::MAX);
                for (algorithm, &outlasted) in self.outlasted.iter().enumerate() {
                    let (fails, time) = self.outcome(simd, block, Run { algorithm, ..whole }, outlasted);
                    best = best.min(time + fails * self.fine);
                }
                sums += best * load(simd, weights);
            }
            total(sums)
        });
        f64::from(self.loss(&self.runs_of(schedule)) - clairvoyant) * self.unit
    }

    /// The belief of a core that works beside one that follows `runs`: an instance counts by what it costs there.
    pub fn beside(&mut self, runs: &[Run]) {
        let mut weights = self.weights.clone();
        dispatch!(Level::new(), simd => self.losses(simd, runs, #[inline(always)] |block, loss| {
            (loss * load(simd, &weights[block])).store_array(&mut weights[block].0)
        }));
        self.weights = weights;
        for run in runs {
            self.outlasted[run.algorithm] = self.outlasted[run.algorithm].max(run.power);
        }
        self.normalise();
    }
}
