//! Measuring the scenario of the built-in model, with limits that rise only as far as a run could still win.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use solvefolio_run::{Host, Instance, Limits, Portfolio, RunSetup, Solver, set_host};
use solvefolio_sat::{Answer, Extractor, feature_schema};
use solvefolio_scenario::files::create_folder_atomically;
use solvefolio_scenario::{FeatureTable, Measure, RunRecord, Scenario, Status, aslib};

use super::{corpus, kissat, stock};
use crate::support::{binary, root};

/// The first runs to the cutoff, since `solve` falls back on it. The specialists follow, to lower the others' limits.
const SOLVERS: [&str; 9] = [
    "builtin-cadical",
    "builtin-probsat",
    "builtin-lookahead",
    "builtin-cadical-sat",
    "builtin-cadical-unsat",
    "builtin-batsat",
    "clasp",
    "cryptominisat5",
    "kissat",
];
const SPECIALISTS: usize = 3;
const STEPS: [&str; 3] = ["base", "xor", "counting"];
/// A run may take this many times as long as the fastest so far.
const SLACK: f64 = 1.5;
const LEAST_LIMIT: f64 = 0.1;

/// Measure the solvers that the built-in model knows, and replace `scenarios/builtin`
#[derive(clap::Args)]
pub struct Race {
    /// CPU seconds. The runs are kept under target/builtin, so a stopped measurement resumes
    #[arg(long, default_value_t = 5.0)]
    cutoff: f64,
    /// Runs at once
    #[arg(long, default_value_t = 1)]
    threads: usize,
}

/// How a run ended, and after how many CPU seconds.
type Timed = (Status, f64);

impl Race {
    pub fn run(self) -> Result<()> {
        let work = root().join("target/builtin");
        let folder = work.join("formulas");
        if !folder.exists() {
            create_folder_atomically(&folder, corpus::write_training)?;
        }
        // A copy, since a build during the measurement would change the solvers.
        fs::copy(binary()?, work.join("solvefolio"))?;
        set_host(Host { program: work.join("solvefolio"), arguments: Vec::new() });
        let mut solvers: Vec<_> =
            SOLVERS[..SOLVERS.len() - 1].iter().map(|name| Solver::preset(name)).try_collect()?;
        solvers.push(Solver::command(vec![kissat::kissat()?.display().to_string(), "-q".into()]));

        let formulas = corpus::formulas_in(&folder)?;
        let journal = work.join(format!("runs-{}", self.cutoff));
        fs::create_dir_all(&journal)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build()?;
        pool.install(|| {
            formulas.iter().par_bridge().try_for_each(|path| self.recall(&journal, &solvers, path).map(drop))
        })?;

        let mut scenario = Scenario {
            name: "builtin".into(),
            algorithms: SOLVERS.map(String::from).into(),
            measures: vec![Measure { name: "runtime".into(), runtime: true, maximize: false }],
            cutoff: Some(self.cutoff),
            features: FeatureTable { schema: feature_schema(&STEPS)?, records: Vec::new() },
            ..Scenario::default()
        };
        for (instance, path) in formulas.iter().enumerate() {
            let name = path.strip_prefix(&folder)?.display().to_string();
            scenario.groups.extend(name.split('/').next().map(String::from));
            scenario.instances.push(name);
            for (algorithm, (status, seconds)) in
                self.recall(&journal, &solvers, path)?.into_iter().enumerate()
            {
                let values = [seconds].into();
                scenario.runs.push(RunRecord { instance, algorithm, repetition: 1, values, status });
            }
            scenario
                .features
                .records
                .push(Extractor::new(path).record(&scenario.features.schema, instance, None)?.0);
        }
        crate::formulas::shorten_numbers(&mut scenario)?;
        Ok(aslib::write(&scenario, &stock::folder())?)
    }

    /// The runs on one formula, which are made unless the `journal` has them.
    fn recall(&self, journal: &Path, solvers: &[Solver], formula: &Path) -> Result<Vec<Timed>> {
        let entry = journal.join(formula.iter().tail(2).map(|part| part.display()).join("-"));
        if let Ok(text) = fs::read(&entry) {
            return Ok(serde_json::from_slice(&text)?);
        }
        let runs = self.race(solvers, formula)?;
        fs::write(entry, serde_json::to_vec(&runs)?)?;
        Ok(runs)
    }

    fn race(&self, solvers: &[Solver], formula: &Path) -> Result<Vec<Timed>> {
        let portfolio = Portfolio::default();
        let instance = Instance::open(formula, &portfolio.domain)?;
        let mut fastest = f64::INFINITY;
        let mut answers = Vec::new();
        let mut runs = Vec::new();
        for (index, solver) in solvers.iter().enumerate() {
            let is_futile = !solver.is_complete() && answers.contains(&Answer::Unsatisfiable.exit_code());
            let most =
                if index < SPECIALISTS && solver.is_complete() { self.cutoff } else { self.cutoff / 3.0 };
            let limit = if is_futile { LEAST_LIMIT } else { (SLACK * fastest).clamp(LEAST_LIMIT, most) };
            let attempt = RunSetup { limits: Limits::cpu(limit), seed: 1, ..RunSetup::default() };
            let outcome = portfolio.run_undisturbed(solver, &instance, &attempt)?;
            if outcome.status == Status::Ok {
                fastest = fastest.min(outcome.cpu);
                answers.push(outcome.answer.exit_code());
            }
            runs.push(match outcome.status {
                Status::Timeout if limit < self.cutoff => (Status::Capped, limit),
                status => (status, outcome.cpu.min(limit)),
            });
        }
        ensure!(answers.iter().all_equal(), "two answers on {}", formula.display());
        Ok(runs)
    }
}
