//! Joining the files of a folder into one scenario.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::features::{self, ALGORITHMS, INSTANCES, Subject};
use super::folder::Folder;
use super::{arff, description, runs};
use crate::names::{self, Interner};
use crate::{FeatureTable, GroundTruth, Scenario};

pub const FOLDS_FILE: &str = "cv.arff";
pub const GROUND_TRUTH_FILE: &str = "ground_truth.arff";

/// Reads every file that it can, so that one pass finds the problems of all.
pub fn scenario(folder: &mut Folder) -> Option<Scenario> {
    let has_runs = folder.has(runs::FILE);
    let mut scenario = description::read(folder, has_runs)?;
    let mut other = Folder::new(&folder.path);
    let (runs, features) = rayon::join(
        || has_runs.then(|| runs::read(folder, &scenario.measures)).flatten(),
        || features::read(&mut other, INSTANCES, &scenario.features.schema),
    );
    folder.errors.append(&mut other.errors);
    folder.warnings.append(&mut other.warnings);

    let (instances, algorithms) = match runs {
        Some(runs) => {
            scenario.runs = runs.records;
            (Some(runs.instances), runs.algorithms)
        }
        None => (features.as_ref().map(|(names, _)| names.clone()), Interner::default()),
    };
    let instances = instances.unwrap_or_default();
    if let Some(features) = features {
        scenario.features = align(folder, INSTANCES, features, &instances);
    }
    let declared = std::mem::take(&mut scenario.algorithm_features).schema;
    if !scenario.runs.is_empty()
        && folder.has(&ALGORITHMS.file("values"))
        && let Some(features) = features::read(folder, ALGORITHMS, &declared)
    {
        scenario.algorithm_features = align(folder, ALGORITHMS, features, &algorithms);
    }
    if has_runs {
        scenario.folds = folds(folder, &instances).unwrap_or_default();
    }
    scenario.ground_truth = ground_truth(folder, &instances).unwrap_or_default();
    scenario.instances = instances.names().to_vec();
    scenario.algorithms = algorithms.names().to_vec();
    Some(scenario)
}

/// Renumbers feature records for the subjects of the runs.
fn align(
    folder: &mut Folder,
    subject: Subject,
    features: (Interner, FeatureTable),
    known: &Interner,
) -> FeatureTable {
    let (names, mut table) = features;
    let file = subject.file("values");
    let present = known.names().iter().map(|name| names.get(name).is_some()).collect_vec();
    folder.require_all(&file, "row", known, &present);
    let surplus = names.names().iter().filter(|name| known.get(name).is_none()).collect_vec();
    if !surplus.is_empty() {
        folder.warn(&file, None, format!("left out for lack of runs: {}", names::listed(&surplus)));
    }
    table.records.retain_mut(|record| {
        known.get(&names.names()[record.subject]).map(|new| record.subject = new).is_some()
    });
    table
}

fn folds(folder: &mut Folder, instances: &Interner) -> Option<Vec<Vec<u32>>> {
    let table = folder.optional_table(FOLDS_FILE)?;
    let [instance, repetition, fold] = folder.columns(&table, ["instance_id", "repetition", "fold"])?;
    let mut repetitions = BTreeMap::<u32, BTreeMap<usize, u32>>::new();
    let whole = folder.read_rows(&table, |row| {
        let (labels, fold) = (repetitions.entry(row.count(repetition)?).or_default(), row.count(fold)?);
        match instances.get(row.text(instance)).and_then(|instance| labels.insert(instance, fold)) {
            Some(other) if other != fold => {
                Err(format!("'{}' is in fold {other} already", row.text(instance)))
            }
            _ => Ok(()),
        }
    });
    let count = instances.names().len();
    if let Some((repetition, labels)) = repetitions.iter().find(|(_, labels)| whole && labels.len() < count) {
        let present = (0..count).map(|instance| labels.contains_key(&instance)).collect_vec();
        folder.require_all(FOLDS_FILE, &format!("fold in repetition {repetition}"), instances, &present);
    }
    Some(repetitions.into_values().map(|labels| labels.into_values().collect()).collect())
}

fn ground_truth(folder: &mut Folder, instances: &Interner) -> Option<GroundTruth> {
    let table = folder.optional_table(GROUND_TRUTH_FILE)?;
    let [instance] = folder.columns(&table, ["instance_id"])?;
    let columns = table.other_columns(&[instance]);
    let mut rows = Vec::new();
    folder.read_rows(&table, |row| {
        let fact =
            |&column: &usize| Some(row.text(column)).filter(|text| !arff::is_missing(text)).map(String::from);
        rows.extend(
            instances.get(row.text(instance)).map(|instance| (instance, columns.iter().map(fact).collect())),
        );
        Ok(())
    });
    Some(GroundTruth {
        columns: columns.iter().map(|&column| table.attributes[column].name.clone()).collect(),
        rows,
    })
}
