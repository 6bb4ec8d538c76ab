//! What runs have shown, for each pair of instance and algorithm.

use ndarray::Array2;
use serde::Serialize;

/// What one run tells. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observed {
    /// It solved the instance in this time. For a quality measure, it gave a value with this loss.
    Solved(f64),
    /// It was still running at this time. A timeout is censored at the cutoff.
    Censored(f64),
    /// It crashed, ran out of memory or answered wrongly, at this time if that is known. More time would not help.
    Failed(f64),
}

impl Observed {
    /// All that can be said of a run that was not made.
    pub const UNKNOWN: Self = Self::Censored(0.0);

    /// Its time, or its loss.
    #[inline]
    pub fn value(self) -> f64 {
        let (Self::Solved(value) | Self::Censored(value) | Self::Failed(value)) = self;
        value
    }

    /// Its time or its loss, if it solved the instance.
    #[inline]
    pub fn solution(self) -> Option<f64> {
        if let Self::Solved(value) = self { Some(value) } else { None }
    }

    /// Whether it leaves open what a run up to `cutoff` would do. A quality measure has no cutoff.
    #[inline]
    pub fn is_open(self, cutoff: Option<f64>) -> bool {
        matches!(self, Self::Censored(seconds) if cutoff.is_none_or(|cutoff| seconds < cutoff))
    }
}

/// How much of a table of runs is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    /// The pairs of instance and algorithm.
    pub pairs: usize,
    /// The pairs without any run.
    pub unknown: usize,
    /// The runs that were stopped before the cutoff.
    pub capped: usize,
}

impl Coverage {
    /// Whether every pair has runs, and none was stopped before the cutoff.
    pub fn is_complete(self) -> bool {
        self.unknown == 0 && self.capped == 0
    }
}

/// Any number of observations for each pair of instance (a row) and algorithm, in the order of their repetitions.
#[derive(Clone, Debug, PartialEq)]
pub struct Observations {
    rows: usize,
    algorithms: usize,
    /// By row, then algorithm, then repetition.
    values: Vec<f64>,
    /// Apart from the values, since padding would nearly double the largest table of a scenario.
    kinds: Vec<ObservedKind>,
    /// Where each pair's observations end. Empty as long as every pair has exactly one.
    ends: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ObservedKind {
    Solved,
    Censored,
    Failed,
}

impl ObservedKind {
    #[inline]
    fn with(self, value: f64) -> Observed {
        match self {
            Self::Solved => Observed::Solved(value),
            Self::Censored => Observed::Censored(value),
            Self::Failed => Observed::Failed(value),
        }
    }
}

/// These `rows` of a table that is stored row by row.
pub(crate) fn pick_rows<T: Copy>(cells: &[T], width: usize, rows: &[usize]) -> Vec<T> {
    let mut picked = Vec::with_capacity(rows.len() * width);
    rows.iter().for_each(|row| picked.extend_from_slice(&cells[row * width..][..width]));
    picked
}

impl Observations {
    /// Asks `of` for the observations of each row and algorithm, row by row.
    pub fn from_fn<I: IntoIterator<Item = Observed>>(
        rows: usize,
        algorithms: usize,
        mut of: impl FnMut(usize, usize) -> I,
    ) -> Self {
        let pairs = rows * algorithms;
        let mut table = Self {
            rows,
            algorithms,
            values: Vec::with_capacity(pairs),
            kinds: Vec::with_capacity(pairs),
            ends: Vec::new(),
        };
        let mut one_each = true;
        for (pair, (row, algorithm)) in itertools::iproduct!(0..rows, 0..algorithms).enumerate() {
            of(row, algorithm).into_iter().for_each(|observed| table.push(observed));
            if one_each && table.values.len() != pair + 1 {
                one_each = false;
                table.ends.extend(1..=pair as u32);
            }
            if !one_each {
                table.ends.push(table.values.len() as u32);
            }
        }
        table
    }

