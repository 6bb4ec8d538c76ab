//! Bootstrap intervals and paired permutation tests on differences between losses.

use itertools::Itertools;
use ndarray::{Array1, Array2, Axis, Zip};
use rand::Rng as _;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;
use solvefolio_learn::{derive_seed, rng};

/// Tests reject below this p-value, and intervals miss this often.
pub const LEVEL: f64 = 0.05;

const RESAMPLES: usize = 1000;
/// Enough for a p-value to stay under the level after a correction for a hundred tests.
const PERMUTATIONS: usize = 10_000;
/// More units than this are pooled at random. Pools are as independent as their units, and bound the work.
const MOST_UNITS: usize = 2048;

/// A figure with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// On the instances as they are.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

/// The least and the most that a figure can be: on the data as it is, and then on each resample. The two differ
/// only where runs are unknown or capped.
#[derive(Clone, Debug)]
pub(super) struct Samples(pub [Array1<f64>; 2]);

impl Samples {
    /// `value` with the percentile interval. A resample on which the figure is not defined says nothing.
    pub fn estimate(&self, value: f64) -> Option<Estimate> {
        let [least, most] = self.0.each_ref().map(|samples| {
            let defined = samples.iter().skip(1).copied().filter(|sample| !sample.is_nan());
            defined.sorted_by(f64::total_cmp).collect_vec()
        });
        let tail = |samples: &[f64]| (samples.len() as f64 * LEVEL / 2.0) as usize;
        let low = *least.get(tail(&least))?;
        let high = *most.iter().nth_back(tail(&most))?;
        Some(Estimate { value, low, high })
    }

    /// Its share of `whole`, which is never negative. There is no share of nothing.
    pub fn share_of(&self, whole: &Self) -> Self {
        let [narrowest, widest] = &whole.0;
        let end = |end: usize, outwards: f64| {
            Zip::from(&self.0[end]).and(narrowest).and(widest).map_collect(|&part, &narrowest, &widest| {
                match part * outwards > 0.0 {
                    _ if widest == 0.0 => f64::NAN,
                    true => part / narrowest,
                    false => part / widest,
                }
            })
        };
        Self([end(0, -1.0), end(1, 1.0)])
    }

    /// The mean of several figures, of which there must be one.
    pub fn mean(figures: &[Self]) -> Self {
        Self([0, 1].map(|end| {
            let total = figures.iter().fold(Array1::zeros(1 + RESAMPLES), |sum, figure| sum + &figure.0[end]);
            total / figures.len() as f64
        }))
    }
}

/// For each seed and instance, the least and the most by which one loss is lower than another.
pub(super) type Gains = Vec<Vec<[f64; 2]>>;

/// Draws of units and seeds, which all comparisons on one scenario share.
///
/// A unit is a set of instances that are not independent of each other, and so are drawn together.
pub(super) struct Resampler {
    /// Each instance's unit, counted from 0.
    units: Vec<usize>,
    /// Shape (1 + resamples, units): how often each unit is drawn, over the number of instances drawn.
    unit_weights: Array2<f64>,
    /// Shape (1 + resamples, seeds): each seed's share of the draws.
    seed_weights: Array2<f64>,
    /// For each eight units and each permutation, which of them swap sides. The first permutation swaps none.
    swaps: Vec<Vec<u8>>,
}

impl Resampler {
    /// For instances with these labels of `units`, each scored with so many `seeds`.
    pub fn new(units: &[usize], seeds: usize, seed: u64) -> Self {
        let mut labels = units.iter().copied().sorted().dedup().collect_vec();
        labels.shuffle(&mut rng(seed, 0));
        let count = labels.len().min(MOST_UNITS);
        let mut pools = vec![0; units.iter().max().map_or(0, |last| last + 1)];
        labels.iter().enumerate().for_each(|(index, &label)| pools[label] = index % count);
        let units = units.iter().map(|&label| pools[label]).collect_vec();

        let mut sizes = Array1::<f64>::zeros(count);
        units.iter().for_each(|&unit| sizes[unit] += 1.0);
        let draws = draws_of(count, derive_seed(seed, 1));
        let instances_drawn = draws.dot(&sizes).insert_axis(Axis(1));
        Self {
            units,
            unit_weights: draws / instances_drawn,
            seed_weights: draws_of(seeds, derive_seed(seed, 2)) / seeds as f64,
            swaps: swaps_of(count, derive_seed(seed, 3)),
        }
    }

