//! A whole scenario as a folder of CSV tables and their description.

use std::borrow::Cow;
use std::path::Path;

use itertools::Itertools;

use super::cell::as_text;
use super::description::{Description, StoredSchema};
use super::features::{self, FeatureSheets};
use super::folds::assign_folds;
use super::loaded::Loaded;
use super::role::Role;
use super::roster::{self, Roster};
use super::runs::{Missing, Runs, fill_unsolved};
use super::sheet::Sheet;
use crate::files::{self, Output};
use crate::{Error, FeatureRecord, FeatureTable, GroundTruth, Measure, Problem, Scenario, Status};

const DESCRIPTION: &str = "scenario.json";
const PERFORMANCE: &str = "performance.csv";
const FOLDS: &str = "folds.csv";
const GROUPS: &str = "groups.csv";
const GROUND_TRUTH: &str = "ground_truth.csv";
/// Keys are named as in ASlib, where no feature or measure can have their names.
const INSTANCE: &str = "instance_id";
const ALGORITHM: &str = "algorithm";

/// Whether `folder` holds tables as [`write_folder`] writes them.
pub fn is_folder(folder: &Path) -> bool {
    folder.join(DESCRIPTION).is_file()
}

/// The names of the files that such a folder may hold.
pub fn folder_files() -> impl Iterator<Item = String> {
    let fixed = [DESCRIPTION, PERFORMANCE, FOLDS, GROUPS, GROUND_TRUTH].map(String::from);
    fixed.into_iter().chain(feature_files("")).chain(feature_files("algorithm_"))
}

/// Reads what [`write_folder`] wrote. Unless `missing` says otherwise, a pair without a run is unknown.
pub fn read_folder(folder: &Path, missing: Option<Missing>) -> Result<Loaded, Error> {
    let description = Description::read(&folder.join(DESCRIPTION))?;
    let measures = description.measures();
    let mut warnings = Vec::new();
    let mut performance = optional_sheet(folder, PERFORMANCE)?;
    let mut runs = match (&mut performance, measures.first()) {
        (Some(sheet), Some(first)) => {
            read_runs(sheet, &measures, description.cutoff.filter(|_| first.runtime))?
        }
        (Some(_), None) => {
            return Err(Problem::new(&folder.join(DESCRIPTION), None, "no measure is named").into());
        }
        (None, _) => Runs::default(),
    };
    let mut read_features = |prefix, stored, roster: &mut Roster| {
        let Some(values) = optional_sheet(folder, &feature_files(prefix)[0])? else {
            return Ok(FeatureTable::default());
        };
        let sheets = feature_sheets(folder, prefix, stored, values, None)?;
        if roster.names.is_empty() {
            *roster = Roster::of(sheets.values.cells(sheets.values.instance_column()?));
        }
        sheets.read(roster, &mut warnings)
    };
    let unsolved = missing.map_or(description.gaps_are_unsolved(), |missing| missing == Missing::Unsolved);
    let mut scenario = Scenario {
        features: read_features("", &description.features, &mut runs.instances)?,
        algorithm_features: read_features(
            "algorithm_",
            &description.algorithm_features,
            &mut runs.algorithms,
        )?,
        ground_truth: read_ground_truth(folder, &runs.instances, &mut warnings)?,
        name: description.name,
        instances: runs.instances.names,
        algorithms: runs.algorithms.names,
        measures,
        cutoff: description.cutoff,
        runs: runs.records,
        distrust: description.distrust,
        notes: description.notes,
        ..Scenario::default()
    };
    if unsolved && !scenario.runs.is_empty() {
        fill_unsolved(&mut scenario);
    }
    let folds = optional_sheet(folder, FOLDS)?;
    let groups = optional_sheet(folder, GROUPS)?;
    warnings.extend(assign_folds(&mut scenario, folds.as_ref(), groups.as_ref())?);
    Ok(Loaded { scenario, warnings, readings: Vec::new() })
}

fn optional_sheet(folder: &Path, name: &str) -> Result<Option<Sheet>, Error> {
    let path = folder.join(name);
    path.exists().then(|| Sheet::read(&path)).transpose()
}

/// The columns are known, and the runs are taken as they stand.
fn read_runs<'a>(sheet: &'a mut Sheet, measures: &[Measure], cutoff: Option<f64>) -> Result<Runs<'a>, Error> {
    let columns = sheet.columns_named(measures.iter().map(|measure| &measure.name))?;
    columns.iter().for_each(|&column| sheet.assign(column, Role::Score));
    sheet.assign(sheet.instance_column()?, Role::Instance);
    sheet.claim(Role::Algorithm).ok_or_else(|| sheet.header_fault("no column 'algorithm'"))?;
    sheet.claim(Role::Repetition);
    sheet.claim(Role::Status);
    let mut runs = Runs::new(cutoff);
    runs.add_long(sheet, &columns, &roster::repetitions(&[sheet]), "")?;
    runs.check()?;
    Ok(runs)
}