    #[inline]
    fn push(&mut self, observed: Observed) {
        self.values.push(observed.value());
        self.kinds.push(match observed {
            Observed::Solved(_) => ObservedKind::Solved,
            Observed::Censored(_) => ObservedKind::Censored,
            Observed::Failed(_) => ObservedKind::Failed,
        });
    }

    #[inline]
    fn span(&self, row: usize, algorithm: usize) -> std::ops::Range<usize> {
        let pair = row * self.algorithms + algorithm;
        match (self.ends.is_empty(), pair) {
            (true, _) => pair..pair + 1,
            (false, 0) => 0..self.ends[0] as usize,
            (false, _) => self.ends[pair - 1] as usize..self.ends[pair] as usize,
        }
    }

    /// The numbers of rows and of algorithms.
    pub fn dim(&self) -> (usize, usize) {
        (self.rows, self.algorithms)
    }

    /// The observations of one pair. With none, it is unknown.
    #[inline]
    pub fn of(&self, row: usize, algorithm: usize) -> impl ExactSizeIterator<Item = Observed> + Clone {
        self.span(row, algorithm).map(|index| self.kinds[index].with(self.values[index]))
    }

    /// The observation at `position`, where those of a pair share the interval from 0 to 1 equally, in order.
    #[inline]
    pub fn at(&self, row: usize, algorithm: usize, position: f64) -> Observed {
        let span = self.span(row, algorithm);
        if span.is_empty() {
            return Observed::UNKNOWN;
        }
        let repetition = (position * span.len() as f64) as usize;
        let index = span.start + repetition.min(span.len() - 1);
        self.kinds[index].with(self.values[index])
    }

    /// Whether the pair has runs, and none of them was stopped before `cutoff`.
    #[inline]
    pub fn is_settled(&self, row: usize, algorithm: usize, cutoff: Option<f64>) -> bool {
        let mut runs = self.of(row, algorithm);
        runs.len() > 0 && !runs.any(|observed| observed.is_open(cutoff))
    }

    /// For each pair, the mean over its observations of what `of` makes of each.
    pub fn means(&self, of: impl Fn(Observed) -> f64) -> Array2<f64> {
        Array2::from_shape_fn(self.dim(), |(row, algorithm)| {
            let runs = self.of(row, algorithm);
            let count = runs.len() as f64;
            runs.map(&of).sum::<f64>() / count
        })
    }

    /// All observations.
    pub fn iter(&self) -> impl Iterator<Item = Observed> + Clone {
        self.kinds.iter().zip(&self.values).map(|(kind, &value)| kind.with(value))
    }

    /// Whether every pair has exactly one observation, so that [`Self::iter`] goes through the table row by row.
    pub fn has_one_each(&self) -> bool {
        self.ends.is_empty()
    }

    /// The most observations that any pair has.
    pub fn most_repetitions(&self) -> usize {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, end)| (end - start) as usize).max().unwrap_or(1)
    }

    /// A copy of these rows and algorithms.
    pub fn select(&self, rows: &[usize], algorithms: &[usize]) -> Self {
        if self.has_one_each() && algorithms.iter().copied().eq(0..self.algorithms) {
            return Self {
                rows: rows.len(),
                algorithms: self.algorithms,
                values: pick_rows(&self.values, self.algorithms, rows),
                kinds: pick_rows(&self.kinds, self.algorithms, rows),
                ends: Vec::new(),
            };
        }
        Self::from_fn(rows.len(), algorithms.len(), |row, column| self.of(rows[row], algorithms[column]))
    }

    /// How much is known of the runs up to `cutoff`.
    pub fn coverage(&self, cutoff: Option<f64>) -> Coverage {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let limit = cutoff.unwrap_or(f64::INFINITY);
        // Without a branch, which a mix of timeouts and successes would mispredict half the time.
        let is_capped =
            |(&kind, &value): (&ObservedKind, &f64)| (kind == ObservedKind::Censored) & (value < limit);
        Coverage {
            pairs: self.rows * self.algorithms,
            unknown: starts.zip(&self.ends).filter(|(start, end)| start == *end).count(),
            capped: self.kinds.iter().zip(&self.values).map(is_capped).map(usize::from).sum(),
        }
    }
}
