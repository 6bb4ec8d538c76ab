//! Selectors side by side, with intervals from a paired bootstrap over instances.

use itertools::Itertools;
use rand::Rng as _;
use rayon::prelude::*;
use serde::Serialize;
use solvefolio_scenario::{Dataset, Losses, Scores};

const RESAMPLES: usize = 1000;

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

/// How one selector does on one scenario, or on average. Its figures are none where there is no gap to close.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    /// Its name.
    pub selector: String,
    /// The share of the gap that it closes.
    pub gap: Option<Estimate>,
    /// Its gap closed less that of the row's best selector, on the same instances.
    pub against_best: Option<Estimate>,
    /// None for an average.
    #[serde(flatten)]
    pub scores: Option<Scores>,
}

/// The selectors on one scenario.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Its name.
    pub scenario: String,
    /// In the order given.
    pub selectors: Vec<Standing>,
}

/// Selectors on scenarios.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// In the order given.
    pub scenarios: Vec<Row>,
    /// Means over the scenarios that have a gap, of the selectors that ran on all of those.
    pub mean: Vec<Standing>,
}

/// A selector's gap closed on the instances as they are, and then on each resample.
type Gaps<'a> = (&'a str, Vec<f64>);

/// Compares the cross-validated losses of named selectors on each scenario.
pub fn compare(results: &[(&Dataset, Vec<(&str, &Losses)>)], seed: u64) -> Comparison {
    let (mut scenarios, mut with_gap) = (Vec::new(), Vec::new());
    for (index, (data, losses)) in results.iter().enumerate() {
        let gaps = resampled_gaps(losses, solvefolio_learn::derive_seed(seed, index));
        let mut selectors = standings(&gaps);
        selectors
            .iter_mut()
            .zip(losses)
            .for_each(|(standing, (_, losses))| standing.scores = Some(losses.scores(data)));
        scenarios.push(Row { scenario: data.name.clone(), selectors });
        if gaps.first().is_some_and(|(_, gaps)| gaps[0].is_finite()) {
            with_gap.push(gaps);
        }
    }
    let means = with_gap.first().into_iter().flatten().filter_map(|&(name, _)| {
        let own: Vec<_> =
            with_gap.iter().map(|row| row.iter().find(|(other, _)| *other == name)).collect::<Option<_>>()?;
        let mean = |sample: usize| own.iter().map(|(_, gaps)| gaps[sample]).sum::<f64>() / own.len() as f64;
        Some((name, (0..=RESAMPLES).map(mean).collect()))
    });
    Comparison { scenarios, mean: standings(&means.collect_vec()) }
}

fn resampled_gaps<'a>(losses: &[(&'a str, &Losses)], seed: u64) -> Vec<Gaps<'a>> {
    let Some((_, Losses { single_best, virtual_best, .. })) = losses.first() else { return Vec::new() };
    let count = single_best.len();
    let gaps_on = |sample: usize| {
        let mut rng = solvefolio_learn::rng(seed, sample);
        let rows =
            (0..count).map(|row| if sample == 0 { row } else { rng.gen_range(0..count) }).collect_vec();
        let gain = |losses: &[f64]| rows.iter().map(|&row| single_best[row] - losses[row]).sum::<f64>();
        let gap = gain(virtual_best);
        losses.iter().map(|(_, losses)| gain(&losses.selector) / gap).collect_vec()
    };
    let samples: Vec<_> = (0..=RESAMPLES).into_par_iter().map(gaps_on).collect();
    losses
        .iter()
        .enumerate()
        .map(|(index, (name, _))| (*name, samples.iter().map(|gaps| gaps[index]).collect()))
        .collect()
}

fn standings(gaps: &[Gaps]) -> Vec<Standing> {
    let Some((_, best)) = gaps.iter().max_by(|a, b| a.1[0].total_cmp(&b.1[0])) else { return Vec::new() };
    let standing = |(name, own): &Gaps| Standing {
        selector: name.to_string(),
        gap: estimate(own),
        against_best: estimate(&own.iter().zip(best).map(|(own, best)| own - best).collect_vec()),
        scores: None,
    };
    gaps.iter().map(standing).collect()
}

/// The percentile interval. A resample that happens to have no gap says nothing.
fn estimate(samples: &[f64]) -> Option<Estimate> {
    let sorted =
        samples.iter().filter(|sample| sample.is_finite()).sorted_by(|a, b| a.total_cmp(b)).collect_vec();
    let tail = sorted.len() / 40;
    samples[0].is_finite().then(|| Estimate {
        value: samples[0],
        low: *sorted[tail],
        high: *sorted[sorted.len() - 1 - tail],
    })
}
