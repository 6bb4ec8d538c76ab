//! `solve` against Kissat, on families that the built-in model was not trained on.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use itertools::Itertools;
use solvefolio_run::{Clock, Instance, Portfolio, RunSetup, Solver};
use solvefolio_scenario::Status;
use solvefolio_scenario::files::create_folder_atomically;

use super::corpus::{CLASSES, formulas_in, write_held_out};
use super::kissat::kissat;
use crate::support::{Results, binary, print_header, print_row, root};

/// Time `solve` on a trivial formula, and beside Kissat 4.0.4 on applications, crafted and random formulas
#[derive(clap::Args)]
pub struct BenchSolve {
    /// Seconds for each formula
    #[arg(long, default_value_t = 10.0)]
    timeout: f64,
    /// At most so many formulas of each class, evenly spread; 12 take about five minutes
    #[arg(long)]
    per_class: Option<usize>,
    /// Only this class
    #[arg(long, value_parser = CLASSES)]
    class: Option<String>,
    /// Cores for `solve`
    #[arg(long, default_value_t = 1)]
    cores: usize,
    /// Let `solve` use Kissat and the solvers on the PATH
    #[arg(long)]
    installed: bool,
    /// Only the trivial formula, which takes seconds
    #[arg(long)]
    trivial: bool,
    /// Time by CPU, for a machine that is not quiet. It leaves out the trivial formula
    #[arg(long, conflicts_with_all = ["cores", "trivial"])]
    cpu: bool,
}

/// The seconds of `solve` and of Kissat on one formula; none for no answer.
type Pair = [Option<f64>; 2];

impl BenchSolve {
    pub fn run(self) -> Result<()> {
        let binary = binary()?;
        if !self.cpu {
            overhead(&binary)?;
        }
        if self.trivial { Ok(()) } else { self.beside_kissat(&binary) }
    }

    fn beside_kissat(&self, binary: &Path) -> Result<()> {
        let folder = root().join("target/bench-solve");
        if !folder.exists() {
            create_folder_atomically(&folder, write_held_out)?;
        }
        let solvers = self.solvers(binary)?;
        let mut results = Results::create(&self.name(), &["formula", "solve (s)", "Kissat (s)"])?;
        let mut classes = Vec::new();
        for class in CLASSES.into_iter().filter(|&class| self.class.as_ref().is_none_or(|only| only == class))
        {
            let formulas = self.sample(formulas_in(&folder.join(class))?);
            let mut pairs = Vec::new();
            for path in formulas {
                let pair = self.measure(&solvers, &path)?;
                let [own, peer] =
                    pair.map(|seconds| seconds.map(|seconds| format!("{seconds:.2}")).unwrap_or_default());
                results.add(&[path.strip_prefix(&folder)?.display().to_string(), own, peer])?;
                pairs.push(pair);
            }
            classes.push((class, pairs));
        }

        println!();
        print_header(&[
            "Class",
            "Formulas",
            "`solve` solves",
            "Kissat solves",
            "`solve` PAR2",
            "Kissat PAR2",
            "Ratio",
        ]);
        let mut overall = [0.0; 2];
        for (class, pairs) in &classes {
            let means = [0, 1].map(|side| self.par2(pairs, side));
            overall = [0, 1].map(|side| overall[side] + means[side] / classes.len() as f64);
            print_summary(class, pairs, means);
        }
        print_summary("in equal parts", &classes.into_iter().map(|(_, pairs)| pairs).concat(), overall);
        Ok(())
    }

    fn name(&self) -> String {
        let cores = if self.cores > 1 { format!("-{}-cores", self.cores) } else { String::new() };
        format!("solve-{}s{cores}{}", self.timeout, if self.installed { "-installed" } else { "" })
    }

    /// Both are run as outside solvers, so they are timed alike and their models checked.
    fn solvers(&self, binary: &Path) -> Result<[Solver; 2]> {
        let kissat = kissat()?;
        let mut path = String::from("PATH=");
        if self.installed {
            path += &format!("{}:{}", kissat.with_file_name("").display(), std::env::var("PATH")?);
        }
        let clock = if self.cpu { "cpu" } else { "wall" };
        let options = format!("solve --timeout {} --clock {clock} --cores {}", self.timeout, self.cores);
        let solve = ["env", &path, &binary.display().to_string()].map(String::from).into_iter();
        Ok([
            Solver::command(solve.chain(options.split(' ').map(String::from)).collect()),
            Solver::command(vec![kissat.display().to_string(), "-q".into()]),
        ])
    }

    fn sample(&self, formulas: Vec<PathBuf>) -> Vec<PathBuf> {
        let count = self.per_class.unwrap_or(usize::MAX).min(formulas.len());
        (0..count).map(|index| formulas[index * formulas.len() / count].clone()).collect()
    }

    fn measure(&self, solvers: &[Solver; 2], formula: &Path) -> Result<Pair> {
        let portfolio = Portfolio::default();
        let instance = Instance::open(formula, &portfolio.domain)?;
        let clock = if self.cpu { Clock::Cpu } else { Clock::Wall };
        let attempt =
            RunSetup { limits: clock.limits(Some(self.timeout), None), seed: 1, ..RunSetup::default() };
        let outcomes = [
            portfolio.run(&solvers[0], &instance, &attempt)?,
            portfolio.run(&solvers[1], &instance, &attempt)?,
        ];
        let answers = outcomes.iter().map(|outcome| outcome.answer.exit_code()).filter(|&code| code != 0);
        let is_sound = answers.dedup().count() < 2 && outcomes.iter().all(|outcome| !outcome.wrong);
        ensure!(is_sound, "a wrong answer on {}", formula.display());
        Ok(outcomes
            .map(|outcome| (outcome.status == Status::Ok).then(|| clock.pick(outcome.cpu, outcome.wall))))
    }

    fn par2(&self, pairs: &[Pair], side: usize) -> f64 {
        pairs.iter().map(|pair| pair[side].unwrap_or(2.0 * self.timeout)).sum::<f64>() / pairs.len() as f64
    }
}

fn print_summary(label: &str, pairs: &[Pair], [own, peer]: [f64; 2]) {
    let solved = [0, 1].map(|side| pairs.iter().filter(|pair| pair[side].is_some()).count().to_string());
    let figures = [own, peer, own / peer].map(|figure| format!("{figure:.2}"));
    print_row(&[&[label.into(), pairs.len().to_string()][..], &solved, &figures].concat());
}

fn overhead(binary: &Path) -> Result<()> {
    const ROUNDS: usize = 200;
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("f.cnf"), "p cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0\n")?;
    let calls = [
        ("The built-in CaDiCaL, called directly", "builtin cadical f.cnf"),
        ("`solve` with the built-in model", "solve f.cnf"),
    ];
    let mut times = calls.map(|_| Vec::new());
    for (_, call) in (0..ROUNDS).cartesian_product(0..calls.len()) {
        let start = Instant::now();
        let status = Command::new(binary)
            .args(calls[call].1.split(' '))
            .current_dir(&folder)
            .stdout(Stdio::null())
            .status()?;
        times[call].push(start.elapsed());
        ensure!(status.code() == Some(20), "`{}` ended with {status}", calls[call].1);
    }
    print_header(&["Trivial formula", "Median ms"]);
    for ((label, _), mut times) in calls.into_iter().zip(times) {
        print_row(&[
            label.into(),
            format!("{:.1}", times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64() * 1e3),
        ]);
    }
    Ok(())
}
