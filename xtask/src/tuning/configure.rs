//! Configuring MiniSat on generated formulas, scored on formulas of other seeds.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::Value;

use crate::formulas::generators::{family, write_family};
use crate::support::{binary, print_header, print_row, root, timed};

/// A name, and the arguments of `configure`.
type Method = (&'static str, &'static [&'static str]);

const ON_ONE_FAMILY: &[Method] = &[
    ("model", &["best"]),
    ("iterated local search", &["best", "--strategy", "local"]),
    ("random search with racing", &["best", "--strategy", "random"]),
    ("random search", &["best", "--strategy", "random", "--no-racing"]),
];

const ON_A_MIX: &[Method] = &[
    ("one configuration", &["best"]),
    ("per instance, forest", &["per-instance", "--model", "forest"]),
    ("per instance, SVR", &["per-instance", "--model", "svm"]),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Families with their hardness, on each of which the searches are compared
    #[arg(long, value_delimiter = ',', num_args = 0.., default_value = "threshold:0.5,pigeonhole:0.35,parity:0.3")]
    families: Vec<String>,
    /// Families on whose mix one configuration is compared with one per instance
    #[arg(long, value_delimiter = ',', num_args = 0.., default_value = "pigeonhole:0.35,parity:0.3,equivalence:0.22")]
    mix: Vec<String>,
    /// Formulas of each family, to search on and again to score on
    #[arg(long, default_value_t = 30)]
    formulas: usize,
    /// Each search's budget for each of its families, in CPU seconds of MiniSat
    #[arg(long, default_value_t = 40.0)]
    seconds: f64,
    #[arg(long, default_value_t = 3)]
    seeds: u64,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        print_header(&[
            "Formulas",
            "Method",
            "Trials",
            "Default's PAR10",
            "PAR10",
            "Of which choosing",
            "Speedup",
            "Speedup by seed",
        ]);
        self.families.chunks(1).try_for_each(|family| self.compare(family, ON_ONE_FAMILY))?;
        if self.mix.is_empty() { Ok(()) } else { self.compare(&self.mix, ON_A_MIX) }
    }

    fn compare(&self, families: &[String], methods: &[Method]) -> Result<()> {
        let binary = binary()?;
        let folder = tempfile::tempdir()?;
        for entry in families {
            let (name, hardness) = entry.split_once(':').context("expected FAMILY:HARDNESS")?;
            let hardness = hardness.parse()?;
            for (part, seed) in [("train", 1), ("test", 2)] {
                write_family(
                    &folder.path().join(part),
                    family(name)?,
                    self.formulas,
                    hardness..hardness,
                    seed,
                )?;
            }
        }
        let seconds = self.seconds * families.len() as f64;
        for &(name, arguments) in methods {
            let run = |seed| configure(&binary, folder.path(), arguments, seconds, seed);
            let results: Vec<_> = (1..=self.seeds).map(run).try_collect()?;
            let all = |pointer| -> Option<Vec<f64>> {
                results.iter().map(|json| json.pointer(pointer)?.as_f64()).collect()
            };
            let mean = |pointer| Some(all(pointer)?.iter().sum::<f64>() / results.len() as f64);
            let (default, score) =
                mean("/held_out/0/score").zip(mean("/held_out/1/score")).context("no held-out score")?;
            print_row(&[
                if let [only] = families { only.clone() } else { "mix".into() },
                name.into(),
                mean("/trials").map(|trials| format!("{trials:.0}")).unwrap_or_default(),
                format!("{default:.3}"),
                format!("{score:.3}"),
                mean("/held_out/1/overhead").map(|seconds| format!("{seconds:.3}")).unwrap_or_default(),
                format!("{:.2}x", default / score),
                all("/held_out/1/speedup").iter().flatten().map(|speedup| format!("{speedup:.2}")).join(", "),
            ]);
        }
        Ok(())
    }
}

fn configure(binary: &Path, folder: &Path, method: &[&str], seconds: f64, seed: u64) -> Result<Value> {
    let options = format!(
        "train --test test --solver minisat --cutoff 10 --run-time {seconds} --seed {seed} --threads 1 -o result --json"
    );
    let mut command = Command::new(binary);
    command.current_dir(folder).arg("configure").args(method).arg(root().join("docs/minisat.toml"));
    Ok(serde_json::from_str(&timed(command.args(options.split(' ')))?.0)?)
}
