//! Tables with a block of columns for each algorithm, turned into a row per run.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::Error;
use crate::limits::{self, TABLE_BYTES};
use crate::table::lines::Line;
use crate::table::role::{Role, heading};
use crate::table::sheet::Sheet;

/// The columns of one algorithm, each after what it holds, such as `time` or `status`.
pub(super) struct Block<'a> {
    pub name: String,
    pub fields: Vec<(&'a str, usize)>,
}

/// The `columns` in blocks. One ends where `name` changes, or where a field would come a second time.
pub(super) fn split<'a>(
    sheet: &'a Sheet,
    columns: impl Iterator<Item = usize>,
    name: impl Fn(usize) -> String,
) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut seen = HashSet::new();
    for column in columns.filter(|&column| !sheet.name(column).is_empty()) {
        let name = name(column);
        let field = sheet.name(column);
        match blocks.last_mut() {
            Some(block) if (name.is_empty() || block.name == name) && seen.insert(field) => {
                block.fields.push((field, column));
            }
            _ => {
                seen = HashSet::from([field]);
                blocks.push(Block { name, fields: vec![(field, column)] });
            }
        }
    }
    blocks.retain(|block| !matches!(block.fields[..], [(field, column)] if is_remark(sheet, field, column)));
    blocks
}

fn is_remark(sheet: &Sheet, field: &str, column: usize) -> bool {
    !tells_outcome(field)
        && !Role::Time.matches(field)
        && !Role::Score.matches(field)
        && !sheet.has_numbers(column)
}

/// Whether a field of this name says how a run ended.
pub(super) fn tells_outcome(field: &str) -> bool {
    [Role::Status, Role::Solved, Role::Answer].iter().any(|role| role.matches(field))
}

/// A row for each row of `sheet` and each block: the `shared` columns, the block's name, and the fields that
/// all blocks have.
pub(super) fn stack(sheet: &Sheet, shared: &[usize], blocks: &[Block]) -> Result<Sheet, Error> {
    let Some(first) = blocks.first() else { return Err(sheet.header_fault("no column holds results")) };
    let lookups =
        blocks.iter().map(|block| block.fields.iter().map(|&(field, column)| (heading(field), column)));
    let lookups: Vec<HashMap<_, _>> = lookups.map(Iterator::collect).collect();
    let lacking = |field: &str| {
        let field = heading(field);
        lookups.iter().position(|lookup| !lookup.contains_key(&field))
    };
    let outcomes = blocks.iter().flat_map(|block| &block.fields).map(|&(field, _)| field).unique();
    if let Some((field, block)) =
        outcomes.filter(|field| tells_outcome(field)).find_map(|field| Some((field, lacking(field)?)))
    {
        return Err(
            sheet.header_fault(format!("'{}' has no column '{field}', as others have", blocks[block].name))
        );
    }
    let fields =
        first.fields.iter().map(|&(field, _)| field).filter(|field| lacking(field).is_none()).collect_vec();
    check_size(sheet, shared, blocks)?;

    let names = shared.iter().map(|&column| sheet.name(column));
    let mut long = sheet.builder(names.chain(["algorithm"]).chain(fields.iter().copied()));
    let columns =
        lookups.iter().map(|lookup| fields.iter().map(|field| lookup[&heading(field)]).collect_vec());
    let columns = columns.collect_vec();
    for row in sheet.rows() {
        for (block, own) in blocks.iter().zip(&columns) {
            let cell = |&column: &usize| row.cell(column);
            let cells = shared.iter().map(cell).chain([block.name.as_str()]).chain(own.iter().map(cell));
            long.push(&Line { number: row.line(), cells: cells.collect() })?;
        }
    }
    let mut long = long.finish();
    for (column, &old) in shared.iter().enumerate() {
        sheet.role(old).into_iter().for_each(|role| long.assign(column, role));
    }
    Ok(long)
}

/// Names are repeated in every row, so a short table could otherwise ask for any memory.
fn check_size(sheet: &Sheet, shared: &[usize], blocks: &[Block]) -> Result<(), Error> {
    let size = |column| sheet.cells(column).map(|cell| cell.len() as u64 + 1).sum::<u64>();
    let names: u64 = blocks.iter().map(|block| block.name.len() as u64 + 1).sum();
    let repeated = shared.iter().copied().map(size).sum::<u64>() * blocks.len() as u64
        + names * sheet.rows().len() as u64;
    if repeated > limits::most_expanded((0..sheet.width()).map(size).sum()).min(TABLE_BYTES) {
        return Err(sheet.header_fault("with a row per run, this table would be past the limit of size"));
    }
    Ok(())
}
