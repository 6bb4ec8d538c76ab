//! A model file, and the parts that selectors share, as they are stored. The fields and their order never change.
//!
//! Each selector's own stored form is in its file.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::v1::{EncoderV1, NearestRowsV1, NeighbourForestV1, PredictorV1, ProjectionV1};
use solvefolio_learn::stored::{StoredForm, as_bytes};
use solvefolio_scenario::stored::{ObjectiveV1, SchemaV1, SlotV1};
use solvefolio_scenario::{Objective, Schedule};

/// Version 3 differs only in the part of the default selector.
#[derive(Serialize, Deserialize)]
pub struct ModelV2<'a> {
    /// For each algorithm, the kinds of answer that it got wrong in training.
    pub distrust: BTreeMap<String, BTreeSet<String>>,
    #[serde(borrow)]
    pub model: ModelV1<'a>,
}

impl<'a> From<ModelV1<'a>> for ModelV2<'a> {
    fn from(model: ModelV1<'a>) -> Self {
        Self { distrust: BTreeMap::new(), model }
    }
}

#[derive(Serialize, Deserialize)]
pub struct ModelV1<'a> {
    pub scenario: &'a str,
    pub algorithms: Cow<'a, [String]>,
    pub schema: SchemaV1,
    pub objective: ObjectiveV1,
    /// As TOML, so that later releases can add settings.
    pub config: &'a str,
    pub kept: Cow<'a, [usize]>,
    pub presolver: ScheduleV1,
    /// The stored form of the selector that `config` names, in the file's version.
    #[serde(serialize_with = "as_bytes")]
    pub selector: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub struct ViewV1<'a> {
    pub steps: Cow<'a, [usize]>,
    pub encoder: EncoderV1<'a>,
    pub components: Option<(ProjectionV1<'a>, EncoderV1<'a>)>,
}

#[derive(Serialize, Deserialize)]
pub struct SimilarityV1<'a> {
    #[serde(borrow)]
    pub forest: NeighbourForestV1<'a>,
    pub rows: usize,
    pub shrinkage: f32,
}

#[derive(Serialize, Deserialize)]
pub struct NearestV1<'a> {
    pub rows: NearestRowsV1,
    pub loss: Cow<'a, Array2<f64>>,
    pub count: usize,
}

#[derive(Serialize, Deserialize)]
pub struct PairsV1<'a> {
    pub algorithms: usize,
    #[serde(borrow)]
    pub models: Vec<PredictorV1<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct PickV1<'a, S> {
    pub view: ViewV1<'a>,
    pub scorer: S,
    pub overall: Cow<'a, [usize]>,
}

#[derive(Serialize, Deserialize)]
pub struct RuntimesV1<'a> {
    pub cells: Cow<'a, [[f32; 2]]>,
    pub algorithms: usize,
    pub shape: f64,
    pub cutoff: f64,
    pub penalty: f64,
    pub stretches: Vec<StretchV1>,
}

#[derive(Serialize, Deserialize)]
pub struct StretchV1 {
    pub time: f32,
    pub rate: f32,
    pub weight: f32,
}

#[derive(Serialize, Deserialize)]
pub struct FeaturelessV1<'a> {
    pub schedules: Vec<ScheduleV1>,
    pub cores: usize,
    pub runtimes: RuntimesV1<'a>,
}

#[derive(Serialize, Deserialize)]
pub struct ScheduleV1(Vec<SlotV1>);

impl StoredForm<'_, Schedule> for ScheduleV1 {
    fn of(schedule: &Schedule) -> Self {
        Self(schedule.iter().map(Into::into).collect())
    }

    fn restore(self) -> Schedule {
        self.0.into_iter().map(Into::into).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct ScoringV1(ObjectiveV1);

impl StoredForm<'_, Objective> for ScoringV1 {
    fn of(&objective: &Objective) -> Self {
        Self(objective.into())
    }

    fn restore(self) -> Objective {
        self.0.into()
    }
}
