//! The options that say which program is configured, and on which instances.

use std::collections::HashSet;
use std::path::PathBuf;

use rand::seq::SliceRandom;
use serde::Deserialize;
use solvefolio_configure::{Program, SpaceFile};
use solvefolio_run::{Domain, Pattern, Portfolio, Solver, Success};

use crate::jobs::JobError;
use crate::jobs::limits::{Clock, LimitOptions, Memory, Seconds};
use crate::jobs::source::one_or_many;

const DEFAULT_HOLD_OUT: f64 = 0.3;
const DEFAULT_EXIT_CODES: [i32; 3] = [0, 10, 20];
const MOST_REPEATS: usize = 1000;
const PLACEHOLDERS: [&str; 5] = ["{args}", "{instance}", "{seed}", "{timeout}", "{result}"];

/// A program with parameters, and its instances.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct ProgramOptions {
    /// The parameters: a .toml file, a .json or .yaml file of ConfigSpace, or a PCS file of ParamILS or SMAC
    pub space: PathBuf,
    /// Instance files, or folders of them
    #[serde(deserialize_with = "one_or_many")]
    #[cfg_attr(feature = "cli", arg(required = true))]
    pub instances: Vec<PathBuf>,
    /// The program and its arguments, with the placeholders {args} (the parameters), {instance}, {seed} and {timeout}
    #[cfg_attr(feature = "cli", arg(last = true))]
    pub command: Vec<String>,
    /// Begin nothing new once the runs' own seconds add up to this
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS"))]
    pub run_time: Option<Seconds>,
    /// Score on these instances, and search on all the others
    #[serde(deserialize_with = "one_or_many")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    pub test: Vec<PathBuf>,
    /// Without --test, keep this share of the instances from the search, to score on [default: 0.3]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SHARE"))]
    pub hold_out: Option<f64>,
    /// Run each instance with this many seeds
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = 1))]
    pub repeats: usize,
    /// In place of a command: a preset such as cadical, z3 or builtin-probsat, or a solver of --portfolio
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "The program"))]
    pub solver: Option<String>,
    /// Take the domain, the rule for success, the features and --solver from this portfolio file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "The program"))]
    pub portfolio: Option<PathBuf>,
    /// How a parameter is passed; blanks separate arguments [default: --{name}={value}]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", allow_hyphen_values = true))]
    #[cfg_attr(feature = "cli", arg(help_heading = "The program"))]
    pub flag: Option<String>,
    /// How a switch that is on, true or yes is passed, such as -{name}
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", allow_hyphen_values = true))]
    #[cfg_attr(feature = "cli", arg(help_heading = "The program"))]
    pub on: Option<String>,
    /// How a switch that is off, false or no is passed, such as -no-{name}
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", allow_hyphen_values = true))]
    #[cfg_attr(feature = "cli", arg(help_heading = "The program"))]
    pub off: Option<String>,
    /// Stop each run after this long; an unsolved instance costs ten times as much [default: 60]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS", help_heading = "The program"))]
    pub cutoff: Option<Seconds>,
    /// Count wall-clock time, and not CPU time
    #[cfg_attr(feature = "cli", arg(long, help_heading = "The program"))]
    pub wall_clock: bool,
    /// Memory for each run: MiB, or with a unit as in 8G [default: an equal share of the machine's]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIZE", help_heading = "The program"))]
    pub memory: Option<Memory>,
    /// The command is a solver for sat, smt, mip or maxsat; its answers are read and checked
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "Its results"))]
    pub domain: Option<String>,
    /// The same as --domain sat
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Its results"))]
    pub sat: bool,
    /// The command's exit codes on success [default: 0,10,20]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    #[cfg_attr(feature = "cli", arg(help_heading = "Its results"))]
    pub exit_codes: Option<Vec<i32>>,
    /// What a line of the command's output must match on success
    #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Its results"))]
    pub success: Option<Pattern>,
    /// What captures the command's answer, such as '^(yes|no)$', on which all configurations must agree
    #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Its results"))]
    pub answer: Option<Pattern>,
    /// Minimise the number that this captures in the output, such as 'cost (\S+)', and not the time
    #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Its results"))]
    pub quality: Option<Pattern>,
    /// A higher quality is better
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Its results"))]
    pub maximize: bool,
    /// The seed of all randomness
    #[cfg_attr(feature = "cli", arg(from_global))]
    pub seed: u64,
}

impl Default for ProgramOptions {
    fn default() -> Self {
        Self {
            space: PathBuf::new(),
            instances: Vec::new(),
            command: Vec::new(),
            run_time: None,
            test: Vec::new(),
            hold_out: None,
            repeats: 1,
            solver: None,
            portfolio: None,
            flag: None,
            on: None,
            off: None,
            cutoff: None,
            wall_clock: false,
            memory: None,
            domain: None,
            sat: false,
            exit_codes: None,
            success: None,
            answer: None,
            quality: None,
            maximize: false,
            seed: 1,
        }
    }
}

/// Refuses the options with this `message`, unless they are `valid`.
pub(super) fn require(valid: bool, message: &str) -> Result<(), JobError> {
    if valid { Ok(()) } else { Err(JobError::Options(message.into())) }
}

