//! What the other runs say of one run: those on similar instances, and those of other algorithms on its own.
//!
//! No signal of a run depends on that run, so a regression on them learns what they are worth for a run not made.

use std::array::from_fn;

use itertools::Itertools;

use super::hazard::{PerSpan, SPANS, Tally};
use super::peers::{Peer, peers};
use super::record::Tallies;
use super::smoothing::Smoothing;
use crate::schedule::Weighted;

pub const SIGNALS: usize = 12;

/// What each signal is worth before any run is seen, in the order of [`Signals::of_row`].
pub const USUAL_WORTH: [f32; SIGNALS] = [-0.3, 1.2, -0.1, -0.4, 0.3, 0.6, 0.2, -0.1, 0.0, 0.5, 1.0, 0.15];

/// The reach of a ratio that hardly tells spans apart: see [`Tally::ratio`].
const ANY_TIME: f32 = 0.95;
/// The prior of a ratio over the runs on one instance.
const OWN_PRIOR: f32 = 0.05;
/// The spans from here on decide whether a run times out.
const LATE: usize = SPANS - 3;

pub struct Signals<'a> {
    record: &'a Tallies<'a>,
    /// Each algorithm's hazard over all instances. Signals are successes against those that it predicts.
    usual: Vec<PerSpan>,
    /// For each algorithm.
    peers: Vec<Vec<Peer>>,
}

impl<'a> Signals<'a> {
    pub fn new(record: &'a Tallies<'a>) -> Self {
        let usual = record.baselines(&record.totals(|_, _| [1.0; SPANS]));
        Self { peers: peers(record, &usual), record, usual }
    }

    /// For each algorithm, each signal in each span. `similar` are other rows, with weights that sum to 1.
    pub fn of_row(&self, row: usize, similar: &Weighted) -> Vec<[PerSpan; SIGNALS]> {
        let Smoothing { local_reach, similar_prior, .. } = self.record.smoothing;
        let algorithms = self.usual.len();
        let mut near = vec![Tally::default(); algorithms];
        for &(other, weight) in similar {
            near.iter_mut().zip(self.record.row(other as usize)).for_each(|(sum, run)| sum.add(weight, run));
        }
        let near = self.expected(&near);
        let own = self.expected(self.record.row(row));
        let all_near = sum(near.iter().map(|tally| (tally, 1.0 / algorithms as f32)));
        let hardness_near = logarithm(all_near.ratio(local_reach, similar_prior));
        let all_own = sum(own.iter().map(|tally| (tally, 1.0)));
        let fastest = self.two_fastest(row);

        let of_algorithm = |algorithm: usize| {
            let peers = self.peers[algorithm].iter();
            let peers_own = sum(peers.clone().map(|peer| (&own[peer.algorithm], peer.likeness)));
            let peers_near = sum(peers.clone().map(|peer| (&near[peer.algorithm], peer.likeness)));
            let successful = peers.filter_map(|peer| Some((peer, self.record.success(row, peer.algorithm)?)));
            let guide = successful.max_by(|a, b| a.0.precision().total_cmp(&b.0.precision()));
            let mut others = all_own;
            others.add(-1.0, &own[algorithm]);
            let itself_near = logarithm(near[algorithm].ratio(ANY_TIME, similar_prior));
            // How many spans each span lies behind the fastest other algorithm; far ahead if there is none.
            let rival = fastest.iter().find(|(other, _)| *other != algorithm).map_or(f32::MAX, |run| run.1);
            let behind: PerSpan = from_fn(|span| span as f32 + 0.5 - rival);
            [
                [1.0; SPANS],
                logarithm(near[algorithm].ratio(local_reach, similar_prior)),
                itself_near,
                hardness_near,
                logarithm(others.ratio(local_reach, OWN_PRIOR)),
                logarithm(peers_own.ratio(local_reach, OWN_PRIOR)),
                logarithm(peers_own.ratio(ANY_TIME, OWN_PRIOR)),
                logarithm(peers_near.ratio(local_reach, 2.0 * similar_prior)),
                behind.map(|spans| ((spans - 1.0) / 3.0).clamp(0.0, 2.0)),
                behind.map(|spans| (spans + 1.0).clamp(0.0, 1.0)),
                guide.map_or([0.0; SPANS], |(peer, time)| peer.overdue(time)),
                from_fn(|span| if span >= LATE { itself_near[span] } else { 0.0 }),
            ]
        };
        (0..algorithms).map(of_algorithm).collect()
    }

    fn expected(&self, tallies: &[Tally]) -> Vec<Tally> {
        tallies.iter().zip(&self.usual).map(|(tally, usual)| tally.under(usual)).collect()
    }

    /// The algorithms that solved the instance first, with their times in spans.
    fn two_fastest(&self, row: usize) -> Vec<(usize, f32)> {
        let success = |algorithm| Some((algorithm, self.record.success(row, algorithm)?));
        (0..self.usual.len()).filter_map(success).k_smallest_by(2, |a, b| a.1.total_cmp(&b.1)).collect()
    }
}

#[inline]
fn sum<'a>(tallies: impl Iterator<Item = (&'a Tally, f32)>) -> Tally {
    let mut sum = Tally::default();
    tallies.for_each(|(tally, weight)| sum.add(weight, tally));
    sum
}

/// The bits of a float are its logarithm to within 0.06, which is enough for a signal and a tenth of the time.
#[inline]
fn logarithm(values: PerSpan) -> PerSpan {
    const PER_BIT: f32 = std::f32::consts::LN_2 / (1 << (f32::MANTISSA_DIGITS - 1)) as f32;
    values.map(|value| (value.to_bits() as i32).wrapping_sub(1f32.to_bits() as i32) as f32 * PER_BIT)
}
