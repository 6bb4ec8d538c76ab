//! `solvefolio features` beside `gbdc.extract_base_features`, on one thread.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;
use solvefolio_sat::Formula;

use super::generators::random_ksat;
use crate::support::{Results, binary, python_with, shared, timed};

/// Each prints CPU seconds and peak kilobytes. Ours include starting the process; gbdc's are of the call alone.
const TIME_GBDC: &str = "\
import gbdc, sys, time
start = time.process_time()
gbdc.extract_base_features(sys.argv[1])
print(time.process_time() - start, 0)";
const TIME_COMMAND: &str = "\
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)";

const REAL: [&str; 4] = ["competition/gus-md5-04", "bmc/bmc-galileo-9", "bmc/bmc-ibm-6", "dimacs/g250.29"];

/// Time feature extraction against gbdc
#[derive(clap::Args)]
pub struct BenchFeatures {
    /// The clauses of the generated formulas
    #[arg(long, value_delimiter = ',', default_value = "1000000,10000000")]
    clauses: Vec<usize>,
    /// The least time of so many runs counts
    #[arg(long, default_value_t = 3)]
    repetitions: usize,
    /// An interpreter that has gbdc [default: one made under target]
    #[arg(long)]
    python: Option<PathBuf>,
}

impl BenchFeatures {
    pub fn run(self) -> Result<()> {
        let python = self.python.clone().map_or_else(|| python_with(&["gbdc==0.4.3"]), Ok)?;
        let (solvefolio, folder) = (binary()?, tempfile::tempdir()?);
        let path = folder.path().join("formula.cnf");
        let columns = [
            "formula",
            "literals",
            "gbdc (s)",
            "base (s)",
            "speedup",
            "bytes a literal",
            "all (s)",
            "all / gbdc",
        ];
        let mut results = Results::create("features", &columns)?;
        let mut report = |name: &str, literals: usize| {
            results.add(&self.row(name, literals, &path, &python, &solvefolio)?)
        };
        for name in REAL {
            let mut text = solvefolio_sat::open(&shared().join(format!("cnf/{name}.cnf.xz")))?;
            io::copy(&mut text, &mut File::create(&path)?)?;
            report(name, Formula::read(&path)?.literals())?;
        }
        for &clauses in &self.clauses {
            let variables = (clauses as f64 / 4.26) as usize;
            let uniform = random_ksat(3, variables, clauses, 1);
            let signs = [1, -1].map(|sign| sign * (variables as i32 + 1)).into_iter().cycle();
            let with_hub =
                uniform.clauses().zip(signs).map(|(clause, hub)| [clause, &[hub]].concat()).collect();
            for (kind, formula) in [("", &uniform), (", one variable added to each", &with_hub)] {
                formula.write(&mut File::create(&path)?)?;
                report(&format!("3-SAT, {clauses} clauses{kind}"), formula.literals())?;
            }
        }
        Ok(())
    }

    fn row(
        &self,
        name: &str,
        literals: usize,
        formula: &Path,
        python: &Path,
        solvefolio: &Path,
    ) -> Result<Vec<String>> {
        let ours = |steps| {
            let mut command = Command::new(python);
            command.args(["-c", TIME_COMMAND]).arg(solvefolio);
            self.least(command.args(["features", "--threads", "1", "--steps", steps]).arg(formula))
        };
        let (gbdc, _) = self.least(Command::new(python).args(["-c", TIME_GBDC]).arg(formula))?;
        let ((base, kilobytes), (all, _)) = (ours("base")?, ours("all")?);
        Ok(vec![
            name.into(),
            literals.to_string(),
            format!("{gbdc:.3}"),
            format!("{base:.3}"),
            format!("{:.1}", gbdc / base),
            format!("{:.0}", kilobytes * 1024.0 / literals as f64),
            format!("{all:.3}"),
            format!("{:.1}", all / gbdc),
        ])
    }

    /// The seconds and kilobytes of the fastest run.
    fn least(&self, command: &mut Command) -> Result<(f64, f64)> {
        let mut least = (f64::INFINITY, 0.0);
        for _ in 0..self.repetitions {
            let figures: Vec<f64> = timed(command)?.0.split_whitespace().map(str::parse).try_collect()?;
            if figures[0] < least.0 {
                least = (figures[0], figures[1]);
            }
        }
        Ok(least)
    }
}
