//! Our command line beside ASF, on the same work in one run.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{GapTable, mean};
use crate::support::{Results, binary, python_with, shared, timed};

pub const PACKAGES: [&str; 5] =
    ["asf-lib==0.1.1", "scikit-learn==1.9.1", "scikit-survival", "clingo", "pyyaml"];
/// The peer's name for each selector, and ours.
const SELECTORS: [(&str, &str); 2] = [("pairwise", "pairwise-classification"), ("regression", "regression")];

/// Python in the referee's folder, held to one thread.
pub fn python() -> Result<impl Fn() -> Command> {
    let python = python_with(&PACKAGES)?;
    Ok(move || {
        let mut command = Command::new(&python);
        command
            .arg("-B")
            .current_dir(shared().join("referee"))
            .envs([("OMP_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1")]);
        command
    })
}

pub fn bench(folders: &[PathBuf]) -> Result<()> {
    let (binary, python, scratch) = (binary()?, python()?, tempfile::tempdir()?);
    let plans = scratch.path().join("plans.csv");
    let ours = |folder: &Path, flags: &[&str], threads: &str| -> Result<(Value, f64)> {
        let (json, seconds) = timed(Command::new(&binary).arg("evaluate").arg(folder).args(flags).args([
            "--json",
            "--threads",
            threads,
        ]))?;
        Ok((serde_json::from_str(&json)?, seconds))
    };
    let gap = |scores: &Value| scores["gap_closed"].as_f64().context("no gap closed");
    for (_, selector) in SELECTORS {
        let flags = ["--selector", selector, "--keep", "12"];
        let log_ratio =
            |folder: &PathBuf| Ok((ours(folder, &flags, "1")?.1 / ours(folder, &flags, "2")?.1).ln());
        let ratio = mean(folders.iter().map(log_ratio).collect::<Result<Vec<_>>>()?).exp();
        println!("- `{selector}`: two threads give {ratio:.2}x one, as the geometric mean.");
    }
    println!();

    // For each scenario and selector: the peer's seconds, and ours.
    let (mut times, mut gaps, mut default_seconds) = (Vec::new(), Vec::new(), 0.0);

    let columns = [
        "scenario",
        "ASF pairwise (s)",
        "ours (s)",
        "ratio",
        "ASF regression (s)",
        "ours (s)",
        "ratio",
        "default (s)",
    ];
    let mut results = Results::create("asf-times", &columns)?;
    for folder in folders {
        let name = folder.file_name().unwrap_or_default().display().to_string();
        let (default, seconds) = ours(folder, &[], "1")?;
        let (mut cells, mut closed) = (vec![name.clone()], Vec::new());
        for (theirs, selector) in SELECTORS {
            let peer: f64 =
                timed(python().arg("peer.py").arg(folder).arg(theirs).arg(&plans).args(["--keep", "12"]))?
                    .0
                    .trim()
                    .parse()?;
            let refereed =
                serde_json::from_str(&timed(python().arg("referee.py").arg(folder).arg(&plans))?.0)?;
            let (scores, one) = ours(folder, &["--selector", selector, "--keep", "12"], "1")?;
            cells.extend([format!("{peer:.1}"), format!("{one:.3}"), format!("{:.1}", peer / one)]);
            closed.extend([gap(&refereed)?, gap(&scores)?]);
            times.push((selector, peer, one));
        }
        cells.push(format!("{seconds:.2}"));
        results.add(&cells)?;
        default_seconds += seconds;
        gaps.push((name, default["solved"].is_number(), closed));
    }

    println!();
    for (_, selector) in SELECTORS {
        let own = || times.iter().filter(|time| time.0 == selector);
        let ratio = mean(own().map(|(_, peer, one)| (peer / one).ln())).exp();
        let least = own().map(|(_, peer, one)| peer / one).fold(f64::INFINITY, f64::min);

        println!("- `{selector}`: {ratio:.1}x as the geometric mean, {least:.1}x at least.");
    }
    let peer: f64 = times.iter().step_by(SELECTORS.len()).map(|(_, peer, _)| peer).sum();
    println!(
        "- `default` on all algorithms: {default_seconds:.1} s in all, 1/{:.1} of ASF pairwise's {peer:.0} s.\n",
        peer / default_seconds
    );

    let columns = ["ASF pairwise", "our pairwise", "ASF regression", "our regression"];
    let mut table = GapTable::create("asf-gaps", &columns)?;
    gaps.into_iter().try_for_each(|(name, runtime, closed)| table.add(&name, runtime, closed))?;
    table.print_means();
    Ok(())
}
