//! A scenario as it was recorded, with nothing averaged or left out.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::FeatureSchema;

/// How a run or a feature step ended.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It finished normally.
    Ok,
    /// It ran out of time.
    Timeout,
    /// It ran out of memory.
    Memout,
    /// The feature step solved the instance.
    Presolved,
    /// The algorithm cannot be run on the instance.
    NotApplicable,
    /// It failed.
    Crash,
    /// The feature step was not run.
    Unknown,
    /// Anything else, such as a wrong answer.
    Other,
    /// It was stopped before the cutoff, at its recorded runtime, so it is known only to take longer than that.
    Capped,
}

/// One kind of number recorded for every run.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    /// The column's name.
    pub name: String,
    /// Whether it is a runtime, not a solution quality.
    pub runtime: bool,
    /// Whether more is better.
    pub maximize: bool,
}

/// One run of one algorithm on one instance.
#[derive(Clone, Debug, PartialEq)]
pub struct RunRecord {
    /// An index into [`Scenario::instances`].
    pub instance: usize,
    /// An index into [`Scenario::algorithms`].
    pub algorithm: usize,
    /// Counted from 1.
    pub repetition: u32,
    /// One value per [`Scenario::measures`]; NaN where it is missing.
    pub values: SmallVec<[f64; 1]>,
    /// How the run ended.
    pub status: Status,
}

impl RunRecord {
    /// The index of each run that has the instance, algorithm and repetition of an earlier one, after that of
    /// the earlier one.
    pub(crate) fn repeats(runs: &[Self]) -> Vec<(usize, usize)> {
        // A table has fewer than 2³² rows, and so fewer names.
        let keys = || runs.iter().map(|run| [run.instance as u32, run.algorithm as u32, run.repetition]);
        if keys().is_sorted_by(|a, b| a < b) {
            return Vec::new();
        }
        let mut sorted = keys().zip(0u32..).collect_vec();
        sorted.par_sort_unstable();
        let equal = sorted.iter().tuple_windows().filter(|(a, b)| a.0 == b.0);
        equal.map(|(a, b)| (a.1 as usize, b.1 as usize)).sorted_by_key(|&(_, again)| again).collect()
    }
}

/// One computation of all feature steps on one instance or algorithm.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureRecord {
    /// An index into the scenario's instances, or its algorithms for algorithm features.
    pub subject: usize,
    /// Counted from 1.
    pub repetition: u32,
    /// One value per feature: a number, or the index of a nominal level; NaN where it is missing.
    pub values: Vec<f64>,
    /// One status per step.
    pub statuses: Vec<Status>,
    /// Seconds per step; NaN where none was recorded.
    pub costs: Vec<f64>,
}

/// Features with their recorded values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FeatureTable {
    /// The features and the steps that compute them.
    pub schema: FeatureSchema,
    /// In any order. A subject without a record has all features missing.
    pub records: Vec<FeatureRecord>,
}

/// Known facts about instances, such as whether each is satisfiable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroundTruth {
    /// The names of the facts.
    pub columns: Vec<String>,
    /// An instance's index, and its value in each column.
    pub rows: Vec<(usize, Vec<Option<String>>)>,
}

/// By an algorithm's name, the kinds of answer that it was caught giving wrongly, such as `unsat`.
pub type Distrust = BTreeMap<String, BTreeSet<String>>;

/// Runs of algorithms on instances, and the instances' features.
///
/// The order of names and records carries no meaning: [`Dataset::new`](crate::Dataset::new) sorts them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    /// ASlib's `scenario_id`.
    pub name: String,
    /// Distinct instance names.
    pub instances: Vec<String>,
    /// Distinct algorithm names.
    pub algorithms: Vec<String>,
    /// What was recorded of each run. The first is scored unless another is asked for.
    pub measures: Vec<Measure>,
    /// The time limit of a run, in the unit of the runtimes.
    pub cutoff: Option<f64>,
    /// A pair of instance and algorithm may have any number, and is unknown if it has none.
    pub runs: Vec<RunRecord>,
    /// Features of the instances.
    pub features: FeatureTable,
    /// Features of the algorithms; often empty.
    pub algorithm_features: FeatureTable,
    /// For each repetition of cross-validation, each instance's fold. Empty if none is given.
    pub folds: Vec<Vec<u32>>,
    /// Each instance's family. Empty if none is given.
    pub groups: Vec<String>,
    /// Often empty.
    pub ground_truth: GroundTruth,
    /// Often empty.
    pub distrust: Distrust,
    /// The entries of `description.txt` that have no field here, kept for writing.
    pub notes: serde_json::Map<String, serde_json::Value>,
}
