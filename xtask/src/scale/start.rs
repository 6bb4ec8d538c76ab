//! Start-up time beside ASF's, and the memory of all pairs of algorithms.

use std::process::Command;

use anyhow::Result;
use itertools::Itertools;
use solvefolio_scenario::{FeatureTable, Instances, aslib};

use super::meter;
use crate::support::{binary, shared, timed};

pub fn bench() -> Result<()> {
    let (binary, scratch) = (binary()?, tempfile::tempdir()?);
    let real = shared().join("aslib/SAT12-ALL");
    let measure = |arguments: &str| -> Result<String> {
        let mut command = Command::new(&binary);
        Ok(meter::measure(command.args(arguments.split(' ')).arg(&real), scratch.path(), 3600)?
            .describe(true))
    };
    for selector in ["pairwise-classification", "pairwise-regression"] {
        println!(
            "- All 465 pairs of SAT12-ALL, `{selector}`: {}.",
            measure(&format!("evaluate --selector {selector}"))?
        );
    }
    measure("train -o model")?;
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
    let theirs = median(crate::selection::peer::python()?().args(["peer.py", "--help"]))?;
    println!(
        "- Loading SAT12-ALL's default model and predicting one instance: {:.1} ms, {:.1}% of ASF's start-up of {theirs:.2} s.",
        ours * 1e3,
        ours / theirs * 100.0
    );
    Ok(())
}