    /// The mean gain under the bootstrap, which draws both units and seeds.
    pub fn bootstrap(&self, gains: &Gains) -> Samples {
        let totals = [0, 1].map(|end| self.totals(gains, end));
        let means = |totals: &Array2<f64>| {
            let by_seed = totals.rows().into_iter().zip(self.seed_weights.columns());
            by_seed.fold(Array1::zeros(1 + RESAMPLES), |means, (totals, weights)| {
                means + self.unit_weights.dot(&totals) * weights
            })
        };
        let least = means(&totals[0]);
        let most = if totals[0] == totals[1] { least.clone() } else { means(&totals[1]) };
        Samples([least, most])
    }

    /// The two-sided p-value of the paired permutation test that there is no gain, on the means over seeds.
    /// Runs that are unknown are taken to speak against a difference.
    pub fn p_value(&self, gains: &Gains) -> f64 {
        let [least, most] = [0, 1].map(|end| self.totals(gains, end).sum_axis(Axis(0)).to_vec());
        let totals = match () {
            _ if least.iter().sum::<f64>() > 0.0 => least,
            _ if most.iter().sum::<f64>() < 0.0 => most,
            _ => return 1.0,
        };
        let mut permuted = vec![0.0; self.swaps[0].len()];
        for (eight, swaps) in totals.chunks(8).zip(&self.swaps) {
            let sums = signed_sums(eight);
            permuted.iter_mut().zip(swaps).for_each(|(total, &swap)| *total += sums[usize::from(swap)]);
        }
        let rounding = 1e-12 * totals.iter().map(|total| total.abs()).sum::<f64>();
        let as_large = permuted.iter().filter(|total| total.abs() >= permuted[0].abs() - rounding);
        as_large.count() as f64 / permuted.len() as f64
    }

    /// One end of the gains, summed into the shape (seeds, units).
    fn totals(&self, gains: &Gains, end: usize) -> Array2<f64> {
        let mut totals = Array2::zeros((gains.len(), self.unit_weights.ncols()));
        for (mut totals, gains) in totals.rows_mut().into_iter().zip(gains) {
            self.units.iter().zip(gains).for_each(|(&unit, gain)| totals[unit] += gain[end]);
        }
        totals
    }
}

/// How often each of `count` things is drawn: once in the first row, and with replacement in the others.
fn draws_of(count: usize, seed: u64) -> Array2<f64> {
    let mut draws = vec![0.0; (1 + RESAMPLES) * count];
    draws[..count].fill(1.0);
    draws.par_chunks_mut(count).enumerate().skip(1).for_each(|(resample, drawn)| {
        let mut rng = rng(seed, resample);
        (0..count).for_each(|_| drawn[rng.gen_range(0..count)] += 1.0);
    });
    Array2::from_shape_vec((1 + RESAMPLES, count), draws).expect("a row for each resample")
}

/// Every way to swap some of `count` units if there are few, which makes the test exact, and else random ones.
fn swaps_of(count: usize, seed: u64) -> Vec<Vec<u8>> {
    let swaps_at = |byte: usize| {
        if count <= PERMUTATIONS.ilog2() as usize {
            return (0..1usize << count).map(|way| (way >> (8 * byte)) as u8).collect();
        }
        let mut swaps = vec![0; PERMUTATIONS];
        rng(seed, byte).fill(&mut swaps[1..]);
        swaps
    };
    (0..count.div_ceil(8)).map(swaps_at).collect()
}

/// For each byte, the sum of up to eight `values` with those negated whose bits are set.
fn signed_sums(values: &[f64]) -> [f64; 256] {
    let mut sums = [values.iter().sum(); 256];
    for byte in 1..256usize {
        let lowest = values.get(byte.trailing_zeros() as usize).unwrap_or(&0.0);
        sums[byte] = sums[byte & (byte - 1)] - 2.0 * lowest;
    }
    sums
}

