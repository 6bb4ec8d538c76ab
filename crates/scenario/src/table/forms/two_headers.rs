//! Tables that name each algorithm above a block of columns such as `time` and `status`, as spreadsheets with
//! merged cells and pandas do.

use itertools::Itertools;

use super::blocks;
use super::head::Head;
use crate::Error;
use crate::table::cell::Cell;
use crate::table::lines::Line;
use crate::table::role::{Role, is_instance_heading};
use crate::table::sheet::Sheet;

pub(super) fn read(head: &Head) -> Option<Result<Sheet, Error>> {
    let has_number = |row: &Line| row.cells().any(|cell| matches!(Cell::of(cell), Cell::Number(_)));
    let repeats_a_value = |row: &Line| {
        let mut values = row.cells().duplicates();
        values.any(|name| Role::Time.matches(name) || Role::Score.matches(name))
    };
    let at = head.rows.iter().take_while(|row| !has_number(row)).position(repeats_a_value)?;
    let above = &head.rows[at.checked_sub(1)?];
    let counts = head.rows[at].cells().filter(|field| !field.is_empty()).counts();
    let keys = head.rows[at].cells().position(|field| counts.get(field) > Some(&1))?;
    let names_algorithms = above.cells().skip(keys).filter(|name| !name.is_empty()).unique().count() > 1;
    (keys > 0 && names_algorithms && !above.cell(keys).is_empty()).then(|| sheet(head, at, keys))
}

fn sheet(head: &Head, at: usize, keys: usize) -> Result<Sheet, Error> {
    let algorithms = &head.rows[at - 1];
    // pandas names the keys in a row of their own.
    let names_keys =
        |row: &Line| row.extent() <= keys && (0..keys).any(|key| is_instance_heading(row.cell(key)));
    let last = at + usize::from(head.rows.get(at + 1).is_some_and(names_keys));
    let name = |column: usize| {
        let rows = [last, at, at - 1].into_iter().skip(usize::from(column >= keys));
        rows.map(|row| head.rows[row].cell(column)).find(|name| !name.is_empty()).unwrap_or("")
    };
    let wide = head.body(last, (0..head.rows[at].extent()).map(name), |_| true)?;
    let blocks = blocks::split(&wide, keys..wide.width(), |column| algorithms.cell(column).into());
    blocks::stack(&wide, &Vec::from_iter(0..keys), &blocks)
}
