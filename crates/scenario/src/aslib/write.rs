//! Writing a scenario folder.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use strum::VariantNames;

use super::arff::quoted;
use super::features::{ALGORITHMS, INSTANCES, Subject};
use super::read::{FOLDS_FILE, GROUND_TRUTH_FILE};
use super::{FILES, description, runs};
use crate::files::write_atomically;
use crate::{Error, FeatureRecord, FeatureTable, RunRecord, Scenario, Status};

type Column = (String, String);

/// Writes `scenario` into `folder`, which is created if need be. An earlier scenario there stays whole until all of
/// this one is on the disk, and is then replaced. Other files are left alone.
///
/// The format has no gaps, so a run or feature row that is lacking is written with missing values.
pub fn write(scenario: &Scenario, folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let staging = tempfile::tempdir_in(folder).map_err(Error::io(folder))?;
    let writer = Writer { scenario, folder: staging.path() };
    writer.runs()?;
    writer.features(INSTANCES, &scenario.instances, &scenario.features)?;
    if !scenario.algorithm_features.schema.steps.is_empty() {
        writer.features(ALGORITHMS, &scenario.algorithms, &scenario.algorithm_features)?;
    }
    writer.folds()?;
    writer.ground_truth()?;
    write_atomically(&staging.path().join(description::FILE), |out| {
        out.write_all(description::render(scenario)?.as_bytes())
    })?;
    // The description goes first and comes last, so that a kill never leaves old and new files as one scenario.
    let files = || FILES.iter().map(|(file, _)| (staging.path().join(file), folder.join(file)));
    files()
        .filter(|(_, old)| old.exists())
        .try_for_each(|(_, old)| fs::remove_file(&old).map_err(Error::io(&old)))?;
    files()
        .rev()
        .filter(|(new, _)| new.exists())
        .try_for_each(|(new, old)| fs::rename(new, &old).map_err(Error::io(&old)))
}

struct Writer<'a> {
    scenario: &'a Scenario,
    folder: &'a Path,
}

fn text(name: &str) -> Column {
    (name.into(), "STRING".into())
}

fn numeric(name: &str) -> Column {
    (name.into(), "NUMERIC".into())
}

fn nominal(name: &str, levels: &[impl AsRef<str>]) -> Column {
    (name.into(), format!("{{{}}}", levels.iter().map(|level| quoted(level.as_ref())).join(", ")))
}

fn number(value: f64) -> Cow<'static, str> {
    match value {
        _ if value.is_nan() => "?".into(),
        _ if value.abs() < 1e15 && value.fract() == 0.0 => value.to_string().into(),
        // Unlike `Display`, this has an exponent for very large and small numbers.
        _ => format!("{value:?}").into(),
    }
}

