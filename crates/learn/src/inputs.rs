//! Feature values, ranked once and shared by all the models that learn from them.

use std::sync::OnceLock;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::Error;
use crate::forest::Layouts;
use crate::ranks::{MOST_FEATURES, Ranking, ranks, standardise};
use crate::stored::v1::EncoderV1;

/// Columns are ranked this many at a time, so that each cache line of the values is fetched about once.
const BLOCK: usize = 16;

/// Turns feature values into the form that models were fitted on.
#[derive(Clone, Debug)]
pub struct Encoder {
    /// The columns that vary in the training data.
    columns: Vec<(usize, Ranking)>,
}

/// One encoded row.
#[derive(Clone, Debug)]
pub struct Point {
    pub(crate) ranks: Vec<u16>,
    imputed: Vec<f64>,
}

/// Encoded training rows.
pub struct Inputs {
    encoder: Encoder,
    pub(crate) ranks: Array2<u16>,
    imputed: Array2<f64>,
    layouts: OnceLock<Layouts>,
    standardised: OnceLock<Array2<f64>>,
}

impl Encoder {
    /// Encodes a row as wide as those of the training data.
    pub fn encode(&self, values: &[f64]) -> Point {
        let pair = |index: usize| (&self.columns[index].1, values[self.columns[index].0]);
        let imputed =
            (0..self.columns.len()).map(pair).map(|(ranking, value)| ranking.impute(value)).collect();
        Point { ranks: ranks(self.columns.len(), pair), imputed }
    }

    /// How wide its points are, if it can encode rows of this `width`. A stored one might not.
    pub fn width_for(&self, width: usize) -> Option<usize> {
        self.columns
            .iter()
            .all(|(column, ranking)| *column < width && ranking.is_sound())
            .then_some(self.columns.len())
    }

    /// For each encoded feature, its column in the original values. Constant columns are left out.
    pub fn columns(&self) -> Vec<usize> {
        self.columns.iter().map(|(column, _)| *column).collect()
    }
}

/// Those of `columns` that vary, each with its ranking and its ranks.
fn rank_columns(values: ArrayView2<f64>, columns: &[usize]) -> Vec<((usize, Ranking), Vec<u16>)> {
    let mut gathered = Array2::zeros((columns.len(), values.nrows()));
    for (row, mut target) in values.rows().into_iter().zip(gathered.columns_mut()) {
        target.iter_mut().zip(columns).for_each(|(target, &column)| *target = row[column]);
    }
    let ranked = columns.iter().zip(gathered.rows()).filter_map(|(&column, values)| {
        let (ranking, ranks) = Ranking::fit(values.to_slice().expect("stored by row"))?;
        Some(((column, ranking), ranks))
    });
    ranked.collect()
}

fn rows_mut<T: Send>(array: &mut Array2<T>) -> impl IndexedParallelIterator<Item = &mut [T]> {
    let width = array.ncols().max(1);
    array.as_slice_mut().expect("stored by row").par_chunks_mut(width).with_min_len(256)
}

impl Point {
    /// Quantiles with mean 0 and variance about 1, which suit distances whatever a feature's scale and skew.
    pub fn standardised(&self) -> Vec<f64> {
        self.ranks.iter().copied().map(standardise).collect()
    }

    /// The original values, with the training median for a missing one.
    pub fn imputed(&self) -> &[f64] {
        &self.imputed
    }
}

impl Inputs {
    /// Ranks every column of `values` that varies, and keeps its [values](Self::imputed).
    pub fn new(values: ArrayView2<f64>) -> Result<Self, Error> {
        Ok(Self::of_columns(values, &Vec::from_iter(0..values.ncols()))?.with_values(values))
    }

    /// Ranks only these columns. The encoder still takes rows as wide as `values`.
    ///
    /// It keeps only the ranks, which are a quarter of the size and all that the built-in models read.
    pub fn of_columns(values: ArrayView2<f64>, columns: &[usize]) -> Result<Self, Error> {
        if columns.len() > MOST_FEATURES {
            return Err(Error::TooManyFeatures(columns.len()));
        }
        let ranked: Vec<_> =
            columns.par_chunks(BLOCK).flat_map_iter(|block| rank_columns(values, block)).collect();
        let mut ranks = Array2::zeros((values.nrows(), ranked.len()));
        rows_mut(&mut ranks).enumerate().for_each(|(row, ranks)| {
            ranks.iter_mut().zip(&ranked).for_each(|(rank, (_, by_row))| *rank = by_row[row]);
        });
        Ok(Self {
            encoder: Encoder { columns: ranked.into_iter().map(|(column, _)| column).collect() },
            ranks,
            imputed: Array2::zeros((values.nrows(), 0)),
            layouts: OnceLock::new(),
            standardised: OnceLock::new(),
        })
    }

    /// Also keeps the `values` that it was made of, for [`Inputs::imputed`].
    pub fn with_values(self, values: ArrayView2<f64>) -> Self {
        let imputed = Array2::from_shape_fn(self.ranks.dim(), |(row, index)| {
            let (column, ranking) = &self.encoder.columns[index];
            ranking.impute(values[[row, *column]])
        });
        Self { imputed, ..self }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ranks.nrows()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of features that vary.
    pub fn width(&self) -> usize {
        self.ranks.ncols()
    }

    /// What encodes new rows like these.
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// One of the training rows.
    pub fn point(&self, row: usize) -> Point {
        Point { ranks: self.ranks.row(row).to_vec(), imputed: self.imputed.row(row).to_vec() }
    }

    /// [`Point::standardised`] of all rows.
    pub fn standardised(&self) -> ArrayView2<'_, f64> {
        self.standardised.get_or_init(|| self.ranks.mapv(standardise)).view()
    }

    /// [`Point::imputed`] of all rows. It has no column unless the values [were kept](Self::with_values), as they are
    /// for an outside [`Learner`](crate::Learner) under a selector.
    pub fn imputed(&self) -> ArrayView2<'_, f64> {
        self.imputed.view()
    }

    pub(crate) fn ranks_of(&self, row: usize) -> &[u16] {
        self.ranks.row(row).to_slice().expect("ranks are stored by row")
    }

    pub(crate) fn layouts(&self) -> &Layouts {
        self.layouts.get_or_init(|| Layouts::new(self.ranks.view()))
    }
}

crate::stored_as!(Encoder => EncoderV1<'a>, columns);
