//! Tables of feature values, of their costs and of how their steps ended.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rayon::prelude::*;

use super::cell::Cell;
use super::role::Role;
use super::roster::{Entry, Roster, outline};
use super::sheet::{Row, Sheet};
use super::status;
use crate::names::listed;
use crate::{Error, Feature, FeatureRecord, FeatureSchema, FeatureStep, FeatureTable, Problem, Status};

/// The step that provides all features, where the tables name none.
const ONLY_STEP: &str = "all";

/// The tables on the features of instances, or of algorithms.
#[derive(Clone, Copy)]
pub(super) struct FeatureSheets<'a> {
    pub values: &'a Sheet,
    pub costs: Option<&'a Sheet>,
    pub statuses: Option<&'a Sheet>,
    /// Finds the column that says whom a row is about.
    pub key: fn(&Sheet) -> Result<usize, Error>,
}

impl<'a> FeatureSheets<'a> {
    pub fn of_instances(values: &'a Sheet, costs: Option<&'a Sheet>) -> Self {
        Self { values, costs, statuses: None, key: Sheet::instance_column }
    }

    fn columns(&self, sheet: &Sheet) -> Result<Vec<usize>, Error> {
        let columns = sheet.other_columns(&[Some((self.key)(sheet)?), sheet.column(Role::Repetition)]);
        if columns.is_empty() {
            return Err(sheet.header_fault("no column is there beside the names"));
        }
        Ok(columns)
    }

    /// Everyone who has a row of values.
    pub fn roster(&self) -> Result<Roster, Error> {
        let key = (self.key)(self.values)?;
        Ok(Roster::of(self.values.rows().map(|row| row.cell(key))))
    }

    /// The features, by their content: a column that is mostly text is nominal.
    pub fn features(&self) -> Result<Vec<Feature>, Error> {
        let sheet = self.values;
        let feature = |column: usize| {
            let census = sheet.census(column);
            let cells = sheet.rows().map(|row| row.cell(column));
            let levels = cells.filter(|text| Cell::of(text) != Cell::Missing).map(String::from);
            let levels =
                if census.texts > census.numbers { levels.sorted().dedup().collect() } else { vec![] };
            Feature { name: sheet.name(column).into(), levels }
        };
        Ok(self.columns(sheet)?.into_par_iter().map(feature).collect())
    }

    /// Like [`features`](Self::features), without text from which nothing can be learned, such as remarks.
    pub fn informative_features(&self, warnings: &mut Vec<Problem>) -> Result<Vec<Feature>, Error> {
        let rows = || self.values.rows();
        let features = self.features()?;
        let columns = self.values.columns_named(features.iter().map(|feature| &feature.name))?;
        let (kept, idle): (Vec<_>, Vec<_>) =
            features.into_iter().zip(columns).partition(|(feature, column)| {
                let is_constant = || rows().map(|row| row.cell(*column)).all_equal();
                feature.levels.is_empty() || !(feature.levels.len() == rows().len() || is_constant())
            });
        if !idle.is_empty() {
            let names = idle.iter().map(|(feature, _)| &feature.name).collect_vec();
            let why = "columns whose text is the same in every row, or in no two, are left out";
            warnings.push(self.values.remark(format!("{why}: {}", listed(&names))));
        }
        let doubts = kept.iter().filter_map(|(feature, _)| doubt(feature));
        warnings.extend(doubts.map(|doubt| self.values.remark(doubt)));
        Ok(kept.into_iter().map(|(feature, _)| feature).collect())
    }

    /// One step per column of costs. A column named after a feature pays for that feature; the features
    /// that have none need all the other columns.
    pub fn schema(&self, features: Vec<Feature>) -> Result<FeatureSchema, Error> {
        let Some(costs) = self.costs else { return Ok(FeatureSchema::single_step(ONLY_STEP, features)) };
        let mut unpaid: HashMap<_, _> =
            features.iter().map(|feature| feature.name.as_str()).zip(0..).collect();
        let is_remark = |&column: &usize| costs.census(column).numbers == 0 && costs.census(column).texts > 0;
        let names = self.columns(costs)?.into_iter().filter(|c| !is_remark(c)).map(|c| costs.name(c));
        let step = |name: &str| {
            let provides = unpaid.remove(name).into_iter().collect();
            FeatureStep { name: name.into(), provides, requires: Vec::new(), default: true }
        };
        let mut steps = names.sorted().map(step).collect_vec();
        let mut shared = steps.iter().positions(|step| step.provides.is_empty()).collect_vec();
        match shared.pop() {
            Some(last) => {
                steps[last].provides = unpaid.into_values().sorted().collect();
                steps[last].requires = shared;
            }
            None if unpaid.is_empty() => {}
            None => {
                let names = unpaid.into_keys().sorted().collect_vec();
                return Err(costs.header_fault(format!("no column has the cost of {}", listed(&names))));
            }
        }
        Ok(FeatureSchema { features, steps, extractor: None })
    }

