//! The options that say which program is configured, on what, and within which budget.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use rand::seq::SliceRandom;
use solvefolio_configure::{Program, SpaceFile, Workload};
use solvefolio_learn::search::{Search, Strategy};
use solvefolio_run::{Clock, Domain, Pattern, Portfolio, Solver, Stop, Success, find_instances};

use crate::cli::budget::{self, Budget, seconds};
use crate::cli::{Global, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The parameters: a .toml file, or a PCS file of ParamILS or SMAC
    space: PathBuf,
    /// Instance files, or folders of them
    #[arg(required = true)]
    instances: Vec<PathBuf>,
    /// The program and its arguments, with the placeholders {args} (the parameters), {instance}, {seed} and {timeout}
    #[arg(last = true, required_unless_present = "solver", conflicts_with = "solver")]
    command: Vec<String>,
    #[command(flatten)]
    budget: Budget,
    /// Begin nothing new once the runs' own seconds add up to this
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    run_time: Option<f64>,
    /// Score on these instances, and search on all the others
    #[arg(long, value_name = "PATH")]
    test: Vec<PathBuf>,
    /// Without --test, keep this share of the instances from the search, to score on
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, conflicts_with = "test")]
    hold_out: f64,
    /// Run each instance with this many seeds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeats: u16,
    #[command(flatten)]
    call: Call,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The program")]
struct Call {
    /// In place of a command: a preset such as minisat, cadical or builtin-probsat, or a solver of --portfolio
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// Take the rule for success, the features and --solver from this portfolio file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sat", "Rule"])]
    portfolio: Option<PathBuf>,
    /// How a parameter is passed; blanks separate arguments [default: --{name}={value}]
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    flag: Option<String>,
    /// How a switch that is on, true or yes is passed, such as -{name}
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    on: Option<String>,
    /// How a switch that is off, false or no is passed, such as -no-{name}
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    off: Option<String>,
    /// Stop each run after this long; an unsolved instance costs ten times as much
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, value_parser = seconds)]
    cutoff: f64,
    /// Count wall-clock time, and not CPU time
    #[arg(long)]
    wall_clock: bool,
    /// Stop a run that uses more memory
    #[arg(long, value_name = "MIB")]
    memory: Option<u32>,
    /// The command is a SAT solver with competition output; its models are checked
    #[arg(long, conflicts_with = "Rule")]
    sat: bool,
    #[command(flatten)]
    rule: Rule,
}

#[derive(clap::Args)]
#[group(conflicts_with = "solver")]
struct Rule {
    /// The command's exit codes on success
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "0,10,20")]
    exit_codes: Vec<i32>,
    /// What a line of the command's output must match on success
    #[arg(long, value_name = "REGEX")]
    success: Option<Pattern>,
    /// Minimise the number that this captures in the output, such as 'cost (\S+)', and not the time
    #[arg(long, value_name = "REGEX")]
    quality: Option<Pattern>,
    /// A higher quality is better
    #[arg(long, requires = "quality")]
    maximize: bool,
}

#[derive(clap::Args)]
pub struct Method {
    /// Propose configurations by a model of the runs so far, by iterated local search, or at random
    #[arg(long, default_value = "model")]
    #[arg(value_parser = PossibleValuesParser::new(["model", "local", "random"]).try_map(|name| name.parse::<Strategy>()))]
    strategy: Strategy,
    /// Run every configuration in full on all instances, without capping
    #[arg(long)]
    no_racing: bool,
}

impl Method {
    pub fn apply<'a>(&self, search: Search<'a>) -> Search<'a> {
        Search { strategy: self.strategy, racing: !self.no_racing, ..search }
    }
}

/// A program with its instances.
pub struct Job<'a> {
    pub program: Program,
    pub train: Vec<PathBuf>,
    pub test: Vec<PathBuf>,
    pub repeats: usize,
    pub stop: Arc<Stop>,
    arguments: &'a Arguments,
    seed: u64,
}

