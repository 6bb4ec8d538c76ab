//! Sparkle's `performance_data.csv` and `feature_data.csv`.

use itertools::Itertools;

use super::blocks;
use super::head::Head;
use crate::Error;
use crate::names::{bare, listed};
use crate::table::lines::Line;
use crate::table::sheet::Sheet;

const KEYS: [&str; 3] = ["objective", "instance", "run"];

/// Rows for solver, configuration and field stand above one that names the [`KEYS`].
pub(super) fn read_runs(head: &Head) -> Option<Result<Sheet, Error>> {
    let names_keys =
        |row: &Line| row.extent() == KEYS.len() && row.cells().zip(KEYS).all(|(cell, key)| bare(cell) == key);
    let at = head.rows.iter().position(names_keys).filter(|&at| at >= 2)?;
    Some(runs(head, at))
}

fn runs(head: &Head, at: usize) -> Result<Sheet, Error> {
    let configured = head.find(&["solver", "configuration"]).filter(|&solvers| solvers + 3 == at);
    let solvers = &head.rows[configured.unwrap_or(at - 2)];
    let names = head.rows[at].cells().take(KEYS.len()).chain(head.rows[at - 1].cells().skip(KEYS.len()));
    // Closing rows describe the configurations, and metrics are recorded beside what is optimised.
    let is_result =
        |row: &Line| !row.cell(0).starts_with('$') && !row.cell(0).to_lowercase().contains(":metric");
    let wide = head.body(at, names, is_result)?;
    let objective = wide.cells(0).unique().exactly_one().map_err(|objectives| {
        let objectives = listed(&objectives.collect_vec());
        head.fault(
            at,
            &format!("Sparkle's table needs the rows of exactly one objective, and has [{objectives}]"),
        )
    })?;
    let values = (KEYS.len()..wide.width()).filter(|&column| wide.heading(column) == "value");
    let mut blocks =
        blocks::split(&wide, values, |column| match configured.map(|row| head.rows[row + 1].cell(column)) {
            Some(name) if bare(name) != "default" => format!("{}+{name}", solvers.cell(column)),
            _ => solvers.cell(column).into(),
        });
    blocks.iter_mut().for_each(|block| block.fields[0].0 = objective);
    blocks::stack(&wide, &[1, 2], &blocks)
}

pub(super) fn read_features(head: &Head) -> Option<Result<Sheet, Error>> {
    if let Some(at) = head.find(&["featuregroup"]).filter(|&at| bare(head.rows[at].cell(1)) == "featurename")
    {
        return Some(Err(
            head.fault(at, "this is Sparkle's older table, with a row per feature; transpose it")
        ));
    }
    let at = head.find(&["featuregroup", "featurename", "extractor", "instance"])?;
    let [groups, names, extractors] = [0, 1, 2].map(|below| &head.rows[at + below]);
    let are_distinct = names.cells().take(names.extent()).all_unique();
    let name = |column| match are_distinct {
        true => names.cell(column).to_owned(),
        false => [extractors, groups, names].map(|row| row.cell(column)).join("/"),
    };
    let names = (1..names.extent()).map(name).collect_vec();
    Some(head.body(at + 3, ["instance"].into_iter().chain(names.iter().map(String::as_str)), |_| true))
}