    /// The recorded values of `schema` for those in `roster`.
    pub fn read(
        &self,
        schema: FeatureSchema,
        roster: &Roster,
        warnings: &mut Vec<Problem>,
    ) -> Result<FeatureTable, Error> {
        let columns = self.values.columns_named(schema.features.iter().map(|feature| &feature.name))?;
        let numeric = columns.iter().zip(&schema.features).filter(|(_, feature)| feature.levels.is_empty());
        self.values.check_decimal_marks(&numeric.map(|(&column, _)| column).collect_vec())?;
        let record = |Entry { subject, repetition, row }| {
            let cells = columns.iter().zip(&schema.features);
            let mut values = Vec::with_capacity(columns.len());
            for (&column, feature) in cells {
                values.push(value(self.values, row, column, feature)?);
            }
            let (statuses, costs) =
                (vec![Status::Ok; schema.steps.len()], vec![f64::NAN; schema.steps.len()]);
            Ok(FeatureRecord { subject, repetition, values, statuses, costs })
        };
        let entries = self.join(self.values, roster, "no features", warnings)?;
        // In two steps, so that the error is that of the first bad row.
        let records: Vec<Result<_, Error>> = entries.into_par_iter().map(record).collect();
        let records = records.into_iter().try_collect()?;

        let mut table = FeatureTable { schema, records };
        if let Some(sheet) = self.costs {
            sheet.check_decimal_marks(&self.columns(sheet)?)?;
            let entries = self.join(sheet, roster, "features at no cost", warnings)?;
            fill(&mut table, sheet, entries, |record, step, row, column| {
                record.costs[step] = sheet.number(row, column)?;
                if record.costs[step] < 0.0 {
                    return Err(
                        sheet.fault(row, format!("the cost in column '{}' is negative", sheet.name(column)))
                    );
                }
                Ok(())
            })?;
        }
        if let Some(sheet) = self.statuses {
            let entries = self.join(sheet, roster, "the status ok", warnings)?;
            fill(&mut table, sheet, entries, |record, step, row, column| {
                let unknown = || sheet.fault(row, format!("unknown status '{}'", row.cell(column)));
                record.statuses[step] = status::parse(row.cell(column)).ok_or_else(unknown)?;
                Ok(())
            })?;
        }
        Ok(table)
    }

    fn join(
        &self,
        sheet: &'a Sheet,
        roster: &Roster,
        otherwise: &str,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Entry<'a>>, Error> {
        let entries = roster.join(sheet, (self.key)(sheet)?, sheet.column(Role::Repetition), warnings)?;
        if let Some(absent) = roster.absent(&entries) {
            warnings.push(sheet.remark(format!("kept with {otherwise} for lack of a row: {absent}")));
        }
        Ok(entries)
    }
}

/// Why the levels of a nominal feature may not be meant as they are read.
fn doubt(Feature { name, levels }: &Feature) -> Option<String> {
    if let Some(number) = levels.iter().find(|level| matches!(Cell::of(level), Cell::Number(_))) {
        return Some(format!("'{name}' is mostly text, so '{number}' counts as a level and not as a number"));
    }
    let mut spellings = HashMap::new();
    let (first, second) =
        levels.iter().find_map(|level| Some((spellings.insert(outline(level), level)?, level)))?;
    Some(format!("'{first}' and '{second}' look alike, but count as two levels of '{name}'"))
}

/// The values, costs and statuses in a table that has the columns `STEP-cost` and `STEP-status` beside its
/// features, as `solvefolio features --costs` writes it. Otherwise those would pass for free features.
pub(super) fn split_accounts(sheet: &Sheet) -> Result<Option<[Sheet; 3]>, Error> {
    let key = sheet.instance_column()?;
    let mut columns = sheet.other_columns(&[Some(key)]);
    let account = |(&cost, &status): (&usize, &usize)| {
        let step = sheet.name(cost).strip_suffix("-cost")?;
        (sheet.name(status).strip_suffix("-status")? == step).then_some(((cost, step), (status, step)))
    };
    let (costs, statuses): (Vec<_>, Vec<_>) = columns.iter().tuple_windows().filter_map(account).unzip();
    let accounts: HashSet<_> = costs.iter().chain(&statuses).map(|&(column, _)| column).collect();
    columns.retain(|column| !accounts.contains(column));
    columns.insert(0, key);
    Ok((!costs.is_empty()).then(|| {
        [sheet.select(&columns, &[]), sheet.select(&[key], &costs), sheet.select(&[key], &statuses)]
    }))
}

fn value(sheet: &Sheet, row: Row, column: usize, feature: &Feature) -> Result<f64, Error> {
    if feature.levels.is_empty() {
        return sheet.number(row, column);
    }
    let text = row.cell(column);
    match feature.levels.binary_search_by(|level| level.as_str().cmp(text)) {
        Ok(level) => Ok(level as f64),
        Err(_) if Cell::of(text) == Cell::Missing => Ok(f64::NAN),
        Err(_) => Err(sheet.fault(row, format!("'{text}' is not a level of '{}'", feature.name))),
    }
}

/// Calls `set` for each cell of a table with a column per step. Without repetitions, a row holds for all.
fn fill(
    table: &mut FeatureTable,
    sheet: &Sheet,
    entries: Vec<Entry>,
    set: impl Fn(&mut FeatureRecord, usize, Row, usize) -> Result<(), Error>,
) -> Result<(), Error> {
    let columns = sheet.columns_named(table.schema.steps.iter().map(|step| &step.name))?;
    let repeats = sheet.column(Role::Repetition).is_some();
    let rows: HashMap<_, _> =
        entries.iter().map(|entry| ((entry.subject, entry.repetition), entry.row)).collect();
    for record in &mut table.records {
        let Some(&row) = rows.get(&(record.subject, if repeats { record.repetition } else { 1 })) else {
            continue;
        };
        columns.iter().enumerate().try_for_each(|(step, &column)| set(record, step, row, column))?;
    }
    Ok(())
}
