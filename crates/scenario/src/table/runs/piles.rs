//! Time limits below the cutoff, which show as piles of runs that end at one time.

use std::collections::HashSet;

use itertools::Itertools;

use crate::{RunRecord, Status};

/// Marks timeouts as capped where an algorithm's pile up well before the cutoff, and puts the others at the
/// cutoff. Returns each such algorithm with the time of a pile.
pub(super) fn settle_timeouts(runs: &mut [RunRecord], algorithms: usize, cutoff: f64) -> Vec<(usize, f64)> {
    let mut timeouts = vec![0; algorithms];
    let mut early = vec![Vec::new(); algorithms];
    for (index, run) in runs.iter_mut().enumerate().filter(|(_, run)| run.status == Status::Timeout) {
        timeouts[run.algorithm] += 1;
        match run.values[0] {
            seconds if seconds > 0.0 && seconds < 0.9 * cutoff => early[run.algorithm].push((seconds, index)),
            seconds if !seconds.is_finite() => run.values[0] = cutoff,
            _ => {}
        }
    }
    let mut piles = Vec::new();
    for (algorithm, (mut early, timeouts)) in early.into_iter().zip(timeouts).enumerate() {
        early.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut rest = &early[..];
        while let Some(&(first, _)) = rest.first() {
            // A limit is overshot by a little, and timeouts on the wall clock scatter far more.
            let size = rest.partition_point(|&(seconds, _)| seconds <= 1.02 * first);
            let is_pile = size >= timeouts.clamp(2, 3) && 10 * size >= timeouts;
            let (taken, later) = rest.split_at(if is_pile { size } else { 1 });
            if is_pile {
                taken.iter().for_each(|&(_, index)| runs[index].status = Status::Capped);
                piles.push((algorithm, first));
            }
            rest = later;
        }
    }
    piles
}

/// Runs that count as solved, but end at one round time after which none does.
pub(super) struct Ceiling {
    pub seconds: f64,
    pub runs: usize,
    pub algorithms: Vec<usize>,
    /// Whether no algorithm's runs go on longer, so that it was the limit of the whole table.
    pub is_the_tables: bool,
}

/// The highest ceiling below `cutoff`, in a table that does not say how its runs ended.
pub(super) fn ceiling(runs: &[RunRecord], algorithms: usize, cutoff: f64) -> Option<Ceiling> {
    let mut longest = vec![0.0f64; algorithms];
    runs.iter().for_each(|run| longest[run.algorithm] = longest[run.algorithm].max(run.values[0]));
    let limits = longest.iter().map(|&seconds| round_limit(seconds).filter(|&limit| limit < 0.99 * cutoff));
    let limits = limits.collect_vec();
    let seconds = limits.iter().flatten().copied().reduce(f64::max)?;
    let is_suspect = |run: &&RunRecord| run.status == Status::Ok && limits[run.algorithm] == Some(seconds);
    let (piled, below): (Vec<_>, Vec<_>) =
        runs.iter().filter(is_suspect).partition(|run| run.values[0] >= 0.999 * seconds);
    // Measured times differ from each other. In a table of a few typed-in values, a pile means nothing.
    let mut distinct = HashSet::new();
    let are_measured =
        below.iter().any(|run| distinct.insert(run.values[0].to_bits()) && distinct.len() == 10)
            || distinct.len() == below.len() && below.len() > 2;
    let sharers = piled.iter().map(|run| run.algorithm).unique().collect_vec();
    let is_highest = longest.iter().all(|&other| other <= 1.01 * seconds);
    let is_the_tables = is_highest && (sharers.len() > 1 || piled.len() >= 10 && distinct.len() >= 10);
    (piled.len() > 2 && are_measured).then_some(Ceiling {
        seconds,
        runs: piled.len(),
        algorithms: sharers,
        is_the_tables,
    })
}

/// The time limit that someone may have set, if a run that was stopped by it took `seconds`.
fn round_limit(seconds: f64) -> Option<f64> {
    let two_digits = 10f64.powf((seconds.log10().floor() - 1.0).max(0.0));
    let rounded = [two_digits, 60.0].map(|unit| (seconds / unit).round() * unit);
    rounded.into_iter().find(|&limit| limit > 0.0 && (0.999 * limit..=1.005 * limit).contains(&seconds))
}
