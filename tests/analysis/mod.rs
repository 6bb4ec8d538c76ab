//! Tests of tables, reports and packages.

mod published;
mod report;
mod tables;

use std::path::PathBuf;
use std::process::Command;

use crate::support::{Trial, root, solvefolio};

pub fn tests() -> Vec<Trial> {
    [tables::tests(), published::tests(), report::tests()].into_iter().flatten().collect()
}

/// Sixty instances in a scratch folder. `=1+1` solves the small ones, and a solver named like a script the rest.
struct Tables(tempfile::TempDir);

impl Tables {
    fn new() -> Self {
        let tables = Self(tempfile::tempdir().unwrap());
        let runs = |row| if row < 20 { "1,50,crash" } else { "100,20,99" };
        tables.write("runs.csv", "instance,=1+1,<script>alert(1)</script>,50%_\\x", |row| runs(row).into());
        tables.write("features.csv", "instance,\"'\"\"><img src=x>\",noise", |row| {
            format!("{},{}", row / 20, row % 7)
        });
        tables
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, header: &str, cells: impl Fn(usize) -> String) {
        let rows: Vec<_> = (0..60).map(|row| format!("<i>{row},{}\n", cells(row))).collect();
        std::fs::write(self.path(name), format!("{header}\n{}", rows.concat())).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary in the scratch folder, with `line` split at its spaces. `TABLES` stands for the usual flags.
    fn run(&self, line: &str) -> Command {
        let line = line.replace("TABLES", "--performance runs.csv --features features.csv --cutoff 100");
        let mut command = solvefolio();
        command.current_dir(self.0.path()).args(line.split(' '));
        command
    }
}

/// A file of these tests.
fn fixture(name: &str) -> PathBuf {
    root().join("tests/analysis").join(name)
}