/// The steps, costs and statuses that belong to `values`, if it is the table of features in a folder of tables.
/// Given `costs` take the place of the folder's.
pub(super) fn exported_features(
    values: &Sheet,
    costs: Option<&Sheet>,
) -> Option<Result<FeatureSheets, Error>> {
    let folder = values.path().parent().filter(|folder| is_folder(folder))?;
    (values.path().file_name()? == feature_files("")[0].as_str()).then(|| {
        let description = Description::read(&folder.join(DESCRIPTION))?;
        feature_sheets(folder, "", &description.features, values.clone(), costs.cloned())
    })
}

fn feature_sheets(
    folder: &Path,
    prefix: &str,
    stored: &StoredSchema,
    mut values: Sheet,
    costs: Option<Sheet>,
) -> Result<FeatureSheets, Error> {
    let [_, costs_file, statuses_file] = feature_files(prefix);
    let mut costs = costs.map_or_else(|| optional_sheet(folder, &costs_file), |costs| Ok(Some(costs)))?;
    let mut statuses = optional_sheet(folder, &statuses_file)?;
    for sheet in [&mut values].into_iter().chain(&mut costs).chain(&mut statuses) {
        let key = match prefix {
            "" => sheet.instance_column()?,
            _ => sheet.column(Role::Algorithm).ok_or_else(|| sheet.header_fault("no column 'algorithm'"))?,
        };
        sheet.assign(key, Role::Instance);
        sheet.claim(Role::Repetition);
    }
    let columns = [values.open_columns(), values.assigned(Role::Feature)].concat();
    let features = if columns.is_empty() { Vec::new() } else { features::features(&values, columns)? };
    let schema = match stored.has_steps() {
        true => stored.resolve(&folder.join(DESCRIPTION), features)?,
        false => FeatureSheets::steps(features, costs.as_ref())?,
    };
    Ok(FeatureSheets { schema, values, costs, statuses })
}

fn read_ground_truth(
    folder: &Path,
    roster: &Roster,
    warnings: &mut Vec<Problem>,
) -> Result<GroundTruth, Error> {
    let Some(mut sheet) = optional_sheet(folder, GROUND_TRUTH)? else { return Ok(GroundTruth::default()) };
    roster.claim_key(&mut sheet)?;
    let columns = sheet.open_columns();
    let fact = |text: &str| (!text.is_empty()).then(|| text.to_string());
    let rows = roster.join(&sheet, warnings)?.into_iter();
    Ok(GroundTruth {
        columns: columns.iter().map(|&column| sheet.name(column).into()).collect(),
        rows: rows
            .map(|own| (own.subject, columns.iter().map(|&column| fact(own.row.cell(column))).collect()))
            .collect(),
    })
}

fn feature_files(prefix: &str) -> [String; 3] {
    ["features", "feature_costs", "feature_statuses"].map(|name| format!("{prefix}{name}.csv"))
}

/// Writes all of `scenario` into `folder`, which must be new or empty.
pub fn write_folder(scenario: &Scenario, folder: &Path) -> Result<(), Error> {
    let Scenario { instances, algorithms, ground_truth, .. } = scenario;
    files::create_folder_atomically(folder, |folder| {
        Output::replacing(folder.join(DESCRIPTION)).write(|out| {
            serde_json::to_writer_pretty(&mut *out, &Description::of(scenario))?;
            writeln!(out)
        })?;

        let measures = scenario.measures.iter().map(|measure| measure.name.as_str());
        let header = [INSTANCE, "repetition", ALGORITHM].into_iter().chain(measures).chain(["runstatus"]);
        let runs = scenario.runs.iter().map(|run| {
            let keys = [&instances[run.instance], &run.repetition.to_string(), &algorithms[run.algorithm]];
            let values = run.values.iter().copied().map(number);
            keys.into_iter().cloned().chain(values).chain([run.status.to_string()]).collect()
        });
        write_table(&folder.join(PERFORMANCE), header, runs.chain(idle_rows(scenario)))?;

        write_features(folder, "", INSTANCE, instances, &scenario.features)?;
        write_features(folder, "algorithm_", ALGORITHM, algorithms, &scenario.algorithm_features)?;

        let folds = scenario.folds.iter().zip(1..).flat_map(|(folds, repetition): (_, u32)| {
            let rows = instances.iter().zip(folds);
            rows.map(move |(name, fold)| vec![name.clone(), repetition.to_string(), fold.to_string()])
        });
        write_table(&folder.join(FOLDS), [INSTANCE, "repetition", "fold"], folds)?;

        let groups =
            instances.iter().zip(&scenario.groups).map(|(name, group)| vec![name.clone(), group.clone()]);
        write_table(&folder.join(GROUPS), [INSTANCE, "group"], groups)?;

        let header = [INSTANCE].into_iter().chain(ground_truth.columns.iter().map(String::as_str));
        let facts = ground_truth.rows.iter().map(|(instance, facts)| {
            let facts = facts.iter().cloned().map(Option::unwrap_or_default);
            [instances[*instance].clone()].into_iter().chain(facts).collect()
        });
        write_table(&folder.join(GROUND_TRUTH), header, facts)
    })
}

