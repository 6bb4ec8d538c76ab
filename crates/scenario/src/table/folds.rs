//! Tables that put instances into folds, or into groups that no fold may split.

use std::collections::HashMap;

use itertools::Itertools;

use super::cell::Cell;
use super::role::{Role, is_instance_heading};
use super::roster::{self, JoinedRow, Roster};
use super::sheet::{Row, Sheet};
use crate::{Error, Problem, Scenario};

/// Replaces the folds of `scenario` by those in `folds`, and its families by those in `groups`. Given both, it
/// checks that they agree; given families alone, it leaves the folds to be drawn. It returns warnings.
pub fn assign_folds(
    scenario: &mut Scenario,
    folds: Option<&Sheet>,
    groups: Option<&Sheet>,
) -> Result<Vec<Problem>, Error> {
    let mut warnings = Vec::new();
    if folds.is_none() && groups.is_none() {
        return Ok(warnings);
    }
    let roster = Roster::of(scenario.instances.iter().map(String::as_str));
    scenario.folds =
        folds.map_or(Ok(Vec::new()), |sheet| read_folds(sheet.clone(), &roster, &mut warnings))?;
    // Other folds need not keep the scenario's own families together.
    scenario.groups = match groups {
        Some(sheet) => read_groups(sheet.clone(), &roster, &scenario.folds, &mut warnings)?,
        None => Vec::new(),
    };
    Ok(warnings)
}

fn read_groups(
    mut sheet: Sheet,
    roster: &Roster,
    folds: &[Vec<u32>],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<String>, Error> {
    roster.claim_key(&mut sheet)?;
    let column = sheet.column(Role::Group).map_or_else(|| only_column(&sheet, Role::Group), Ok)?;
    let rows = rows_by_instance(&sheet, roster, warnings)?.swap_remove(0);
    let groups = labels(&sheet, &rows, column)?;
    if groups.iter().all_equal() {
        return Err(sheet.remark("cross-validation needs at least two groups").into());
    }
    let mut spellings = HashMap::new();
    for (group, &row) in groups.iter().zip(&rows) {
        let first = *spellings.entry(group.to_lowercase().replace(['_', '-'], " ")).or_insert(group);
        if first != group {
            let cause = format!(
                "the families '{group}' and '{first}' look alike; spell them the same, or further apart"
            );
            return Err(sheet.fault(row, cause));
        }
    }
    for labels in folds {
        let mut homes = HashMap::new();
        for ((group, fold), &row) in groups.iter().zip(labels).zip(&rows) {
            if *homes.entry(group).or_insert(fold) != fold {
                return Err(sheet.fault(row, format!("the given folds split the group '{group}'")));
            }
        }
    }
    Ok(groups.into_iter().map(String::from).collect())
}

/// Repeated cross-validation has a column `repetition`, or several columns of folds.
fn read_folds(
    mut sheet: Sheet,
    roster: &Roster,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Vec<u32>>, Error> {
    roster.claim_key(&mut sheet)?;
    sheet.claim(Role::Repetition);
    let mut columns = sheet.assigned(Role::Fold);
    if columns.is_empty() {
        columns = sheet.open_columns();
        columns
            .retain(|&column| sheet.heading(column).starts_with("fold") && sheet.heading(column) != "folder");
    }
    if columns.is_empty() {
        columns.push(only_column(&sheet, Role::Fold)?);
    }
    let repetitions = rows_by_instance(&sheet, roster, warnings)?;
    let folds = |(rows, column): (&Vec<Row>, usize)| Ok(roster::numbered(&labels(&sheet, rows, column)?));
    repetitions.iter().cartesian_product(columns).map(folds).collect()
}

/// The one column that is left, beside further names of the instances.
fn only_column(sheet: &Sheet, role: Role) -> Result<usize, Error> {
    let mut columns = sheet.open_columns();
    if columns.len() > 1 {
        columns.retain(|&column| !is_instance_heading(sheet.name(column)));
    }
    let only = columns.into_iter().exactly_one();
    only.map_err(|_| sheet.header_fault(format!("no column is named '{role}'; give --column {role}=NAME")))
}

/// For each repetition, the row of every instance.
fn rows_by_instance<'a>(
    sheet: &'a Sheet,
    roster: &Roster,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Vec<Row<'a>>>, Error> {
    let mut rows = roster.join(sheet, warnings)?;
    rows.sort_by_key(|row| (row.repetition, row.subject));
    let complete = |rows: &[JoinedRow<'a>]| match roster.absent(rows.iter().map(|row| row.subject)) {
        Some(absent) => {
            Err(sheet.remark(format!("every instance needs a row, but none has {absent}")).into())
        }
        None => Ok(rows.iter().map(|joined| joined.row).collect()),
    };
    rows.chunk_by(|a, b| a.repetition == b.repetition).map(complete).collect()
}

fn labels<'a>(sheet: &Sheet, rows: &[Row<'a>], column: usize) -> Result<Vec<&'a str>, Error> {
    let label = |&row: &Row<'a>| match row.content(column) {
        Cell::Missing => Err(sheet.fault(row, format!("no value in column '{}'", sheet.name(column)))),
        _ => Ok(row.cell(column)),
    };
    rows.iter().map(label).collect()
}
