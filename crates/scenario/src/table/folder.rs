//! A whole scenario as a folder of CSV tables and their description.

use std::path::Path;

use itertools::Itertools;

use super::description::{Description, StoredSchema};
use super::features::FeatureSheets;
use super::role::Role;
use super::roster::Roster;
use super::runs::Runs;
use super::sheet::Sheet;
use super::{Loaded, assign_folds};
use crate::{Error, FeatureRecord, FeatureTable, GroundTruth, Problem, Scenario, Status, files};

const DESCRIPTION: &str = "scenario.json";
const PERFORMANCE: &str = "performance.csv";
const FOLDS: &str = "folds.csv";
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
    let fixed = [DESCRIPTION, PERFORMANCE, FOLDS, GROUND_TRUTH].map(String::from);
    fixed.into_iter().chain(feature_files("")).chain(feature_files("algorithm_"))
}

/// Reads what [`write_folder`] wrote.
pub fn read_folder(folder: &Path) -> Result<Loaded, Error> {
    let description = Description::read(&folder.join(DESCRIPTION))?;
    let mut reader = Reader { folder, warnings: Vec::new() };
    let measures = description.measures();
    let mut runs = match (reader.sheet(PERFORMANCE)?, measures.first()) {
        (Some(sheet), Some(first)) => {
            Runs::long(&sheet, measures.clone(), description.cutoff.filter(|_| first.runtime))?
        }
        (Some(_), None) => {
            return Err(Problem::new(&folder.join(DESCRIPTION), None, "no measure is named").into());
        }
        (None, _) => Runs::default(),
    };
    let algorithm_column = |sheet: &Sheet| {
        sheet.column(Role::Algorithm).ok_or_else(|| sheet.header_fault("no column 'algorithm'"))
    };
    let mut scenario = Scenario {
        features: reader.features("", &description.features, &mut runs.instances, Sheet::instance_column)?,
        algorithm_features: reader.features(
            "algorithm_",
            &description.algorithm_features,
            &mut runs.algorithms,
            algorithm_column,
        )?,
        ground_truth: reader.ground_truth(&runs.instances)?,
        name: description.name,
        instances: runs.instances.names,
        algorithms: runs.algorithms.names,
        measures,
        cutoff: description.cutoff,
        runs: runs.records,
        folds: Vec::new(),
        notes: description.notes,
        ..Default::default()
    };
    reader.warnings.extend(assign_folds(&mut scenario, reader.sheet(FOLDS)?.as_ref(), None, 0)?);
    Ok(Loaded { scenario, warnings: reader.warnings })
}

struct Reader<'a> {
    folder: &'a Path,
    warnings: Vec<Problem>,
}

impl Reader<'_> {
    fn sheet(&self, name: &str) -> Result<Option<Sheet>, Error> {
        let path = self.folder.join(name);
        path.exists().then(|| Sheet::read(&path)).transpose()
    }

    fn features(
        &mut self,
        prefix: &str,
        stored: &StoredSchema,
        roster: &mut Roster,
        key: fn(&Sheet) -> Result<usize, Error>,
    ) -> Result<FeatureTable, Error> {
        let [values, costs, statuses] = feature_files(prefix).map(|name| self.sheet(&name));
        let (Some(values), costs, statuses) = (values?, costs?, statuses?) else {
            return Ok(FeatureTable::default());
        };
        let sheets =
            FeatureSheets { values: &values, costs: costs.as_ref(), statuses: statuses.as_ref(), key };
        if roster.names.is_empty() {
            *roster = sheets.roster()?;
        }
        let schema = match stored.has_steps() {
            true => stored.resolve(&self.folder.join(DESCRIPTION), sheets.features()?)?,
            false => sheets.schema(sheets.features()?)?,
        };
        sheets.read(schema, roster, &mut self.warnings)
    }

    fn ground_truth(&mut self, roster: &Roster) -> Result<GroundTruth, Error> {
        let Some(sheet) = self.sheet(GROUND_TRUTH)? else { return Ok(GroundTruth::default()) };
        let key = sheet.instance_column()?;
        let columns = sheet.other_columns(&[Some(key)]);
        let fact = |text: &str| (!text.is_empty()).then(|| text.to_string());
        let entries = roster.join(&sheet, key, None, &mut self.warnings)?;
        Ok(GroundTruth {
            columns: columns.iter().map(|&column| sheet.name(column).into()).collect(),
            rows: (entries.iter())
                .map(|entry| (entry.subject, columns.iter().map(|&c| fact(entry.row.cell(c))).collect()))
                .collect(),
        })
    }
}

fn feature_files(prefix: &str) -> [String; 3] {
    ["features", "feature_costs", "feature_statuses"].map(|name| format!("{prefix}{name}.csv"))
}

/// Writes all of `scenario` into `folder`, which must be new or empty.
pub fn write_folder(scenario: &Scenario, folder: &Path) -> Result<(), Error> {
    let Scenario { instances, algorithms, ground_truth, .. } = scenario;
    files::create_folder_atomically(folder, |folder| {
        files::write_atomically(&folder.join(DESCRIPTION), |out| {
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
        write_table(&folder.join(PERFORMANCE), header, runs)?;

        write_features(folder, "", INSTANCE, instances, &scenario.features)?;
        write_features(folder, "algorithm_", ALGORITHM, algorithms, &scenario.algorithm_features)?;

        let folds = scenario.folds.iter().zip(1..).flat_map(|(folds, repetition): (_, u32)| {
            let rows = instances.iter().zip(folds);
            rows.map(move |(name, fold)| vec![name.clone(), repetition.to_string(), fold.to_string()])
        });
        write_table(&folder.join(FOLDS), [INSTANCE, "repetition", "fold"], folds)?;

        let header = [INSTANCE].into_iter().chain(ground_truth.columns.iter().map(String::as_str));
        let facts = ground_truth.rows.iter().map(|(instance, facts)| {
            let facts = facts.iter().cloned().map(Option::unwrap_or_default);
            [instances[*instance].clone()].into_iter().chain(facts).collect()
        });
        write_table(&folder.join(GROUND_TRUTH), header, facts)
    })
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
            [vec![names[record.subject].clone(), record.repetition.to_string()], cells(record)].concat()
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
    files::write_atomically(path, |out| {
        let mut out = csv::Writer::from_writer(out);
        out.write_record(header)?;
        rows.try_for_each(|row| out.write_record(row))?;
        out.flush()
    })
}