/// Rows that name the instances and algorithms without any run, which would otherwise be lost.
fn idle_rows(scenario: &Scenario) -> Vec<Vec<String>> {
    let Scenario { instances, algorithms, measures, runs, .. } = scenario;
    let mut named = [instances.len(), algorithms.len()].map(|count| vec![runs.is_empty(); count]);
    for run in runs {
        named[0][run.instance] = true;
        named[1][run.algorithm] = true;
    }
    let [idle_instances, idle_algorithms] =
        named.each_ref().map(|named| named.iter().positions(|named| !named));
    let pairs =
        idle_instances.map(|instance| (instance, 0)).chain(idle_algorithms.map(|algorithm| (0, algorithm)));
    let row = |(instance, algorithm): (usize, usize)| {
        let keys = vec![instances[instance].clone(), "1".into(), algorithms[algorithm].clone()];
        [keys, vec![String::new(); measures.len()], vec!["not_run".into()]].concat()
    };
    pairs.unique().map(row).collect()
}

fn write_features(
    folder: &Path,
    prefix: &str,
    key: &str,
    names: &[String],
    FeatureTable { schema, records }: &FeatureTable,
) -> Result<(), Error> {
    let write = |file: &str, columns: &[&str], cells: &dyn Fn(&FeatureRecord) -> Vec<String>| {
        let row = |record: &FeatureRecord| {
            let keys = [names[record.subject].clone(), record.repetition.to_string()];
            keys.into_iter().chain(cells(record)).collect()
        };
        write_table(&folder.join(file), [&[key, "repetition"], columns].concat(), records.iter().map(row))
    };
    let [values, costs, statuses] = feature_files(prefix);
    let features = schema.features.iter().map(|feature| feature.name.as_str()).collect_vec();
    let steps = schema.steps.iter().map(|step| step.name.as_str()).collect_vec();
    write(&values, &features, &|record| {
        let cells = record.values.iter().zip(&schema.features).map(|(&value, feature)| {
            let level = feature.levels.get(value as usize).filter(|_| !value.is_nan());
            level.cloned().unwrap_or_else(|| number(value))
        });
        cells.collect()
    })?;
    if records.iter().flat_map(|record| &record.costs).any(|cost| !cost.is_nan()) {
        write(&costs, &steps, &|record| record.costs.iter().copied().map(number).collect())?;
    }
    if records.iter().flat_map(|record| &record.statuses).any(|&status| status != Status::Ok) {
        write(&statuses, &steps, &|record| record.statuses.iter().map(Status::to_string).collect())?;
    }
    Ok(())
}

fn number(value: f64) -> String {
    if value.is_nan() { String::new() } else { value.to_string() }
}

fn guarded(cell: String) -> String {
    if cell.starts_with(['-', '+']) && cell.parse::<f64>().is_ok() {
        return cell;
    }
    match as_text(&cell) {
        Cow::Owned(text) => text,
        Cow::Borrowed(_) => cell,
    }
}

/// A table without rows is not written.
fn write_table<'a>(
    path: &Path,
    header: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> Result<(), Error> {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return Ok(());
    }
    let header = header.into_iter().collect_vec();
    crate::names::check_columns(header.iter().copied())?;
    Output::replacing(path).write(|out| {
        let mut out = csv::Writer::from_writer(out);
        out.write_record(header.into_iter().map(|name| as_text(name).into_owned()))?;
        rows.try_for_each(|row| out.write_record(row.into_iter().map(guarded)))?;
        out.flush()
    })
}
