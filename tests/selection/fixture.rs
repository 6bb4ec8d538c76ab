//! A small scenario in a scratch folder.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{root, solvefolio};

const DESCRIPTION: &str = "\
scenario_id: toy
performance_measures: [runtime]
performance_type: [runtime]
maximize: [false]
algorithm_cutoff_time: 100
default_steps: [count]
feature_steps:
  count:
    provides: [size, depth]
";

/// Holds `toy`: `left` solves the instances of size below 20 and `right, #2` the others, each in 60 s.
pub struct Toy(tempfile::TempDir);

impl Toy {
    pub fn new() -> Self {
        let toy = Self(tempfile::tempdir().unwrap());
        let head = "@RELATION toy\n@ATTRIBUTE instance_id STRING\n@ATTRIBUTE repetition NUMERIC\n";
        let mut runs = format!(
            "{head}@ATTRIBUTE algorithm STRING\n@ATTRIBUTE runtime NUMERIC\n@ATTRIBUTE runstatus {{ok, timeout}}\n@DATA\n"
        );
        let mut values = format!("{head}@ATTRIBUTE size NUMERIC\n@ATTRIBUTE depth NUMERIC\n@DATA\n");
        for index in 0..40 {
            let size = if index < 22 { index % 10 } else { 30 + index % 10 };
            let [left, right] = if size < 20 { ["60,ok", "100,timeout"] } else { ["100,timeout", "60,ok"] };
            runs += &format!("i{index},1,left,{left}\ni{index},1,'right, #2',{right}\n");
            values += &format!("i{index},1,{size},{}\n", size / 20);
        }
        fs::create_dir(toy.path("toy")).unwrap();
        toy.write("toy/description.txt", DESCRIPTION);
        toy.write("toy/algorithm_runs.arff", &runs);
        toy.write("toy/feature_values.arff", &values);
        toy
    }

    /// With the files of a folder in `cases` beside `toy`.
    pub fn with_case(name: &str) -> Self {
        let toy = Self::new();
        for file in root().join("tests/selection/cases").join(name).read_dir().unwrap().flatten() {
            fs::copy(file.path(), toy.0.path().join(file.file_name())).unwrap();
        }
        toy
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary in this folder, with these space-separated arguments and a cache of its own.
    pub fn run(&self, arguments: &str) -> Command {
        let mut command = solvefolio();
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.env("SOLVEFOLIO_CACHE", self.path("cache")).env_remove("SOLVEFOLIO_ASLIB");
        command
    }
}
