//! Writing a scenario folder.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::arff::quoted;
use super::features::{ALGORITHMS, FeatureSubject, INSTANCES};
use super::incomplete::{self, StandIns};
use super::read::{FOLDS_FILE, GROUND_TRUTH_FILE, GROUPS_FILE};
use super::{FILES, description, runs};
use crate::files::Output;
use crate::{Error, FeatureRecord, FeatureTable, RunRecord, Scenario, Status};

type ArffColumn = (String, String);

const RUN_STATUSES: &str = "{ok, timeout, memout, not_applicable, crash, other}";
const TRUE_STATUSES: &str = "{ok, timeout, memout, not_applicable, crash, other, capped, unknown}";
const STEP_STATUSES: &str = "{ok, timeout, memout, presolved, crash, unknown, other}";

/// Writes `scenario` into `folder`, which is created if need be. An earlier scenario there stays whole until all of
/// this one is on the disk, and is then replaced. Other files are left alone.
///
/// The format has no gaps, so a lacking row of features is written with missing values, and runs that it cannot
/// hold get stand-ins. Nominal features are numbered, since other tools take only numbers. [`read`](super::read)
/// undoes the last two.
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
    writer.groups()?;
    writer.ground_truth()?;
    Output::replacing(staging.path().join(description::FILE))
        .write(|out| out.write_all(description::render(scenario)?.as_bytes()))?;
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

fn text(name: &str) -> ArffColumn {
    (name.into(), "STRING".into())
}

fn numeric(name: &str) -> ArffColumn {
    (name.into(), "NUMERIC".into())
}

/// A step's status, as one of those that the format has for steps.
fn step_status(status: Status) -> Cow<'static, str> {
    match status {
        Status::Capped => Status::Timeout,
        Status::NotApplicable => Status::Other,
        status => status,
    }
    .to_string()
    .into()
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
        columns: Vec<ArffColumn>,
        rows: impl Iterator<Item = String>,
    ) -> Result<(), Error> {
        crate::names::check_columns(columns.iter().map(|(name, _)| name.as_str()))?;
        let relation = format!("{}_{}", file.trim_end_matches(".arff").to_uppercase(), self.scenario.name);
        Output::replacing(self.folder.join(file)).write(|out| {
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
        let stand_ins = StandIns::new(self.scenario);
        let unknown = stand_ins.unknown();
        let columns = |statuses: &str| {
            let mut columns = vec![text("instance_id"), numeric("repetition"), text("algorithm")];
            columns.extend(measures.iter().map(|measure| numeric(&measure.name)));
            columns.push(("runstatus".into(), statuses.into()));
            columns
        };
        let row = |run: &RunRecord| {
            let instance = quoted(&instances[run.instance]);
            let algorithm = quoted(&algorithms[run.algorithm]);
            let values = run.values.iter().map(|&value| number(value)).format(",");
            format!("{instance},{},{algorithm},{values},{}", run.repetition, run.status)
        };
        let all = runs.iter().chain(&unknown);
        self.table(runs::FILE, columns(RUN_STATUSES), all.clone().map(|run| row(&stand_ins.of(run))))?;
        let mut true_rows = all.filter(|run| StandIns::is_needed(run)).peekable();
        if true_rows.peek().is_none() {
            return Ok(());
        }
        self.table(incomplete::FILE, columns(TRUE_STATUSES), true_rows.map(row))
    }

    fn features(&self, subject: FeatureSubject, names: &[String], table: &FeatureTable) -> Result<(), Error> {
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
        let part = |part, columns: Vec<ArffColumn>, cells: &dyn Fn(&FeatureRecord) -> Vec<Cow<str>>| {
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

        let numbers = |values: &[f64]| values.iter().map(|&value| number(value)).collect();
        let columns = features.iter().map(|feature| numeric(&feature.name));
        part("values", columns.collect(), &|record| numbers(&record.values))?;
        let columns = steps.iter().map(|step| (step.name.clone(), STEP_STATUSES.into()));
        part("runstatus", columns.collect(), &|record| {
            record.statuses.iter().copied().map(step_status).collect()
        })?;
        // The file is optional, but ASF opens no folder without it.
        let columns = steps.iter().map(|step| numeric(&step.name));
        part("costs", columns.collect(), &|record| numbers(&record.costs))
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

    fn groups(&self) -> Result<(), Error> {
        let Scenario { instances, groups, .. } = self.scenario;
        if groups.is_empty() {
            return Ok(());
        }
        let rows =
            instances.iter().zip(groups).map(|(name, group)| format!("{},{}", quoted(name), quoted(group)));
        self.table(GROUPS_FILE, vec![text("instance_id"), text("group")], rows)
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
