//! The default selector as it is stored. The fields and their order never change.

use std::borrow::Cow;

use itertools::Itertools;
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::{StoredForm, as_bytes};
use solvefolio_scenario::Objective;
use solvefolio_scenario::stored::ObjectiveV1;

use super::memory::{EMPTY_RANGE, TrainingMemory, widened};
use super::{Adaptive, Level};
use crate::schedule::cells;
use crate::stored::{RuntimesV1, ScheduleV1, SimilarityV1, ViewV1};

#[derive(Serialize, Deserialize)]
pub struct AdaptiveV3<'a> {
    presolver: ScheduleV1,
    #[serde(borrow)]
    levels: Vec<LevelV1<'a>>,
    /// It has no cells if they follow from the losses, as they mostly do with one draw of each run.
    runtimes: RuntimesV1<'a>,
    instances: Cow<'a, [String]>,
    algorithms: Cow<'a, [String]>,
    objective: ObjectiveV1,
    /// By instance and then algorithm, a bit for whether the loss is in `losses`. The others are those of a failure.
    #[serde(borrow, serialize_with = "as_bytes")]
    listed: Cow<'a, [u8]>,
    losses: Vec<f64>,
    features: Cow<'a, [(usize, Vec<f32>)]>,
    widths: (usize, usize),
    ranges: Cow<'a, [[f32; 2]]>,
    all_have_features: bool,
}

impl<'a> StoredForm<'a, Adaptive> for AdaptiveV3<'a> {
    fn of(selector: &'a Adaptive) -> Self {
        let memory = &selector.memory;
        let mut runtimes = RuntimesV1::of(&selector.runtimes);
        // Under PAR1, a loss does not tell a run that ends at the cutoff from a timeout.
        let mut pairs = memory.loss.iter().zip(runtimes.cells.iter());
        let follow = pairs.all(|(&loss, &[time, _])| memory.objective.solves(loss) == (time <= 1.0));
        if selector.draws() == 1 && follow {
            runtimes.cells = Cow::Borrowed(&[]);
        }
        let mut listed = vec![0; memory.loss.len().div_ceil(8)];
        let mut losses = Vec::new();
        for (cell, &loss) in
            memory.loss.iter().enumerate().filter(|(_, loss)| **loss != memory.objective.unsolved())
        {
            listed[cell / 8] |= 1 << (cell % 8);
            losses.push(loss);
        }
        Self {
            presolver: StoredForm::of(&selector.presolver),
            levels: StoredForm::of(&selector.levels),
            runtimes,
            instances: StoredForm::of(&memory.instances),
            algorithms: StoredForm::of(&memory.algorithms),
            objective: memory.objective.into(),
            listed: listed.into(),
            losses,
            features: StoredForm::of(&memory.features),
            widths: memory.widths,
            ranges: StoredForm::of(&memory.ranges),
            all_have_features: memory.all_have_features,
        }
    }

    fn restore(mut self) -> Adaptive {
        let objective: Objective = self.objective.into();
        let dimensions = (self.instances.len(), self.algorithms.len());
        let mut losses = self.losses.into_iter();
        let mut loss = |cell: usize| {
            let is_listed = self.listed[cell / 8] >> (cell % 8) & 1 == 1;
            is_listed.then(|| losses.next()).flatten().unwrap_or(objective.unsolved())
        };
        // With too few bits the table stays empty, and then fits no model.
        let count = dimensions.0.saturating_mul(dimensions.1).min(8 * self.listed.len());
        let loss =
            Array2::from_shape_vec(dimensions, (0..count).map(&mut loss).collect()).unwrap_or_default();
        if objective.cutoff().is_some() && self.runtimes.cells.is_empty() {
            let runtimes = loss.iter().map(|&loss| objective.solves(loss).then_some(loss));
            self.runtimes.cells = cells(runtimes, self.runtimes.cutoff, self.runtimes.shape).into();
        }
        Adaptive {
            presolver: self.presolver.restore(),
            levels: self.levels.restore(),
            runtimes: self.runtimes.restore(),
            memory: TrainingMemory {
                instances: self.instances.restore(),
                algorithms: self.algorithms.restore(),
                objective,
                loss,
                features: self.features.restore(),
                widths: self.widths,
                ranges: self.ranges.restore(),
                all_have_features: self.all_have_features,
            },
        }
    }
}

/// In versions 1 and 2.
#[derive(Deserialize)]
pub struct AdaptiveV1<'a> {
    presolver: ScheduleV1,
    #[serde(borrow)]
    levels: Vec<LevelV1<'a>>,
    runtimes: RuntimesV1<'a>,
    memory: MemoryV1<'a>,
}

#[derive(Serialize, Deserialize)]
struct LevelV1<'a> {
    view: ViewV1<'a>,
    #[serde(borrow)]
    similarity: SimilarityV1<'a>,
    gain: f64,
    prices: Cow<'a, [f64]>,
}

solvefolio_learn::stored_as!(Level => LevelV1<'a>, view, similarity, gain, prices);

#[derive(Deserialize)]
struct MemoryV1<'a> {
    instances: Cow<'a, [String]>,
    algorithms: Cow<'a, [String]>,
    objective: ObjectiveV1,
    loss: Cow<'a, Array2<f64>>,
    /// On every instance.
    features: Vec<(usize, Vec<f32>)>,
    widths: (usize, usize),
}

impl AdaptiveV1<'_> {
    pub fn migrate(self) -> Adaptive {
        let MemoryV1 { instances, algorithms, objective, loss, features, widths } = self.memory;
        // A column of another length gets no range, so the model does not fit.
        let columns = features
            .iter()
            .map(|(_, values)| values)
            .filter(|values| values.len() == instances.len())
            .collect_vec();
        let has_features = |row: usize| columns.iter().any(|values| !values[row].is_nan());
        Adaptive {
            presolver: self.presolver.restore(),
            levels: self.levels.restore(),
            runtimes: self.runtimes.restore(),
            memory: TrainingMemory {
                ranges: columns
                    .iter()
                    .map(|values| values.iter().copied().fold(EMPTY_RANGE, widened))
                    .collect(),
                all_have_features: (0..instances.len()).all(has_features),
                instances: instances.restore(),
                algorithms: algorithms.restore(),
                objective: objective.into(),
                loss: loss.restore(),
                features,
                widths,
            },
        }
    }
}
