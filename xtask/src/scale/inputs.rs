//! Time and peak memory of the command line as its input grows.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use itertools::Itertools;
use rand::Rng;
use solvefolio_scenario::*;

use crate::support::{binary, print_header, print_row, shared, timed};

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
            values: vec![(time.min(100.0) * 1e3).round() / 1e3],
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

pub fn bench() -> Result<()> {
    let (binary, scratch) = (binary()?, tempfile::tempdir()?);
    let measure = |command: &str, scenario: &Path| -> Result<String> {
        let mut time = Command::new("time");
        time.current_dir(&scratch)
            .args(["-f", "%M", "-o", "peak"])
            .arg(&binary)
            .args(command.split(' '))
            .arg(scenario);
        let seconds = timed(&mut time).context("this needs GNU time")?.1;
        let kilobytes: f64 = std::fs::read_to_string(scratch.path().join("peak"))?.trim().parse()?;
        Ok(format!("{seconds:.1} s, {:.0} MB", kilobytes / 1e3))
    };

    let commands = [
        "evaluate",
        "evaluate --selector pairwise-classification",
        "train -o model",
        "predict model",
        "online",
    ];
    print_header(
        &["Instances, algorithms, features".into()]
            .into_iter()
            .chain(commands.map(|c| format!("`{c}`")))
            .collect_vec(),
    );
    for (instances, algorithms, features) in [(1000, 8, 50), (4000, 8, 50), (16_000, 8, 50)] {
        let folder = scratch.path().join("scenario");
        aslib::write(&generated(instances, algorithms, features), &folder)?;
        let cells: Vec<_> = commands.into_iter().map(|command| measure(command, &folder)).try_collect()?;
        print_row(&[vec![format!("{instances}, {algorithms}, {features}")], cells].concat());
    }

    let real = shared().join("aslib/SAT12-ALL");
    println!();
    for selector in ["pairwise-classification", "pairwise-regression"] {
        println!(
            "- All 465 pairs of SAT12-ALL, `{selector}`: {}.",
            measure(&format!("evaluate --selector {selector}"), &real)?
        );
    }
    measure("train -o model", &real)?;
    let known = Instances::new(
        &["one".into()],
        &FeatureTable { records: Vec::new(), ..aslib::read(&real)?.features },
    );
    let names = known.schema.features.iter().map(|feature| &feature.name);
    std::fs::write(
        scratch.path().join("one.csv"),
        format!("instance,{}\none{}\n", names.format(","), ",1".repeat(known.values.len())),
    )?;
    let median = |command: &mut Command| -> Result<f64> {
        let seconds: Vec<f64> = (0..5).map(|_| timed(command).map(|(_, seconds)| seconds)).try_collect()?;
        Ok(seconds.into_iter().sorted_by(f64::total_cmp).nth(2).unwrap_or_default())
    };
    let ours = median(Command::new(&binary).current_dir(&scratch).args(["predict", "model", "one.csv"]))?;
    let theirs = median(super::peer::python()?().args(["peer.py", "--help"]))?;
    println!(
        "- Loading SAT12-ALL's default model and predicting one instance: {:.1} ms, {:.1}% of ASF's start-up of {theirs:.2} s.",
        ours * 1e3,
        ours / theirs * 100.0
    );
    Ok(())
}
