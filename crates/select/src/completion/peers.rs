//! Which algorithms behave alike, so that one's run on an instance speaks for another's.

use std::array::from_fn;

use itertools::Itertools;
use ndarray::Array2;

use super::hazard::{PerSpan, Tally};
use super::record::Tallies;

const MOST_PEERS: usize = 10;

/// Another algorithm that succeeds where this one does.
pub struct Peer {
    pub algorithm: usize,
    /// 1 for the most alike.
    pub likeness: f32,
    /// How many spans later than the peer this algorithm succeeds, where both do, and the spread of that.
    lag: f32,
    spread: f32,
    /// The share of the peer's successes that this algorithm has too, where it was run.
    following: f32,
}

impl Peer {
    fn new(record: &Tallies, rows: &[usize], own: usize, algorithm: usize, likeness: f32) -> Self {
        let tried = rows.iter().filter(|&&row| record.was_run(row, own));
        let lags = tried.filter_map(|&row| {
            let peer = record.success(row, algorithm)?;
            Some(record.success(row, own).map(|own| own - peer))
        });
        let lags = lags.collect_vec();
        let count = lags.iter().flatten().count() as f32;
        let lag = lags.iter().flatten().sum::<f32>() / count.max(1.0);
        let squares: f32 = lags.iter().flatten().map(|own| (own - lag).powi(2)).sum();
        // One more row of each kind keeps a few rows from saying much.
        let spread = ((squares + 1.0) / (count + 1.0)).sqrt();
        Self { algorithm, likeness, lag, spread, following: count / (lags.len() as f32 + 1.0) }
    }

    /// How well its time foretells this algorithm's.
    pub fn precision(&self) -> f32 {
        self.following.powi(2) / self.spread
    }

    /// How overdue a success is in each span, or how premature, if the peer succeeded at this `time`.
    pub fn overdue(&self, time: f32) -> PerSpan {
        let deviations = |span: usize| (span as f32 + 0.5 - time - self.lag) / (self.spread + 0.3);
        from_fn(|span| self.following.powi(4) * deviations(span).clamp(-2.0, 2.0))
    }
}

/// Each algorithm's peers, by the correlation of the martingale residuals (successes less those that the `usual`
/// hazards predict) on the rows that both have.
pub fn peers(record: &Tallies, usual: &[PerSpan]) -> Vec<Vec<Peer>> {
    /// Added to the sums of squares, so that a few rows in common show little.
    const PRIOR: f32 = 3.0;
    let rows = record.sample();
    let table = |of: &dyn Fn(Tally) -> f32| {
        Array2::from_shape_fn((rows.len(), usual.len()), |(index, algorithm)| {
            of(record.row(rows[index])[algorithm].under(&usual[algorithm]))
        })
    };
    // Whole numbers are summed exactly, in whatever order this machine's matrix product takes them.
    let whole = |tally: Tally| {
        (8.0 * (tally.successes.iter().sum::<f32>() - tally.exposure.iter().sum::<f32>())).round()
    };
    let residuals = table(&whole).mapv(f64::from);
    let products = residuals.t().dot(&residuals) / 64.0;
    let squares =
        residuals.powi(2).t().dot(&table(&|tally| f32::from(tally.exposure[0] > 0.0)).mapv(f64::from)) / 64.0;
    let likeness = |a: usize, b: usize| {
        let scale = (squares[[a, b]] as f32 + PRIOR) * (squares[[b, a]] as f32 + PRIOR);
        (products[[a, b]] as f32 / scale.sqrt()).max(0.02).powi(4)
    };
    let of_algorithm = |own: usize| {
        let others =
            (0..usual.len()).filter(|&other| other != own).map(|other| (other, likeness(own, other)));
        let closest = others.k_largest_by(MOST_PEERS, |a, b| a.1.total_cmp(&b.1)).collect_vec();
        closest
            .iter()
            .map(|&(peer, likeness)| Peer::new(record, &rows, own, peer, likeness / closest[0].1))
            .collect()
    };
    (0..usual.len()).map(of_algorithm).collect()
}
