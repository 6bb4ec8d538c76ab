//! Tables and arrays, to and from Python.

use ndarray::ArrayView2;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use solvefolio_scenario::table::{Column, Sheet};

use crate::error::Result;

pub type Matrix<'py> = Bound<'py, PyArray2<f64>>;

pub fn matrix<'py>(py: Python<'py>, values: ArrayView2<f64>) -> PyResult<Matrix<'py>> {
    PyArray1::from_iter(py, values.iter().copied()).reshape([values.nrows(), values.ncols()])
}

/// The label, header and columns of a data frame.
#[derive(FromPyObject)]
pub struct DataFrame(String, Vec<String>, Vec<Cells>);

#[derive(FromPyObject)]
pub enum Cells {
    Numbers(#[pyo3(from_py_with = numbers)] Vec<f64>),
    Text(Vec<String>),
}

pub fn numbers(array: &Bound<PyAny>) -> PyResult<Vec<f64>> {
    Ok(array.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec())
}

impl From<Cells> for Column {
    fn from(cells: Cells) -> Self {
        match cells {
            Cells::Numbers(numbers) => Self::of_numbers(numbers),
            Cells::Text(texts) => Self::of_texts(texts),
        }
    }
}

impl DataFrame {
    /// Frames take the way of files, so that both mean the same.
    pub fn sheet(self) -> Result<Sheet> {
        let Self(label, header, columns) = self;
        Ok(Sheet::of_columns(&label, &header, columns.into_iter().map(Column::from).collect())?)
    }
}