/// Holm's correction: p-values by which any of the true hypotheses is rejected no more often than the level.
pub(super) fn holm(p_values: &[f64]) -> Vec<f64> {
    let count = p_values.len();
    let mut corrected = vec![0.0; count];
    let mut highest = 0.0;
    for (rank, test) in (0..count).sorted_by(|&a, &b| p_values[a].total_cmp(&p_values[b])).enumerate() {
        highest = (p_values[test] * (count - rank) as f64).clamp(highest, 1.0);
        corrected[test] = highest;
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    fn known(gains: impl IntoIterator<Item = f64>) -> Vec<[f64; 2]> {
        gains.into_iter().map(|gain| [gain; 2]).collect()
    }

    fn independent(instances: usize, seeds: usize, seed: u64) -> Resampler {
        Resampler::new(&Vec::from_iter(0..instances), seeds, seed)
    }

    /// Small differences, with a few as large as those that timeouts make.
    fn worked_example() -> Vec<f64> {
        let gain = |i: i32| i * 37 % 101 - 40 + 900 * (i32::from(i % 25 == 0) - i32::from(i == 13));
        (0..200).map(|i| f64::from(gain(i))).collect()
    }

    // The expected values are SciPy 1.17's, from `permutation_test((gains,), np.mean, permutation_type="samples")`
    // and `bootstrap(..., method="percentile")`, exact or with at least 100,000 resamples.
    #[test]
    fn p_values_agree_with_scipy() {
        let few = [12.0, -3.0, 40.0, 7.0, 0.0, 990.0, -15.0, 22.0, 5.0, 31.0, -2.0, 9.0];
        assert_eq!(independent(12, 1, 1).p_value(&vec![known(few)]), 0.0390625);
        assert_eq!(independent(12, 1, 1).p_value(&vec![known(few.map(|gain| -gain))]), 0.0390625);
        let p_value = independent(200, 1, 1).p_value(&vec![known(worked_example())]);
        assert!((p_value - 0.00113).abs() < 0.0007, "{p_value}");
    }

    #[test]
    fn intervals_agree_with_scipy() {
        let resampler = independent(200, 1, 1);
        let gain = resampler.bootstrap(&vec![known(worked_example())]);
        let Estimate { low, high, .. } = gain.estimate(41.545).unwrap();
        assert!((gain.0[0][0] - 41.545).abs() < 1e-9);
        assert!((low - 16.93).abs() < 2.5 && (high - 69.10).abs() < 2.5, "{low} to {high}");
        let gap = resampler.bootstrap(&vec![known(worked_example().iter().map(|gain| gain.abs() + 20.0))]);
        let Estimate { low, high, .. } = gain.share_of(&gap).estimate(0.486).unwrap();
        assert!((low - 0.237).abs() < 0.025 && (high - 0.657).abs() < 0.025, "{low} to {high}");
    }

    #[test]
    fn holm_multiplies_by_the_tests_that_are_left() {
        assert_eq!(holm(&[0.25, 0.015625, 0.75, 0.0625, 0.0625]), [0.5, 0.078125, 0.75, 0.25, 0.25]);
        assert_eq!(holm(&[0.75, 0.625]), [1.0, 1.0]);
    }

    /// The share of 1,000 trials in which two equally good solvers differ by the test. Each of 40 draws of their
    /// PAR10 stands for `copies` instances, which `units` label.
    fn false_alarms(copies: usize, units: &[usize]) -> f64 {
        let rejects = |&trial: &usize| {
            let mut rng = rng(7, trial);
            let mut loss = || if rng.gen_bool(0.2) { 1000.0 } else { rng.gen_range(0.0..100.0) };
            let gains = known((0..40).flat_map(|_| vec![loss() - loss(); copies]));
            Resampler::new(units, 1, trial as u64).p_value(&vec![gains]) < LEVEL
        };
        (0..1000).filter(rejects).count() as f64 / 1000.0
    }

    #[test]
    fn without_a_difference_the_test_rejects_as_often_as_its_level_says() {
        let families = (0..160).map(|row| row / 4).collect_vec();
        let rate = false_alarms(4, &families);
        assert!((0.035..0.065).contains(&rate), "{rate}");
        assert!(false_alarms(4, &Vec::from_iter(0..160)) > 0.2, "members of a family are not independent");
    }

    #[test]
    fn intervals_cover_what_the_seeds_disagree_on() {
        let gains = [-1.0, 1.0, 2.0, 3.0, 5.0].map(|gain| known([gain; 50])).to_vec();
        let Estimate { low, high, .. } = independent(50, 5, 1).bootstrap(&gains).estimate(2.0).unwrap();
        assert!(low < 0.5 && high > 3.5, "{low} to {high}");
    }

    #[test]
    fn unknown_runs_widen_the_interval_and_speak_against_a_difference() {
        let resampler = independent(30, 1, 1);
        let mut gains = vec![known([1.0; 30])];
        assert!(resampler.p_value(&gains) < 0.001);
        gains[0][..10].fill([-5.0, 5.0]);
        let Estimate { low, high, .. } = resampler.bootstrap(&gains).estimate(1.0).unwrap();
        assert!(low < -1.0 && high > 7.0 / 3.0);
        assert_eq!(resampler.p_value(&gains), 1.0);
    }

    #[test]
    fn pooling_many_instances_keeps_the_width_of_the_interval() {
        // Gains of ±1 have a standard error of 1 / √n.
        let gains = vec![known((0..40_000).map(|row| f64::from(row % 2 * 2 - 1)))];
        let Estimate { low, high, .. } = independent(40_000, 1, 1).bootstrap(&gains).estimate(0.0).unwrap();
        assert!(((high - low) / (2.0 * 1.96 / 200.0) - 1.0).abs() < 0.1, "{low} to {high}");
    }
}
