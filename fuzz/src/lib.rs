//! For each reader, a check that gives it any bytes and then uses whatever it accepts.
//!
//! The tests run each check on seeded mutations of its seeds, and `cargo xtask fuzz` runs it under libFuzzer.

mod scratch;
mod targets;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use itertools::Itertools;

use self::targets::{domains, formulas, live, scenarios, spaces, stored, tables};

/// A reader to be fuzzed.
pub struct Target {
    /// What `cargo xtask fuzz` calls it.
    pub name: &'static str,
    /// Gives none if the input was refused, and panics if a property does not hold.
    pub check: fn(&[u8]) -> Option<()>,
    /// A file or a folder of valid inputs, from the checkout's root.
    seeds: &'static str,
}

/// Every target.
pub const TARGETS: &[Target] = &[
    Target { name: "aslib", check: scenarios::aslib, seeds: "fuzz/seeds/aslib" },
    Target { name: "tables", check: scenarios::tables, seeds: "fuzz/seeds/tables" },
    Target { name: "runs", check: tables::runs, seeds: "fuzz/seeds/runs" },
    Target { name: "workbook", check: tables::workbook, seeds: "fuzz/seeds/workbook" },
    Target { name: "smt", check: domains::smt, seeds: "fuzz/seeds/smt" },
    Target { name: "mps", check: domains::mps, seeds: "fuzz/seeds/mps" },
    Target { name: "wcnf", check: domains::wcnf, seeds: "fuzz/seeds/wcnf" },
    Target { name: "dimacs", check: formulas::dimacs, seeds: "fuzz/seeds/dimacs" },
    Target { name: "space", check: spaces::space, seeds: "fuzz/seeds/space" },
    Target { name: "packing", check: spaces::packing, seeds: "fuzz/seeds/packing" },
    Target { name: "output", check: live::output, seeds: "fuzz/seeds/output" },
    Target { name: "printed", check: live::printed, seeds: "fuzz/seeds/printed" },
    Target { name: "portfolio", check: live::portfolio, seeds: "crates/run/testdata/portfolio-1.toml" },
    Target { name: "journal", check: live::journal, seeds: "fuzz/seeds/journal" },
    Target { name: "model", check: stored::model, seeds: "tests/selection/models-v1" },
    Target { name: "state", check: stored::state, seeds: "tests/live/states-v1" },
    Target {
        name: "configurations",
        check: stored::configurations,
        seeds: "tests/tuning/per-instance-1.model",
    },
];

impl Target {
    /// Its valid inputs.
    pub fn seeds(&self) -> Vec<PathBuf> {
        files(self.seeds)
    }

    /// The inputs on which it once failed.
    pub fn regressions(&self) -> Vec<PathBuf> {
        files(&format!("fuzz/regressions/{}", self.name))
    }
}

fn files(path: &str) -> Vec<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    let within = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    within.chain([path.clone()]).filter(|path| path.is_file()).sorted().collect()
}