impl Writer<'_> {
    fn table(
        &self,
        file: &str,
        columns: Vec<Column>,
        rows: impl Iterator<Item = String>,
    ) -> Result<(), Error> {
        crate::names::check_columns(columns.iter().map(|(name, _)| name.as_str()))?;
        let relation = format!("{}_{}", file.trim_end_matches(".arff").to_uppercase(), self.scenario.name);
        write_atomically(&self.folder.join(file), |out| {
            writeln!(out, "@RELATION {}\n", quoted(&relation))?;
            columns
                .iter()
                .try_for_each(|(name, kind)| writeln!(out, "@ATTRIBUTE {} {kind}", quoted(name)))?;
            writeln!(out, "\n@DATA")?;
            rows.into_iter().try_for_each(|row| writeln!(out, "{row}"))
        })
    }

    fn runs(&self) -> Result<(), Error> {
        let Scenario { instances, algorithms, measures, runs, .. } = self.scenario;
        if runs.is_empty() {
            return Ok(());
        }
        let mut tried = vec![false; instances.len() * algorithms.len()];
        runs.iter().for_each(|run| tried[run.instance * algorithms.len() + run.algorithm] = true);
        let lacking = tried.iter().positions(|tried| !tried).map(|cell| RunRecord {
            instance: cell / algorithms.len(),
            algorithm: cell % algorithms.len(),
            repetition: 1,
            values: smallvec::smallvec![f64::NAN; measures.len()],
            status: Status::NotApplicable,
        });
        let mut columns = vec![text("instance_id"), numeric("repetition"), text("algorithm")];
        columns.extend(measures.iter().map(|measure| numeric(&measure.name)));
        columns.push(nominal("runstatus", Status::VARIANTS));
        let row = |run: &RunRecord| {
            let (instance, algorithm) =
                (quoted(&instances[run.instance]), quoted(&algorithms[run.algorithm]));
            let values = run.values.iter().map(|&value| number(value)).format(",");
            format!("{instance},{},{algorithm},{values},{}", run.repetition, run.status)
        };
        self.table(runs::FILE, columns, runs.iter().map(row).chain(lacking.map(|run| row(&run))))
    }

    fn features(&self, subject: Subject, names: &[String], table: &FeatureTable) -> Result<(), Error> {
        let (features, steps) = (&table.schema.features, &table.schema.steps);
        let mut recorded = vec![false; names.len()];
        table.records.iter().for_each(|record| recorded[record.subject] = true);
        let lacking = recorded.iter().positions(|recorded| !recorded).map(|subject| FeatureRecord {
            subject,
            repetition: 1,
            values: vec![f64::NAN; features.len()],
            statuses: vec![Status::Unknown; steps.len()],
            costs: vec![f64::NAN; steps.len()],
        });
        let lacking = lacking.collect_vec();
        let part = |part, columns: Vec<Column>, cells: &dyn Fn(&FeatureRecord) -> Vec<Cow<str>>| {
            let rows = table.records.iter().chain(&lacking).map(|record| {
                let keys = [quoted(&names[record.subject]), record.repetition.to_string().into()];
                keys.into_iter().chain(cells(record)).join(",")
            });
            self.table(
                &subject.file(part),
                [vec![text(subject.key), numeric("repetition")], columns].concat(),
                rows,
            )
        };

        let columns = features.iter().map(|feature| match &feature.levels[..] {
            [] => numeric(&feature.name),
            levels => nominal(&feature.name, levels),
        });
        part("values", columns.collect(), &|record| {
            let cells = features.iter().zip(&record.values).map(|(feature, &value)| {
                let level = feature.levels.get(value as usize).filter(|_| !value.is_nan());
                level.map_or_else(|| number(value), |level| quoted(level).into_owned().into())
            });
            cells.collect()
        })?;
        let columns = steps.iter().map(|step| nominal(&step.name, Status::VARIANTS));
        part("runstatus", columns.collect(), &|record| {
            record.statuses.iter().map(|s| s.to_string().into()).collect()
        })?;
        if table.records.iter().flat_map(|record| &record.costs).any(|cost| !cost.is_nan()) {
            let columns = steps.iter().map(|step| numeric(&step.name));
            part("costs", columns.collect(), &|record| {
                record.costs.iter().map(|&cost| number(cost)).collect()
            })?;
        }
        Ok(())
    }

    fn folds(&self) -> Result<(), Error> {
        let Scenario { instances, folds, .. } = self.scenario;
        if folds.is_empty() {
            return Ok(());
        }
        let rows = (1..).zip(folds).flat_map(|(repetition, labels): (u32, _)| {
            instances
                .iter()
                .zip(labels)
                .map(move |(name, fold)| format!("{},{repetition},{fold}", quoted(name)))
        });
        self.table(FOLDS_FILE, vec![text("instance_id"), numeric("repetition"), numeric("fold")], rows)
    }

    fn ground_truth(&self) -> Result<(), Error> {
        let Scenario { instances, ground_truth, .. } = self.scenario;
        if ground_truth.columns.is_empty() {
            return Ok(());
        }
        let columns =
            [text("instance_id")].into_iter().chain(ground_truth.columns.iter().map(|name| text(name)));
        let rows = ground_truth.rows.iter().map(|(instance, facts)| {
            let facts = facts.iter().map(|fact| fact.as_deref().map_or("?".into(), quoted));
            format!("{},{}", quoted(&instances[*instance]), facts.format(","))
        });
        self.table(GROUND_TRUTH_FILE, columns.collect(), rows)
    }
}
