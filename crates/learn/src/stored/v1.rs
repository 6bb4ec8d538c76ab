//! Fitted models as stored files have held them since version 1. The fields and their order never change.

use std::borrow::Cow;

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use super::as_bytes;

/// A stored [`Encoder`](crate::Encoder).
#[derive(Serialize, Deserialize)]
pub struct EncoderV1<'a> {
    pub(crate) columns: Vec<(usize, RankingV1<'a>)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RankingV1<'a> {
    pub(crate) cuts: Cow<'a, [f64]>,
    pub(crate) ranks: Cow<'a, [u16]>,
    pub(crate) missing: u16,
    pub(crate) median: f64,
}

/// A stored [`Projection`](crate::Projection).
#[derive(Serialize, Deserialize)]
pub struct ProjectionV1<'a> {
    pub(crate) mean: Cow<'a, Array1<f64>>,
    pub(crate) components: Cow<'a, Array2<f64>>,
}

/// Stored [`Clusters`](crate::Clusters).
#[derive(Serialize, Deserialize)]
pub struct ClustersV1<'a> {
    pub(crate) centres: Cow<'a, [Vec<f64>]>,
}

/// Stored [`NearestRows`](crate::NearestRows): the standardised features of each.
#[derive(Serialize, Deserialize)]
pub struct NearestRowsV1(pub(crate) Vec<Vec<f64>>);

/// Nodes in preorder, each a feature and a threshold of 16 bits and a payload of 32, little-endian.
#[derive(Serialize, Deserialize)]
pub(crate) struct TreeV1<'a>(#[serde(serialize_with = "as_bytes")] pub(crate) &'a [u8]);

/// A stored [`Forest`](crate::Forest).
#[derive(Serialize, Deserialize)]
pub struct ForestV1<'a> {
    #[serde(borrow)]
    pub(crate) trees: Vec<(TreeV1<'a>, Cow<'a, [f32]>)>,
    pub(crate) outputs: usize,
    pub(crate) scale: f64,
}

/// A stored [`NeighbourForest`](crate::NeighbourForest).
#[derive(Serialize, Deserialize)]
pub struct NeighbourForestV1<'a> {
    #[serde(borrow)]
    pub(crate) trees: Vec<(TreeV1<'a>, Cow<'a, [u32]>)>,
    pub(crate) rows: usize,
}

/// A stored [`Predictor`](crate::Predictor).
#[derive(Serialize, Deserialize)]
pub struct PredictorV1<'a>(#[serde(borrow)] pub(crate) FittedV1<'a>);

#[derive(Serialize, Deserialize)]
pub(crate) enum FittedV1<'a> {
    Forest(#[serde(borrow)] ForestV1<'a>),
    Boosted(#[serde(borrow)] Vec<BoostedV1<'a>>),
    Svm(Vec<SvmV1<'a>>),
    Linear(Vec<LinearV1<'a>>),
    Mlp(MlpV1<'a>),
    /// Neither written nor read: encoding it is an error.
    #[serde(skip)]
    Outside,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BoostedV1<'a> {
    pub(crate) base: f64,
    pub(crate) rate: f64,
    #[serde(borrow)]
    pub(crate) rounds: Vec<ForestV1<'a>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SvmV1<'a> {
    pub(crate) support: Cow<'a, [(Vec<f64>, f64)]>,
    pub(crate) offset: f64,
    pub(crate) bandwidth: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LinearV1<'a> {
    pub(crate) intercept: f64,
    pub(crate) slopes: Cow<'a, [f64]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MlpV1<'a>(pub(crate) NetworkV1<'a>);

/// A stored [`ConvNet`](crate::ConvNet).
#[derive(Serialize, Deserialize)]
pub struct ConvNetV1<'a> {
    pub(crate) network: NetworkV1<'a>,
    pub(crate) grey: GreyV1,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct GreyV1 {
    pub(crate) mean: f64,
    pub(crate) deviation: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct NetworkV1<'a> {
    pub(crate) layers: Vec<DenseLayerV1<'a>>,
    pub(crate) means: Cow<'a, [f64]>,
    pub(crate) scale: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DenseLayerV1<'a> {
    pub(crate) weights: Cow<'a, [f32]>,
    pub(crate) biases: Cow<'a, [f32]>,
}
