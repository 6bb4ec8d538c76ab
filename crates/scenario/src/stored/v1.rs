//! This crate's types as stored files have held them since version 1. The fields and their order never change.

use serde::{Deserialize, Serialize};

use crate::{Feature, FeatureSchema, FeatureStep, Objective, Slot};

/// A stored [`FeatureSchema`].
#[derive(Serialize, Deserialize)]
pub struct SchemaV1 {
    features: Vec<FeatureV1>,
    steps: Vec<FeatureStepV1>,
    extractor: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct FeatureV1 {
    name: String,
    levels: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct FeatureStepV1 {
    name: String,
    provides: Vec<usize>,
    requires: Vec<usize>,
    default: bool,
}

impl From<&FeatureSchema> for SchemaV1 {
    fn from(schema: &FeatureSchema) -> Self {
        let FeatureSchema { features, steps, extractor } = schema.clone();
        let features = features.into_iter().map(|Feature { name, levels }| FeatureV1 { name, levels });
        let steps = steps.into_iter().map(|FeatureStep { name, provides, requires, default }| {
            FeatureStepV1 { name, provides, requires, default }
        });
        Self { features: features.collect(), steps: steps.collect(), extractor }
    }
}

impl From<SchemaV1> for FeatureSchema {
    fn from(SchemaV1 { features, steps, extractor }: SchemaV1) -> Self {
        let features = features.into_iter().map(|FeatureV1 { name, levels }| Feature { name, levels });
        let steps = steps.into_iter().map(|FeatureStepV1 { name, provides, requires, default }| {
            FeatureStep { name, provides, requires, default }
        });
        Self { features: features.collect(), steps: steps.collect(), extractor }
    }
}

/// A stored [`Objective`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum ObjectiveV1 {
    /// The cutoff and the penalty.
    Runtime(f64, f64),
    /// Whether it is maximised.
    Quality(bool),
}

impl From<Objective> for ObjectiveV1 {
    fn from(objective: Objective) -> Self {
        match objective {
            Objective::Runtime { cutoff, penalty } => Self::Runtime(cutoff, penalty),
            Objective::Quality { maximize } => Self::Quality(maximize),
        }
    }
}

impl From<ObjectiveV1> for Objective {
    fn from(objective: ObjectiveV1) -> Self {
        match objective {
            ObjectiveV1::Runtime(cutoff, penalty) => Self::Runtime { cutoff, penalty },
            ObjectiveV1::Quality(maximize) => Self::Quality { maximize },
        }
    }
}

/// A stored [`Slot`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SlotV1 {
    algorithm: usize,
    budget: Option<f64>,
    favourite: bool,
}

impl From<&Slot> for SlotV1 {
    fn from(&Slot { algorithm, budget, favourite }: &Slot) -> Self {
        Self { algorithm, budget, favourite }
    }
}

impl From<SlotV1> for Slot {
    fn from(SlotV1 { algorithm, budget, favourite }: SlotV1) -> Self {
        Self { algorithm, budget, favourite }
    }
}
