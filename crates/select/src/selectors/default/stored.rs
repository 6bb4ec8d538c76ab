//! The default selector as it is stored. The fields and their order never change.

use std::borrow::Cow;

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::stored::ObjectiveV1;

use crate::stored::{RuntimesV1, ScheduleV1, SimilarityV1, ViewV1};

#[derive(Serialize, Deserialize)]
pub struct AdaptiveV1<'a> {
    pub presolver: ScheduleV1,
    #[serde(borrow)]
    pub levels: Vec<LevelV1<'a>>,
    pub runtimes: RuntimesV1<'a>,
    pub memory: MemoryV1<'a>,
}

#[derive(Serialize, Deserialize)]
pub struct LevelV1<'a> {
    pub view: ViewV1<'a>,
    #[serde(borrow)]
    pub similarity: SimilarityV1<'a>,
    pub gain: f64,
    pub prices: Cow<'a, [f64]>,
}

#[derive(Serialize, Deserialize)]
pub struct MemoryV1<'a> {
    pub instances: Cow<'a, [String]>,
    pub algorithms: Cow<'a, [String]>,
    pub objective: ObjectiveV1,
    pub loss: Cow<'a, Array2<f64>>,
    pub features: Cow<'a, [(usize, Vec<f32>)]>,
    pub widths: (usize, usize),
}
