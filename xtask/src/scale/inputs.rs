//! Generated inputs of three sizes. No default was chosen on them.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use rand::Rng;
use solvefolio_scenario::*;

use crate::formulas::generators::random_ksat;

pub struct Size {
    pub name: &'static str,
    instances: usize,
    algorithms: usize,
    features: usize,
    clauses: usize,
}

pub const SIZES: [Size; 3] = [
    Size { name: "small", instances: 1000, algorithms: 20, features: 100, clauses: 50_000 },
    Size { name: "large", instances: 10_000, algorithms: 200, features: 1000, clauses: 5_000_000 },
    Size { name: "tenfold", instances: 100_000, algorithms: 200, features: 1000, clauses: 50_000_000 },
];

impl Size {
    /// Writes one scenario as `aslib`, and as `runs.csv` with `features.csv`, and the files of the other commands. Inputs that
    /// are there already stay, and the folders that jobs write are removed.
    pub fn prepare(&self, folder: &Path) -> Result<()> {
        for written in ["out-tables", "out-aslib", "out-runs"]
            .map(|name| folder.join(name))
            .iter()
            .filter(|path| path.exists())
        {
            fs::remove_dir_all(written)?;
        }
        if !folder.exists() {
            self.write_tables_and_formula(folder)?;
        }
        self.write_small_files(folder)
    }

    /// A knapsack and a graph for every tenth instance, and programs that do nothing, so that only our own work counts.
    fn write_small_files(&self, folder: &Path) -> Result<()> {
        let rng = &mut solvefolio_learn::rng(1, 1);
        ["knapsacks", "graphs"].iter().try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
        for index in 0..self.instances / 10 {
            let items =
                (0..50).map(|_| format!("{} {}\n", rng.gen_range(1..1000), rng.gen_range(1..1000))).join("");
            fs::write(folder.join(format!("knapsacks/{index}")), format!("50 9000\n{items}"))?;
            let weights = (1..=50).map(|vertex| format!("n {vertex} {}\n", rng.gen_range(1..1000))).join("");
            let edges = (1..=50)
                .tuple_combinations()
                .filter(|_| rng.gen_bool(0.1))
                .map(|(a, b)| format!("e {a} {b}\n"))
                .collect_vec();
            fs::write(
                folder.join(format!("graphs/{index}")),
                format!("p edge 50 {}\n{weights}{}", edges.len(), edges.concat()),
            )?;
        }
        fs::write(
            folder.join("idle.toml"),
            "domain = 'generic'\nsolvers = { a.command = ['true'], b.command = ['true'] }\n",
        )?;
        Ok(fs::write(
            folder.join("space.pcs"),
            (0..10).map(|name| format!("x{name} [0, 1] [0.5]\n")).join(""),
        )?)
    }

    fn write_tables_and_formula(&self, folder: &Path) -> Result<()> {
        files::create_folder_atomically(folder, |folder| {
            let scenario = generated(self.instances, self.algorithms, self.features);
            aslib::write(&scenario, &folder.join("aslib"))?;
            let runs = scenario.runs.chunks(self.algorithms).map(|runs| runs.iter().map(|run| run.values[0]));
            write_wide(&folder.join("runs.csv"), &scenario, scenario.algorithms.iter(), runs)?;
            let FeatureTable { schema, records } = &scenario.features;
            let values = records.iter().map(|record| record.values.iter().copied());
            write_wide(
                &folder.join("features.csv"),
                &scenario,
                schema.features.iter().map(|f| &f.name),
                values,
            )?;
            // So few clauses per variable leave a solver nothing to search for, and `solve` only its own work.
            let formula = random_ksat(3, self.clauses / 2, self.clauses, 1);
            Ok(formula.write(&mut File::create(folder.join("formula.cnf"))?)?)
        })
    }
}

fn write_wide<'a>(
    path: &Path,
    scenario: &Scenario,
    columns: impl Iterator<Item = &'a String>,
    rows: impl Iterator<Item = impl Iterator<Item = f64>>,
) -> Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    writeln!(out, "instance,{}", columns.format(","))?;
    scenario
        .instances
        .iter()
        .zip(rows)
        .try_for_each(|(name, row)| writeln!(out, "{name},{}", row.format(",")))?;
    Ok(out.flush()?)
}

/// Log runtimes are random linear functions of five hidden traits, of which the features are noisy mixtures.
fn generated(instances: usize, algorithms: usize, features: usize) -> Scenario {
    let rng = &mut solvefolio_learn::rng(1, 0);
    let mut draw = |rows, columns| {
        ndarray::Array2::from_shape_simple_fn((rows, columns), || rng.gen_range(-1.0..1.0f64))
    };
    let traits = draw(instances, 5);
    let times = (traits.dot(&draw(5, algorithms)) * 4.0 + draw(instances, algorithms) + 6.0).exp();
    let values = traits.dot(&draw(5, features)) + draw(instances, features) * 0.3;
    let run = |((instance, algorithm), &time): (_, &f64)| {
        let status = if time < 100.0 { Status::Ok } else { Status::Timeout };
        RunRecord {
            instance,
            algorithm,
            repetition: 1,
            values: [(time.min(100.0) * 1e3).round() / 1e3].into(),
            status,
        }
    };
    let record = |subject| {
        let values = values.row(subject).iter().map(|value| (value * 1e4).round() / 1e4).collect();
        FeatureRecord { subject, repetition: 1, values, statuses: vec![Status::Ok], costs: vec![0.01] }
    };
    let names = |prefix: &str, count: usize| (0..count).map(|index| format!("{prefix}{index}")).collect_vec();
    Scenario {
        name: "generated".into(),
        instances: names("i", instances),
        algorithms: names("a", algorithms),
        measures: vec![Measure { name: "runtime".into(), runtime: true, maximize: false }],
        cutoff: Some(100.0),
        runs: times.indexed_iter().map(run).collect(),
        features: FeatureTable {
            schema: FeatureSchema::single_step(
                "all",
                names("f", features).into_iter().map(Feature::numeric).collect(),
            ),
            records: (0..instances).map(record).collect(),
        },
        ..Default::default()
    }
}
