//! The tables of BenchExec's `table-generator`: rows for tool and run set, then a block of columns for each.

use itertools::Itertools;

use super::blocks::{self, Block};
use super::head::Head;
use crate::Error;
use crate::table::cell::Cell;
use crate::table::column::Column;
use crate::table::lines::Line;
use crate::table::role::Role;
use crate::table::sheet::Sheet;
use crate::table::status::{self, StatedAnswer};

pub(super) fn read(head: &Head) -> Option<Result<Sheet, Error>> {
    let at = head
        .find(&["tool", "runset"])
        .filter(|&at| at + 2 < head.rows.len() && head.rows[at].extent() > 1)?;
    Some(sheet(head, at))
}

fn sheet(head: &Head, at: usize) -> Result<Sheet, Error> {
    let [tools, run_sets, fields] = [0, 1, 2].map(|below| &head.rows[at + below]);
    let wide = head.body(at + 2, fields.cells(), |_| true)?;
    // A task's file may be followed by its property and its expected verdict, which have no heading.
    let keys = 1 + tools.cells().skip(1).take_while(|tool| tool.is_empty()).count();
    if keys >= wide.width() {
        return Err(head.fault(at + 2, "no column holds results"));
    }
    let mut blocks = blocks::split(&wide, keys..wide.width(), |column| {
        format!("{} {}", tools.cell(column), run_sets.cell(column)).trim().into()
    });
    shorten_names(&mut blocks, [run_sets, tools]);
    let mut long = blocks::stack(&wide, &Vec::from_iter(0..keys), &blocks)?;

    let is_verdict = |cell: &str| {
        cell.is_empty() || matches!(StatedAnswer::parse(cell), Some(StatedAnswer::Yes | StatedAnswer::No))
    };
    let (expected, mut naming): (Vec<_>, Vec<_>) =
        (0..keys).partition(|&key| key > 0 && wide.cells(key).all(is_verdict));
    if wide.cells(0).all_unique() {
        naming.truncate(1);
    }
    let tasks =
        long.rows().map(|row| naming.iter().map(|&key| row.cell(key)).join(" ").trim_end().to_owned());
    let mut added = vec![("instance", Column::of_texts(tasks))];
    added.extend(expected.first().map(|&key| ("expected", Column::of_texts(long.cells(key)))));
    let mut kept = Vec::from_iter(keys..long.width());
    // Its status is the answer where there is one, and else any word for what went wrong.
    if let Some(column) = long.column(Role::Status).filter(|&column| column >= keys) {
        kept.retain(|&other| other != column);
        added.push(("status", Column::of_texts(long.cells(column).map(status))));
        added.push((
            "answer",
            Column::of_texts(long.cells(column).map(|word| if status(word) == "ok" { word } else { "" })),
        ));
    }
    if let Some(&category) = long.headed("category").first() {
        long.assign(category, Role::Verdict);
    }
    Ok(long.select(&kept, &[]).with_columns(added))
}

fn status(word: &str) -> &str {
    match status::parse(word) {
        _ if Cell::of(word) == Cell::Missing => "not run",
        Some(crate::Status::Ok) => "ok",
        Some(_) => word,
        None if StatedAnswer::parse(word).is_some() => "ok",
        None => "crash",
    }
}

/// Names the blocks after the first of `rows` that tells them apart, or numbers those that nothing does.
fn shorten_names(blocks: &mut [Block], rows: [&Line; 2]) {
    for row in rows {
        let names = blocks.iter().map(|block| row.cell(block.fields[0].1)).collect_vec();
        if names.iter().all_unique() && !names.contains(&"") {
            return blocks.iter_mut().zip(names).for_each(|(block, name)| block.name = name.into());
        }
    }
    if !blocks.iter().map(|block| &block.name).all_unique() {
        blocks
            .iter_mut()
            .zip(1..)
            .for_each(|(block, number)| block.name = format!("{} #{number}", block.name));
    }
}
