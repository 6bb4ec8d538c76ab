//! Selectors and models that are written in Python, behind the traits of the driver.
//!
//! The driver asks about one instance at a time, and a call of scikit-learn's `predict` takes milliseconds.
//! So each fitted object is asked once about all `upcoming` instances, and the driver gets stored answers.
//! Only their features are shown, and only after fitting.

use std::collections::HashMap;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, Axis};
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use solvefolio_learn::{Inputs, Learner, Point, Predict, Predictor, Task, TaskKind};
use solvefolio_scenario::{Dataset, Decision, Instances, Observation, Policy, Schedule, Slot, names};
use solvefolio_select::Error;

use crate::call::Call;
use crate::frames::{matrix, numbers};

/// Feature values in a form that can be looked up.
fn key<'a>(values: impl IntoIterator<Item = &'a f64>) -> Vec<u64> {
    values.into_iter().map(|value| if value.is_nan() { u64::MAX } else { value.to_bits() }).collect()
}

/// Pays for its steps, and then runs the schedule that Python gave for those feature values.
pub struct Answers {
    steps: Vec<usize>,
    columns: Vec<usize>,
    schedules: HashMap<Vec<u64>, Schedule>,
}

impl Answers {
    /// Has the function `fit` learn from `train` and answer for `upcoming`.
    pub fn new(
        call: &Call,
        fit: &Py<PyAny>,
        steps: Vec<usize>,
        train: &Dataset,
        upcoming: &Instances,
    ) -> Result<Self, Error> {
        let columns = train.instances.schema.provided_by(&steps);
        let seen = train.instances.values.select(Axis(1), &columns);
        let unseen = upcoming.values.select(Axis(1), &columns);
        let features: Vec<_> =
            columns.iter().map(|&column| &train.instances.schema.features[column].name).collect();
        let answers = call.in_python(|py| {
            let seen = (matrix(py, seen.view())?, &train.instances.names, &features);
            let losses = (matrix(py, train.loss.view())?, &train.instances.names, &train.algorithms);
            let unseen = (matrix(py, unseen.view())?, &upcoming.names, &features);
            fit.bind(py).call1((seen, losses, unseen))?.extract::<Vec<Vec<(String, Option<f64>)>>>()
        });
        let slot = |(name, budget): (String, Option<f64>)| {
            if budget.is_some_and(|seconds| seconds.is_nan() || seconds < 0.0) {
                return Err(Error::Setting(format!("the budget of '{name}' must not be negative")));
            }
            let algorithm = names::position("algorithm", &name, train.algorithms.iter().map(String::as_str))?;
            Ok(Slot { algorithm, budget, favourite: false })
        };
        let mut schedules = HashMap::new();
        for (values, answer) in unseen.rows().into_iter().zip(answers.ok_or(Error::Interrupted)?) {
            schedules.insert(key(values), answer.into_iter().map(slot).collect::<Result<_, _>>()?);
        }
        Ok(Self { steps, columns, schedules })
    }
}

impl Policy for Answers {
    fn decide(&self, seen: &Observation) -> Decision {
        if !seen.has_paid(&self.steps) {
            return Decision::Compute(self.steps.clone());
        }
        match self.schedules.get(&key(self.columns.iter().map(|&column| &seen.features()[column]))) {
            Some(schedule) if seen.failed().is_empty() => Decision::Run(vec![schedule.clone()]),
            _ => Decision::Stop,
        }
    }
}

/// Fits models through the function `fit`.
pub struct OutsideLearner {
    pub call: Call,
    pub fit: Arc<Py<PyAny>>,
    pub upcoming: Array2<f64>,
}

impl Learner for OutsideLearner {
    fn fit(&self, inputs: &Inputs, task: Task, seed: u64) -> Result<Predictor, solvefolio_learn::Error> {
        let predict = self.call.in_python(|py| {
            let x = matrix(py, inputs.imputed())?;
            let y = matrix(py, task.targets)?;
            let weights = task.weights.map(|weights| PyArray1::from_slice(py, weights));
            self.fit.call1(py, (task.kind == TaskKind::Classification, x, y, weights, seed))
        });
        let predict = predict.ok_or_else(|| solvefolio_learn::Error::fit("interrupted"))?;
        let outputs = task.targets.ncols();
        let mut model = OutsideModel { call: self.call.clone(), predict, outputs, answers: HashMap::new() };
        // A model on derived inputs, such as principal components, finds no use for these answers.
        if inputs.encoder().columns().iter().all(|&column| column < self.upcoming.ncols()) {
            let encode = |row| inputs.encoder().encode(&self.upcoming.row(row).to_vec());
            let points: Vec<_> = (0..self.upcoming.nrows()).map(encode).collect();
            let keys = points.iter().map(|point| key(point.imputed()));
            model.answers = keys.zip(model.ask(&points)).collect();
        }
        Ok(Predictor::outside(model))
    }
}

#[derive(Debug)]
struct OutsideModel {
    call: Call,
    predict: Py<PyAny>,
    outputs: usize,
    answers: HashMap<Vec<u64>, Vec<f64>>,
}

impl OutsideModel {
    /// Zeros once the call has failed, when no one looks at the result.
    fn ask(&self, points: &[Point]) -> Vec<Vec<f64>> {
        let Some(width) = points.first().map(|point| point.imputed().len()) else { return Vec::new() };
        let values: Vec<_> = points.iter().flat_map(Point::imputed).copied().collect();
        let rows = ArrayView2::from_shape((points.len(), width), &values).expect("points are equally wide");
        let count = points.len() * self.outputs;
        let predictions =
            self.call.in_python(|py| match numbers(&self.predict.bind(py).call1((matrix(py, rows)?,))?)? {
                predictions if predictions.len() == count => Ok(predictions),
                predictions => {
                    Err(PyValueError::new_err(format!("{} predictions, not {count}", predictions.len())))
                }
            });
        predictions.unwrap_or_else(|| vec![0.0; count]).chunks(self.outputs).map(Vec::from).collect()
    }
}

impl Predict for OutsideModel {
    fn predict(&self, point: &Point) -> Vec<f64> {
        self.answers
            .get(&key(point.imputed()))
            .cloned()
            .unwrap_or_else(|| self.ask(std::slice::from_ref(point)).concat())
    }
}
