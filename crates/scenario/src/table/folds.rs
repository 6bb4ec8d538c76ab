//! Tables that put instances into folds, or into groups that no fold may split.

use std::collections::HashMap;

use itertools::Itertools;

use super::cell::Cell;
use super::role::{Role, bare};
use super::roster::{self, Roster};
use super::sheet::{Row, Sheet};
use crate::{DEFAULT_FOLDS, Error, Folds, Problem, Scenario};

/// Replaces the folds of `scenario` by those in `folds`, or by seeded ones that keep `groups` together.
/// Given both, it checks that they agree. It returns warnings.
pub fn assign_folds(
    scenario: &mut Scenario,
    folds: Option<&Sheet>,
    groups: Option<&Sheet>,
    seed: u64,
) -> Result<Vec<Problem>, Error> {
    let roster = Roster::of(scenario.instances.iter().map(String::as_str));
    let mut warnings = Vec::new();
    if let Some(sheet) = folds {
        scenario.folds = read_folds(sheet, &roster, &mut warnings)?;
    }
    let Some(sheet) = groups else { return Ok(warnings) };
    let key = sheet.instance_column()?;
    let column = sheet.column(Role::Group).map_or_else(|| only_column(sheet, &[Some(key)], "group"), Ok)?;
    let rows = rows_by_instance(sheet, &roster, None, &mut warnings)?.concat();
    let groups = labels(sheet, &rows, column)?;
    if folds.is_none() {
        let folds = Folds::seeded(&groups, DEFAULT_FOLDS, seed)
            .map_err(|_| sheet.remark("cross-validation needs at least two groups"))?;
        scenario.folds = vec![folds.labels().to_vec()];
    }
    for labels in &scenario.folds {
        let mut homes = HashMap::new();
        for ((group, fold), &row) in groups.iter().zip(labels).zip(&rows) {
            if *homes.entry(group).or_insert(fold) != fold {
                return Err(sheet.fault(row, format!("the given folds split the group '{group}'")));
            }
        }
    }
    Ok(warnings)
}

/// Repeated cross-validation has a column `repetition`, or several columns of folds.
fn read_folds(sheet: &Sheet, roster: &Roster, warnings: &mut Vec<Problem>) -> Result<Vec<Vec<u32>>, Error> {
    let repetition = sheet.column(Role::Repetition);
    let taken = [Some(sheet.instance_column()?), repetition];
    let mut columns = sheet.other_columns(&taken);
    columns.retain(|&column| bare(sheet.name(column)).starts_with("fold"));
    if columns.is_empty() {
        columns.push(only_column(sheet, &taken, "fold")?);
    }
    let repetitions = rows_by_instance(sheet, roster, repetition, warnings)?;
    let folds = |(rows, column): (&Vec<Row>, usize)| Ok(roster::numbered(&labels(sheet, rows, column)?));
    repetitions.iter().cartesian_product(columns).map(folds).collect()
}

fn only_column(sheet: &Sheet, taken: &[Option<usize>], kind: &str) -> Result<usize, Error> {
    let only = sheet.other_columns(taken).into_iter().exactly_one();
    only.map_err(|_| sheet.header_fault(format!("no column is named '{kind}'")))
}

/// For each repetition, the row of every instance.
fn rows_by_instance<'a>(
    sheet: &'a Sheet,
    roster: &Roster,
    repetition: Option<usize>,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Vec<Row<'a>>>, Error> {
    let mut entries = roster.join(sheet, sheet.instance_column()?, repetition, warnings)?;
    entries.sort_by_key(|entry| (entry.repetition, entry.subject));
    let complete = |entries: &[roster::Entry<'a>]| match roster.absent(entries) {
        Some(absent) => {
            Err(sheet.remark(format!("every instance needs a row, but none has {absent}")).into())
        }
        None => Ok(entries.iter().map(|entry| entry.row).collect()),
    };
    entries.chunk_by(|a, b| a.repetition == b.repetition).map(complete).collect()
}

fn labels<'a>(sheet: &Sheet, rows: &[Row<'a>], column: usize) -> Result<Vec<&'a str>, Error> {
    let label = |&row: &Row<'a>| match row.content(column) {
        Cell::Missing => Err(sheet.fault(row, format!("no value in column '{}'", sheet.name(column)))),
        _ => Ok(row.cell(column)),
    };
    rows.iter().map(label).collect()
}
