//! Training runtimes, blurred: a similar instance takes about as long, not exactly as long.
//!
//! A recorded runtime r stands for a log-logistic distribution with median r, under which a run outlasts a
//! budget b with chance 1 / (1 + (b/r)^shape). That takes one division, where a log-normal takes an integral.

use ndarray::ArrayView2;
use solvefolio_scenario::Objective;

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
    /// For each instance and then algorithm, r in cutoffs and r^-shape.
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
    /// `blur` is the standard deviation of the logarithm of a runtime.
    pub fn new(loss: ArrayView2<f64>, objective: Objective, blur: f64) -> Self {
        let cutoff = objective.cutoff().unwrap_or(1.0);
        let shape = std::f64::consts::PI / 3f64.sqrt() / blur;

        let of_time = |time: f64| [time as f32, libm::powf(time as f32, -shape as f32)];
        let timeout = of_time(CENSORED);
        let cell = |&loss: &f64| {
            if objective.solves(loss) { of_time((loss / cutoff).max(SHORTEST)) } else { timeout }
        };
        let penalty = objective.unsolved() / cutoff;
        Self {
            cells: loss.iter().map(cell).collect(),
            algorithms: loss.ncols(),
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

    /// How many training instances it has, if it fits `shape`.
    pub fn rows_for(&self, shape: Shape) -> Option<usize> {
        let fits = self.algorithms == shape.algorithms
            && Some(self.cutoff) == shape.objective.cutoff()
            && (1..=STRETCHES.len()).contains(&self.stretches.len());
        fits.then(|| self.cells.len() / self.algorithms).filter(|&rows| rows > 0)
    }

    pub fn row(&self, row: u32) -> &[[f32; 2]] {
        &self.cells[row as usize * self.algorithms..][..self.algorithms]
    }

    /// The belief that an instance is like any of the training instances.
    pub fn prior(&self) -> Weighted {
        uniform(self.cells.len() / self.algorithms, PRIOR_ROWS)
    }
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
