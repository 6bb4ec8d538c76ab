//! Joining the files of a folder into one scenario.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::features::{self, ALGORITHMS, FeatureSubject, INSTANCES};
use super::folder::Folder;
use super::{arff, description, runs};
use crate::names::{self, Interner};
use crate::{FeatureTable, GroundTruth, Scenario};

pub const FOLDS_FILE: &str = "cv.arff";
/// Our own addition to the format: each instance's family.
pub const GROUPS_FILE: &str = "groups.arff";
pub const GROUND_TRUTH_FILE: &str = "ground_truth.arff";

/// Reads every file that it can, so that one pass finds the problems of all.
pub fn scenario(folder: &mut Folder, may_lack_rows: bool) -> Option<Scenario> {
    let has_runs = folder.has(runs::FILE);
    let mut scenario = description::read(folder, has_runs)?;
    let mut other = Folder::new(&folder.path);
    let (runs, features) = rayon::join(
        || has_runs.then(|| runs::read(folder, &scenario.measures, may_lack_rows)).flatten(),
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
    if let Some((names, table)) = features {
        let present = instances.names().iter().map(|name| names.get(name).is_some()).collect_vec();
        folder.require_all(&INSTANCES.file("values"), "row", &instances, &present);
        scenario.features = align(folder, INSTANCES, &names, table, |name| instances.get(name));
    }
    let declared = std::mem::take(&mut scenario.algorithm_features).schema;
    if !scenario.runs.is_empty()
        && folder.has(&ALGORITHMS.file("values"))
        && let Some((names, table)) = features::read(folder, ALGORITHMS, &declared)
    {
        // ASlib describes only some algorithms of a scenario, and under the names that R makes of theirs.
        let in_r = |name: &str| {
            algorithms.names().iter().positions(|own| r_name(own) == r_name(name)).exactly_one().ok()
        };
        scenario.algorithm_features =
            align(folder, ALGORITHMS, &names, table, |name| algorithms.get(name).or_else(|| in_r(name)));
    }
    if has_runs {
        scenario.folds = folds(folder, &instances).unwrap_or_default();
        scenario.groups = groups(folder, &instances).unwrap_or_default();
    }
    scenario.ground_truth = ground_truth(folder, &instances).unwrap_or_default();
    scenario.instances = instances.names().to_vec();
    scenario.algorithms = algorithms.names().to_vec();
    Some(scenario)
}

/// Renumbers the records of the subjects `names` for those of the runs, which `find` looks up.
fn align(
    folder: &mut Folder,
    subject: FeatureSubject,
    names: &Interner,
    mut table: FeatureTable,
    find: impl Fn(&str) -> Option<usize>,
) -> FeatureTable {
    let found = names.names().iter().map(|name| find(name)).collect_vec();
    let surplus = found.iter().positions(Option::is_none).map(|index| &names.names()[index]).collect_vec();
    if !surplus.is_empty() {
        folder.warn(
            &subject.file("values"),
            None,
            format!("left out for lack of runs: {}", names::listed(&surplus)),
        );
    }
    table.renumber(&found);
    table
}

/// `name` after R's `make.names`, but for the `X` that it puts before a digit.
fn r_name(name: &str) -> String {
    let bare =
        name.strip_prefix('X').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(name);
    bare.replace(|c: char| !c.is_alphanumeric() && c != '_', ".")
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

fn groups(folder: &mut Folder, instances: &Interner) -> Option<Vec<String>> {
    let table = folder.optional_table(GROUPS_FILE)?;
    let [instance, group] = folder.columns(&table, ["instance_id", "group"])?;
    let mut groups = vec![None; instances.names().len()];
    folder.read_rows(&table, |row| {
        if let Some(instance) = instances.get(row.text(instance)) {
            groups[instance] = Some(row.text(group).to_owned());
        }
        Ok(())
    });
    folder.require_all(GROUPS_FILE, "group", instances, &groups.iter().map(Option::is_some).collect_vec());
    groups.into_iter().collect()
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
