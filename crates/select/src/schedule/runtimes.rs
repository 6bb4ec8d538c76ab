//! Training runtimes, blurred: a similar instance takes about as long, not exactly as long.
//!
//! A recorded runtime r stands for a log-logistic distribution with median r, under which a run outlasts a
//! budget b with chance 1 / (1 + (b/r)^shape). That takes one division, where a log-normal takes an integral.

use itertools::iproduct;
use solvefolio_scenario::{Dataset, Objective, Observed};

use crate::shape::Shape;
use crate::stored::{RuntimesV1, StretchV1};

/// Shorter runtimes count as this share of the cutoff, which keeps their powers within `f32`.
pub const SHORTEST: f64 = 1e-4;

/// A timeout counts as this many cutoffs.
const CENSORED: f64 = 10.0;

/// A static schedule is searched on a sample of at most this many instances.
const PRIOR_ROWS: usize = 4096;

/// How much slower each copy of a training instance is, and its weight.
const STRETCHES: [(f32, f32); 3] = [(1.0, 1.0), (3.0, 0.4), (15.0, 0.15)];

/// Rows with their weights.
pub type Weighted = Vec<(u32, f32)>;

#[derive(Clone)]
pub struct Runtimes {
    /// For each row and then algorithm, r in cutoffs and r^-shape. An instance has one row for each draw of its runs.
    cells: Vec<[f32; 2]>,
    pub algorithms: usize,
    pub shape: f64,
    pub cutoff: f64,
    /// The k of PAR-k.
    pub penalty: f64,
    pub stretches: Vec<Stretch>,
}

/// A copy of every training instance on which all algorithms are slower by one factor.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub time: f32,
    /// `time` to the power of minus the shape.
    pub rate: f32,
    pub weight: f32,
}

impl Runtimes {
    /// Those of complete `data`, with a draw for each repetition. A quality measure has none.
    pub fn of(data: &Dataset, blur: f64) -> Self {
        let instances = data.objective.cutoff().map_or(0, |_| data.len());
        if instances > 0 && data.runs().has_one_each() {
            return Self::new(
                data.runs().iter().map(Observed::solution),
                data.algorithms.len(),
                data.objective,
                blur,
            );
        }
        let cells = iproduct!(0..instances, positions(data), 0..data.algorithms.len());
        let runtimes =
            cells.map(|(row, position, algorithm)| data.runs().at(row, algorithm, position).solution());
        Self::new(runtimes, data.algorithms.len(), data.objective, blur)
    }

    /// From rows of runtimes, none for a failure. `blur` is the standard deviation of the logarithm of a runtime.
    pub fn new(
        runtimes: impl IntoIterator<Item = Option<f64>>,
        algorithms: usize,
        objective: Objective,
        blur: f64,
    ) -> Self {
        let cutoff = objective.cutoff().unwrap_or(1.0);
        let shape = std::f64::consts::PI / 3f64.sqrt() / blur;
        let penalty = objective.unsolved() / cutoff;
        Self {
            cells: cells(runtimes, cutoff, shape),
            algorithms,
            shape,
            cutoff,
            penalty,
            stretches: vec![Stretch { time: 1.0, rate: 1.0, weight: 1.0 }],
        }
    }

    /// Allows for a new instance being much harder than those like it. Timeouts decide the score, and this lets
    /// easy neighbours say which algorithm would then be the last to time out.
    pub fn stretched(mut self) -> Self {
        let stretch = |(time, weight)| Stretch { time, rate: libm::powf(time, -self.shape as f32), weight };
        self.stretches = STRETCHES.map(stretch).into();
        self
    }

    /// Whether it fits `shape`, with equally many rows for each of so many `instances`.
    pub fn fits(&self, shape: Shape, instances: usize) -> bool {
        self.algorithms == shape.algorithms
            && Some(self.cutoff) == shape.objective.cutoff()
            && (1..=STRETCHES.len()).contains(&self.stretches.len())
            && self.rows() > 0
            && self.rows().is_multiple_of(instances)
    }

    pub fn rows(&self) -> usize {
        self.cells.len() / self.algorithms
    }

    /// About `most` rows that stand for the weighted `similar` ones among all `instances`.
    pub fn rows_like(&self, similar: &[(u32, f32)], instances: usize, most: usize) -> Weighted {
        let draws = (self.rows() / instances) as u32;
        let rows = iproduct!(similar, 0..draws)
            .map(|(&(row, weight), draw)| (row * draws + draw, weight / draws as f32));
        thin(rows.collect(), most)
    }

    /// The runtime of `algorithm` in `row`, unless it fails.
    pub fn seconds(&self, row: u32, algorithm: usize) -> Option<f64> {
        let [time, _] = self.row(row)[algorithm];
        (time <= 1.0).then(|| f64::from(time) * self.cutoff)
    }

    pub fn row(&self, row: u32) -> &[[f32; 2]] {
        &self.cells[row as usize * self.algorithms..][..self.algorithms]
    }

    /// The belief that an instance is like any of the training instances.
    pub fn prior(&self) -> Weighted {
        uniform(self.rows(), PRIOR_ROWS)
    }
}

/// What [`Runtimes`] holds for each of `runtimes`.
pub fn cells(runtimes: impl IntoIterator<Item = Option<f64>>, cutoff: f64, shape: f64) -> Vec<[f32; 2]> {
    let of_time = |time: f64| [time as f32, libm::powf(time as f32, -shape as f32)];
    let timeout = of_time(CENSORED);
    let cell =
        |runtime: Option<f64>| runtime.map_or(timeout, |seconds| of_time((seconds / cutoff).max(SHORTEST)));
    runtimes.into_iter().map(cell).collect()
}

/// The most draws of each run that are kept for `data`: fewer for a large table, in which neighbours make up for them.
pub fn most_draws(data: &Dataset) -> usize {
    (4_000_000 / data.loss.len().max(1)).clamp(2, 16)
}

/// Where the draws of an instance lie among its repetitions, from 0 to 1.
pub fn positions(data: &Dataset) -> impl Iterator<Item = f64> + Clone {
    let draws = data.runs().most_repetitions().clamp(1, most_draws(data));
    (0..draws).map(move |draw| (draw as f64 + 0.5) / draws as f64)
}

/// At most `most` evenly spaced ones of `rows` rows, with equal weights that sum to 1.
pub fn uniform(rows: usize, most: usize) -> Weighted {
    let count = rows.min(most);
    (0..count).map(|index| ((index * rows / count) as u32, 1.0 / count as f32)).collect()
}

/// At most about `most` of the rows, whose weights sum to 1. Heavy rows stay, and light ones are sampled
/// systematically, so that every set of rows keeps about its weight.
pub fn thin(mut rows: Weighted, most: usize) -> Weighted {
    if rows.len() > most {
        let least = 1.0 / most as f32;
        let mut carried = least / 2.0;
        rows.retain_mut(|(_, weight)| {
            if *weight >= least {
                return true;
            }
            carried += std::mem::replace(weight, least);
            let kept = carried >= least;
            carried -= if kept { least } else { 0.0 };
            kept
        });
    }
    rows
}

solvefolio_learn::stored_as!(Runtimes => RuntimesV1<'a>, cells, algorithms, shape, cutoff, penalty, stretches);
solvefolio_learn::stored_as!(Stretch => StretchV1, time, rate, weight);