/// The instance files in `paths`.
pub(super) fn list(setting: &Portfolio, paths: &[PathBuf]) -> Result<Vec<PathBuf>, JobError> {
    require(!paths.is_empty(), "give instance files, or folders of them")?;
    Ok(setting.find_instances(paths)?.into_iter().map(|file| file.path).collect())
}

impl ProgramOptions {
    pub(super) fn program(&self) -> Result<Program, JobError> {
        require(
            (1..=MOST_REPEATS).contains(&self.repeats),
            &format!("--repeats goes from 1 to {MOST_REPEATS}"),
        )?;
        require(
            self.command.is_empty() == self.solver.is_some(),
            "give either a command after --, or --solver",
        )?;
        let parameters = self.parameters()?;
        let setting = self.setting()?;
        let solver = match &self.solver {
            Some(name) if setting.solvers.contains_key(name) => setting.solvers[name].clone(),
            Some(name) => Solver::preset(name).map_err(|error| {
                JobError::Options(format!("--solver is neither in a --portfolio nor a preset: {error}"))
            })?,
            None => Solver::command(self.command.clone()),
        };
        let clock = if self.wall_clock { Clock::Wall } else { Clock::Cpu };
        let memory = LimitOptions { clock, memory: self.memory }.memory_for(rayon::current_num_threads());
        let cutoff = self.cutoff.unwrap_or(Seconds::DEFAULT_CUTOFF).get();
        Ok(Program { parameters, solver, setting, cutoff, clock, memory })
    }

    fn parameters(&self) -> Result<SpaceFile, JobError> {
        let SpaceFile { space, mut flags } = SpaceFile::read(&self.space)?;
        flags.flag = self.flag.clone().or(flags.flag);
        flags.on = self.on.clone().or(flags.on);
        flags.off = self.off.clone().or(flags.off);
        let holds_value = flags.flag.as_ref().is_none_or(|flag| flag.contains("{value}"));
        require(holds_value, "the flag pattern must hold {value}")?;
        for parameter in space.parameters() {
            let name = format!("{{{}}}", parameter.name);
            if !PLACEHOLDERS.contains(&name.as_str()) && self.command.iter().any(|word| word.contains(&name))
            {
                return Err(JobError::Options(format!(
                    "{name} is no placeholder: write {{args}} where the parameters go, and say how with --flag"
                )));
            }
        }
        Ok(SpaceFile { space, flags })
    }

    /// How the program's results are read.
    fn setting(&self) -> Result<Portfolio, JobError> {
        let has_rule = self.exit_codes.is_some()
            || [&self.success, &self.answer, &self.quality].iter().any(|pattern| pattern.is_some());
        let ways = [self.portfolio.is_some(), self.domain.is_some(), self.sat, has_rule];
        require(
            ways.into_iter().filter(|&given| given).count() <= 1,
            "say in one way how results are read: --portfolio, --domain, --sat, or --exit-codes, --success, \
             --answer and --quality",
        )?;
        require(!has_rule || self.solver.is_none(), "--solver brings its own rule for success")?;
        require(!self.maximize || self.quality.is_some(), "--maximize needs --quality")?;
        if let Some(path) = &self.portfolio {
            return Ok(Portfolio::read(path)?);
        }
        let domain = match (&self.domain, &self.solver) {
            _ if self.sat => Domain::Sat,
            (Some(name), _) => name.parse()?,
            (None, Some(solver)) => Domain::of_preset(solver).unwrap_or_default(),
            (None, None) => Domain::Generic(Success {
                exit_codes: self.exit_codes.clone().unwrap_or(DEFAULT_EXIT_CODES.into()),
                pattern: self.success.clone(),
                answer: self.answer.clone(),
                quality: self.quality.clone(),
                maximize: self.maximize,
                ..Success::default()
            }),
        };
        Ok(Portfolio { domain, ..Portfolio::default() })
    }

    /// The instances to search on, and those to score on.
    pub(super) fn split(&self, setting: &Portfolio) -> Result<(Vec<PathBuf>, Vec<PathBuf>), JobError> {
        let mut train = list(setting, &self.instances)?;
        if self.test.is_empty() {
            let share = self.hold_out.unwrap_or(DEFAULT_HOLD_OUT);
            require((0.0..1.0).contains(&share), "--hold-out must be at least 0 and below 1")?;
            train.shuffle(&mut solvefolio_learn::rng(self.seed, 0));
            let held_out = ((train.len() as f64 * share).round() as usize).min(train.len() - 1);
            let test = train.split_off(train.len() - held_out);
            return Ok((train, test));
        }
        require(self.hold_out.is_none(), "give either --test or --hold-out")?;
        let test = list(setting, &self.test)?;
        let held_out: HashSet<_> = test.iter().filter_map(|file| file.canonicalize().ok()).collect();
        train.retain(|file| !file.canonicalize().is_ok_and(|file| held_out.contains(&file)));
        require(!train.is_empty(), "every instance is among those of --test, so none is left to search on")?;
        Ok((train, test))
    }
}
