//! Plans in files and in words.

use std::path::Path;

use anyhow::Result;
use solvefolio_scenario::{Instances, Plan, files, table, write_plans};

use crate::cli::output;

/// Writes plans, each with its row in `instances`: as CSV, or as JSON schedules if `path` ends in `.json`.
pub fn write<'a>(
    path: &Path,
    instances: &Instances,
    algorithms: &[String],
    plans: impl Iterator<Item = (usize, &'a Plan)> + Clone,
) -> Result<()> {
    let write = |out: &mut dyn std::io::Write| match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("json") => {
            table::write_schedules(out, instances, algorithms, plans)
        }
        _ => write_plans(out, instances, algorithms, plans),
    };
    Ok(output::busy("writing", || files::write_atomically(path, write))?)
}