impl Arguments {
    /// Reads the space and lists the instances, for a command that will write `output`.
    pub fn job(&self, output: Option<&Path>, global: &Global) -> Result<Job<'_>> {
        let program = self.call.program(SpaceFile::read(&self.space)?, &self.command)?;
        let (train, test) = self.split(&program.setting.domain, global.seed)?;
        output.map_or(Ok(()), super::check_writable)?;
        if let Some(output) = output.and_then(|output| output.canonicalize().ok()) {
            let mut inputs = train.iter().chain(&test).chain([&self.space]).chain(&self.call.portfolio);
            let is_read = inputs.any(|input| input.canonicalize().is_ok_and(|input| input == output));
            ensure!(!is_read, "{} is an input; choose another file for the output", output.display());
        }
        let (repeats, stop) = (self.repeats.into(), budget::stop_on_signal()?);
        Ok(Job { program, train, test, repeats, stop, arguments: self, seed: global.seed })
    }

    /// The instances to search on, and those to score on.
    fn split(&self, domain: &Domain, seed: u64) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        ensure!((0.0..1.0).contains(&self.hold_out), "--hold-out must be at least 0 and below 1");
        let list = |paths| {
            anyhow::Ok(find_instances(paths, domain)?.into_iter().map(|file| file.path).collect_vec())
        };
        let mut train = list(&self.instances)?;
        if self.test.is_empty() {
            train.shuffle(&mut solvefolio_learn::rng(seed, 0));
            let held_out =
                ((train.len() as f64 * self.hold_out).round() as usize).min(train.len().saturating_sub(1));
            let test = train.split_off(train.len() - held_out);
            return Ok((train, test));
        }
        let test = list(&self.test)?;
        let held_out: HashSet<_> = test.iter().map(|file| file.canonicalize()).try_collect()?;
        train.retain(|file| !file.canonicalize().is_ok_and(|file| held_out.contains(&file)));
        ensure!(!train.is_empty(), "every instance is among those of --test, so none is left to search on");
        Ok((train, test))
    }
}

impl Call {
    fn program(&self, mut parameters: SpaceFile, command: &[String]) -> Result<Program> {
        for (own, given) in [&mut parameters.flags.flag, &mut parameters.flags.on, &mut parameters.flags.off]
            .into_iter()
            .zip([&self.flag, &self.on, &self.off])
        {
            *own = given.clone().or(own.take());
        }
        ensure!(
            parameters.flags.flag.as_ref().is_none_or(|flag| flag.contains("{value}")),
            "the flag pattern must hold {{value}}"
        );
        let mut names =
            parameters.space.parameters().iter().map(|parameter| format!("{{{}}}", parameter.name));
        let reserved = ["{args}", "{instance}", "{seed}", "{timeout}", "{result}"];
        if let Some(name) =
            names.find(|name| !reserved.contains(&&**name) && command.iter().any(|word| word.contains(name)))
        {
            bail!(
                "{name} is no placeholder: write {{args}} where the parameters go, and say how with --flag"
            );
        }

        let Rule { exit_codes, success, quality, maximize } = &self.rule;
        let setting = match &self.portfolio {
            Some(path) => Portfolio::read(path)?,
            None if self.sat || self.solver.is_some() => Portfolio::default(),
            None => {
                let (exit_codes, pattern, quality) = (exit_codes.clone(), success.clone(), quality.clone());
                let domain = Domain::Generic(Success {
                    exit_codes,
                    pattern,
                    quality,
                    maximize: *maximize,
                    ..Success::default()
                });
                Portfolio { domain, ..Portfolio::default() }
            }
        };
        let solver = match &self.solver {
            Some(name) if setting.solvers.contains_key(name) => setting.solvers[name].clone(),
            Some(name) => {
                Solver::preset(name).context("--solver is neither in a --portfolio nor a preset")?
            }
            None => Solver::command(command.into()),
        };
        let clock = if self.wall_clock { Clock::Wall } else { Clock::Cpu };
        let memory = self.memory.map(|mebibytes| u64::from(mebibytes) << 20);
        Ok(Program { parameters, solver, setting, cutoff: self.cutoff, clock, memory })
    }
}

impl Job<'_> {
    /// The workloads to search on and to score on, whose seeds differ.
    pub fn open(&self) -> Result<[Workload<'_>; 2]> {
        let open = |files, part| {
            Workload::open(
                &self.program,
                files,
                self.repeats,
                solvefolio_learn::derive_seed(self.seed, part),
                &self.stop,
            )
        };
        output::busy("reading", || Ok([open(&self.train, 0)?, open(&self.test, 1)?]))
    }

    pub fn search(&self) -> Search<'_> {
        let budget = self.arguments.budget.with_run_time(self.arguments.run_time);
        let search = Search::new(&self.program.parameters.space, budget, self.seed);
        // Measured times never repeat. Qualities can, so there the race must not depend on the threads.
        let timed = self.program.setting.domain.maximizes().is_none();
        Search { parallel: if timed { rayon::current_num_threads() } else { 4 }, ..search }
    }
}
