//! Tables with columns such as `a_time`, `a_status`, `b_time` and `b_status`, or `time_a` and `status_a`.

use itertools::Itertools;

use super::blocks::{self, Block};
use crate::Error;
use crate::names::Interner;
use crate::table::role::Role;
use crate::table::sheet::Sheet;

/// The table with a row per run, if it is of this form. A column under an algorithm's name alone becomes `value`.
pub(in crate::table) fn stack(sheet: &Sheet, value: &str) -> Option<Result<Sheet, Error>> {
    if sheet.column(Role::Algorithm).is_some() {
        return None;
    }
    let open = sheet.open_columns();
    let outcomes = open
        .iter()
        .flat_map(|&column| cuts(sheet.name(column)).find(|(_, field)| blocks::tells_outcome(field)));
    let algorithms: Interner = outcomes.map(|(algorithm, _)| algorithm).collect();
    let mut blocks =
        algorithms.names().iter().map(|name| Block { name: name.clone(), fields: Vec::new() }).collect_vec();
    for &column in &open {
        let name = sheet.name(column);
        let known = cuts(name)
            .chain([(name, value)])
            .filter_map(|(algorithm, field)| Some((algorithms.get(algorithm)?, field)));
        if let Some((block, field)) = known.max_by_key(|&(block, _)| blocks[block].name.len()) {
            blocks[block].fields.push((field, column));
        }
    }
    // Alone, `verified-result` is a fact about the instance.
    blocks.retain(|block| {
        block.fields.iter().any(|&(field, column)| !blocks::tells_outcome(field) && sheet.has_numbers(column))
    });
    // Beside `a_time` and `a_status`, a lone `b_time` is a block that lacks its status, which `stack` refuses.
    if let [only] = &blocks[..] {
        let is_like = |&(algorithm, field): &(&str, &str)| {
            algorithm != only.name && only.fields.iter().any(|&(own, _)| own == field)
        };
        let lone = open.iter().find_map(|&column| Some((cuts(sheet.name(column)).find(is_like)?, column)));
        blocks.extend(
            lone.map(|((name, field), column)| Block { name: name.into(), fields: vec![(field, column)] }),
        );
    }
    let mut is_shared = vec![true; sheet.width()];
    blocks.iter().flat_map(|block| &block.fields).for_each(|&(_, column)| is_shared[column] = false);
    let shared = is_shared.iter().positions(|&shared| shared).collect_vec();
    (blocks.len() > 1).then(|| blocks::stack(sheet, &shared, &blocks)?.checked())
}

/// The ways to cut a name into an algorithm and a field of a few words, which may stand at either end.
fn cuts(name: &str) -> impl Iterator<Item = (&str, &str)> {
    const MOST_WORDS: usize = 3;
    let marks =
        || name.match_indices(['_', ' ', '-', '.', ':', '/']).map(|(at, _)| (&name[..at], &name[at + 1..]));
    let fields_first = marks().take(MOST_WORDS).map(|(field, algorithm)| (algorithm, field));
    marks().rev().take(MOST_WORDS).chain(fields_first).filter(|(algorithm, _)| !algorithm.is_empty())
}
