//! What the report and the Python package add to the time of an evaluation.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::python;
use crate::support::{binary, print_header, print_row, shared, timed};

const REPORTED: &str = "default,regression,knn";
/// Prints the score, and the seconds from after the import.
const PYTHON_JOB: &str = "import sys, time, solvefolio
start = time.perf_counter()
print(solvefolio.evaluate(sys.argv[1], sys.argv[2]).score, time.perf_counter() - start)";

#[derive(clap::Args)]
pub struct Options {
    /// A scenario in ../shared/aslib, or the absolute path of any
    #[arg(long, default_value = "SAT12-ALL")]
    scenario: String,
    /// The two sides run in turn this often, and the fastest run of each counts
    #[arg(long, default_value_t = 3)]
    rounds: usize,
}

impl Options {
    fn folder(&self) -> PathBuf {
        shared().join("aslib").join(&self.scenario)
    }

    fn fastest<const N: usize>(&self, mut round: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
        let mut fastest = [f64::INFINITY; N];
        for _ in 0..self.rounds {
            fastest.iter_mut().zip(round()?).for_each(|(fastest, seconds)| *fastest = fastest.min(seconds));
        }
        Ok(fastest)
    }
}

pub fn report(options: &Options) -> Result<()> {
    let (binary, scratch) = (binary()?, tempfile::tempdir()?);
    let page = scratch.path().join("report.html");
    print_header(&["Selectors", "`compare` (s)", "`report` (s)", "Ratio", "Page (MB)"]);
    for selectors in [REPORTED, "default"] {
        let call = |command: &str| {
            let mut call = Command::new(&binary);
            call.current_dir(scratch.path()).arg(command).arg(options.folder());
            timed(call.args(["--selectors", selectors, "--seeds", "3"])).map(|(_, seconds)| seconds)
        };
        let [evaluations, report] = options.fastest(|| Ok([call("compare")?, call("report")?]))?;
        let figures = [evaluations, report, report / evaluations, page.metadata()?.len() as f64 / 1e6];
        print_row(&[&[selectors.to_string()][..], &figures.map(|figure| format!("{figure:.2}"))].concat());
    }
    Ok(())
}

pub fn python(options: &Options) -> Result<()> {
    let (binary, python) = (binary()?, python::with_package(&[])?);
    print_header(&["Selector", "Binary (s)", "Python call (s)", "Ratio", "With start and imports (s)"]);
    for selector in ["default", "regression"] {
        let [native, call, process] = options.fastest(|| {
            let mut evaluate = Command::new(&binary);
            let (result, native) =
                timed(evaluate.args(["evaluate", "--json", "--selector", selector]).arg(options.folder()))?;
            let (line, process) =
                timed(Command::new(&python).args(["-c", PYTHON_JOB]).arg(options.folder()).arg(selector))?;
            let (score, call) = line.trim().split_once(' ').context("no score")?;
            let expected = serde_json::from_str::<serde_json::Value>(&result)?["score"].as_f64();
            ensure!(expected == Some(score.parse()?), "Python scores {score}, but the binary {expected:?}");
            Ok([native, call.parse()?, process])
        })?;
        let figures = [native, call, call / native, process].map(|figure| format!("{figure:.2}"));
        print_row(&[&[selector.to_string()][..], &figures].concat());
    }
    Ok(())
}
