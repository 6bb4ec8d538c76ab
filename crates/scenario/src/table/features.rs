//! Tables of feature values, of their costs and of how their steps ended.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::cell::Cell;
use super::role::{self, BOOKKEEPING, IDENTIFIERS, Role, is_among};
use super::roster::{JoinedRow, Roster, outline};
use super::sheet::{Row, Sheet};
use super::status;
use crate::names::listed;
use crate::{Error, Feature, FeatureRecord, FeatureSchema, FeatureStep, FeatureTable, Problem, Status};

/// The step that provides all features, where the tables name none.
const ONLY_STEP: &str = "all";

/// Gives the columns of a table of features their roles, once it has its key. Left out are row numbers, folds,
/// the virtual best, and text from which nothing can be learned, such as remarks.
pub(super) fn cast(sheet: &mut Sheet, warnings: &mut Vec<Problem>) {
    sheet.claim(Role::Repetition);
    claim_extractor(sheet);
    accounts(sheet)
        .into_iter()
        .flat_map(|(_, columns)| columns)
        .for_each(|column| sheet.assign(column, Role::Account));
    let is_bookkeeping = |&column: &usize| {
        let heading = sheet.heading(column);
        is_among(heading, BOOKKEEPING) && !is_among(heading, "no nr row cv split")
            || role::is_virtual_best(heading)
    };
    let (bookkeeping, rest): (Vec<_>, Vec<_>) = sheet.open_columns().into_iter().partition(is_bookkeeping);
    let features: Vec<_> = rest.into_par_iter().map(|column| (column, feature(sheet, column))).collect();
    let is_idle = |(column, feature): &(usize, Feature)| {
        !feature.levels.is_empty()
            && (feature.levels.len() == sheet.rows().len() || sheet.cells(*column).all_equal())
    };
    let (idle, kept): (Vec<_>, Vec<_>) = features.into_iter().partition(is_idle);
    for (columns, why) in [
        (
            bookkeeping,
            "row numbers, folds and the virtual best are left out, unless --column feature=NAME keeps one",
        ),
        (
            idle.iter().map(|idle| idle.0).collect(),
            "columns whose text is the same in every row, or in no two, are left out",
        ),
    ] {
        let names = columns.iter().map(|&column| sheet.name(column)).collect_vec();
        warnings.extend((!names.is_empty()).then(|| sheet.remark(format!("{why}: {}", listed(&names)))));
    }
    warnings.extend(kept.iter().filter_map(|(_, feature)| doubt(feature)).map(|doubt| sheet.remark(doubt)));
    kept.into_iter().for_each(|(column, _)| sheet.assign(column, Role::Feature));
}

/// The instances and features of a table of runs whose columns have their roles.
pub(super) fn among_runs(sheet: &Sheet) -> Result<Sheet, Error> {
    let features = sheet.assigned(Role::Feature);
    if features.is_empty() {
        let results = [Role::Algorithm, Role::Time, Role::Score].map(|role| sheet.assigned(role)).concat();
        let names = results.iter().map(|&column| sheet.name(column)).collect_vec();
        return Err(sheet.header_fault(both_roles(&listed(&names))));
    }
    Ok(sheet
        .select(&[sheet.assigned(Role::Instance), sheet.assigned(Role::Repetition), features].concat(), &[]))
}

pub(super) fn both_roles(names: &str) -> String {
    format!(
        "{names} would be both results and features; give the one table as --performance and --features, \
         with --column feature=NAME for each feature"
    )
}

/// The first of the columns that may name the instances in which no name repeats.
pub(super) fn unique_key(sheet: &Sheet) -> Result<usize, Error> {
    let usual = sheet.instance_column()?;
    if sheet.column(Role::Repetition).is_some() || sheet.role(usual).is_some() {
        return Ok(usual);
    }
    let others = sheet.headed(IDENTIFIERS).into_iter().filter(|&column| sheet.is_text(column));
    Ok([usual].into_iter().chain(others).find(|&column| sheet.cells(column).all_unique()).unwrap_or(usual))
}

fn claim_extractor(sheet: &mut Sheet) {
    if let Some(column) = sheet.column(Role::Extractor).filter(|&column| !sheet.has_numbers(column)) {
        sheet.assign(column, Role::Extractor);
    }
}

/// The program that computed the features, which `solvefolio features` writes into each row.
fn extractor(sheet: &Sheet) -> Result<Option<String>, Error> {
    let Some(column) = sheet.assigned(Role::Extractor).pop() else { return Ok(None) };
    let first = sheet.row(0).cell(column);
    match sheet.rows().find(|row| row.cell(column) != first) {
        Some(row) => Err(sheet.fault(
            row,
            format!("these features come from '{}', and those above from '{first}'", row.cell(column)),
        )),
        None => Ok((Cell::of(first) != Cell::Missing).then(|| first.into())),
    }
}

/// Each step that has the columns `STEP-cost` and `STEP-status`, as `solvefolio features --costs` writes them.
/// Otherwise those would pass for free features.
fn accounts(sheet: &Sheet) -> Vec<(String, [usize; 2])> {
    let account = |(cost, status): (usize, usize)| {
        let step = sheet.name(cost).strip_suffix("-cost")?;
        (sheet.name(status).strip_suffix("-status")? == step).then(|| (step.into(), [cost, status]))
    };
    (0..sheet.width()).tuple_windows().filter_map(account).collect()
}

/// A column that is mostly text is nominal.
fn feature(sheet: &Sheet, column: usize) -> Feature {
    let census = sheet.census(column);
    let cells = sheet.cells(column).filter(|text| Cell::of(text) != Cell::Missing).map(String::from);
    let levels = if census.texts > census.numbers { cells.sorted().dedup().collect() } else { Vec::new() };
    Feature { name: sheet.name(column).into(), levels }
}

/// The features in these `columns`, by their content.
pub(super) fn features(sheet: &Sheet, columns: Vec<usize>) -> Result<Vec<Feature>, Error> {
    if columns.is_empty() {
        return Err(sheet.header_fault("no column holds a feature"));
    }
    Ok(columns.into_par_iter().map(|column| feature(sheet, column)).collect())
}

/// The tables on the features of instances or algorithms, each with its key.
pub(super) struct FeatureSheets {
    pub schema: FeatureSchema,
    pub values: Sheet,
    pub costs: Option<Sheet>,
    pub statuses: Option<Sheet>,
}

impl FeatureSheets {
    /// A table of `values` that was [`cast`], with the steps that its own columns or `costs` suggest.
    pub fn loose(values: &Sheet, costs: Option<&Sheet>, roster: &Roster) -> Result<Self, Error> {
        let mut costs = costs.cloned();
        let mut statuses = None;
        let accounts = accounts(values);
        if let Some(costs) = &mut costs {
            if !accounts.is_empty() {
                return Err(costs.remark("the table of features has their costs already").into());
            }
            roster.claim_key(costs)?;
            costs.claim(Role::Repetition);
        } else if !accounts.is_empty() {
            let keys = [values.assigned(Role::Instance), values.assigned(Role::Repetition)].concat();
            let part = |part: usize| {
                accounts.iter().map(|(step, columns)| (columns[part], step.as_str())).collect_vec()
            };
            costs = Some(values.select(&keys, &part(0)));
            statuses = Some(values.select(&keys, &part(1)));
        }
        let features = features(values, values.assigned(Role::Feature))?;
        let schema =
            FeatureSchema { extractor: extractor(values)?, ..Self::steps(features, costs.as_ref())? };
        Ok(Self { schema, values: values.clone(), costs, statuses })
    }

    /// All columns of `values` as features that cost nothing. A model takes those that it needs.
    pub fn uncharged(values: &Sheet) -> Result<Self, Error> {
        let mut values = values.clone();
        values.claim(Role::Repetition);
        claim_extractor(&mut values);
        let schema = FeatureSchema::single_step(ONLY_STEP, features(&values, values.open_columns())?);
        let schema = FeatureSchema { extractor: extractor(&values)?, ..schema };
        Ok(Self { schema, values, costs: None, statuses: None })
    }

    /// One step per column of costs. A column named after a feature pays for that feature; the features
    /// that have none need all the other columns.
    pub fn steps(features: Vec<Feature>, costs: Option<&Sheet>) -> Result<FeatureSchema, Error> {
        let Some(costs) = costs else { return Ok(FeatureSchema::single_step(ONLY_STEP, features)) };
        let mut unpaid: HashMap<_, _> =
            features.iter().map(|feature| feature.name.as_str()).zip(0..).collect();
        let is_remark = |&column: &usize| {
            !costs.has_numbers(column) && costs.is_text(column)
                || is_among(costs.heading(column), "index id fold")
        };
        let names = costs
            .open_columns()
            .into_iter()
            .filter(|column| !is_remark(column))
            .map(|column| costs.name(column));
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

    /// The recorded values for those in `roster`.
    pub fn read(self, roster: &Roster, warnings: &mut Vec<Problem>) -> Result<FeatureTable, Error> {
        let schema = self.schema;
        let columns = self.values.columns_named(schema.features.iter().map(|feature| &feature.name))?;
        let numeric = columns.iter().zip(&schema.features).filter(|(_, feature)| feature.levels.is_empty());
        self.values.check_decimal_marks(&numeric.map(|(&column, _)| column).collect_vec())?;
        let record = |JoinedRow { subject, repetition, row }| {
            let cells = columns.iter().zip(&schema.features);
            let mut values = Vec::with_capacity(columns.len());
            for (&column, feature) in cells {
                values.push(value(&self.values, row, column, feature)?);
            }
            let statuses = vec![Status::Ok; schema.steps.len()];
            let costs = vec![f64::NAN; schema.steps.len()];
            Ok(FeatureRecord { subject, repetition, values, statuses, costs })
        };
        let entries = join(&self.values, roster, "no features", warnings)?;
        // In two steps, so that the error is that of the first bad row.
        let records: Vec<Result<_, Error>> = entries.into_par_iter().map(record).collect();
        let records = records.into_iter().try_collect()?;

        let mut table = FeatureTable { schema, records };
        if let Some(sheet) = &self.costs {
            sheet.check_decimal_marks(&sheet.open_columns())?;
            let entries = join(sheet, roster, "features at no cost", warnings)?;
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
        if let Some(sheet) = &self.statuses {
            let entries = join(sheet, roster, "the status ok", warnings)?;
            fill(&mut table, sheet, entries, |record, step, row, column| {
                let unknown = || sheet.fault(row, format!("unknown status '{}'", row.cell(column)));
                record.statuses[step] = status::parse(row.cell(column)).ok_or_else(unknown)?;
                Ok(())
            })?;
        }
        Ok(table)
    }
}

fn join<'a>(
    sheet: &'a Sheet,
    roster: &Roster,
    otherwise: &str,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<JoinedRow<'a>>, Error> {
    let rows = roster.join(sheet, warnings)?;
    if let Some(absent) = roster.absent(rows.iter().map(|row| row.subject)) {
        warnings.push(sheet.remark(format!("kept with {otherwise} for lack of a row: {absent}")));
    }
    Ok(rows)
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
    entries: Vec<JoinedRow>,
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
