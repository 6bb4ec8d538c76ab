//! What a column can be for, and the names under which tables have such columns.

use std::path::PathBuf;
use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde::Serialize;
use strum::VariantNames;

use crate::Error;
use crate::names::{self, bare, listed};

/// What a column is for.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Names the instance.
    Instance,
    /// Names the algorithm or, in a wide table, holds one algorithm's results.
    Algorithm,
    /// The second part of the algorithm's name.
    Configuration,
    /// Tells runs of one algorithm on one instance apart.
    Repetition,
    /// The runtime.
    Time,
    /// The quality of the solution.
    Score,
    /// How the run ended, in words.
    Status,
    /// True for a run that succeeded.
    Solved,
    /// True for a run that failed.
    Failed,
    /// The process's exit code.
    ExitCode,
    /// What the algorithm answered.
    Answer,
    /// The right answer.
    Expected,
    /// What a checker made of the answer.
    Verdict,
    /// The run's own time limit.
    Limit,
    /// A feature of the instance.
    Feature,
    /// The instance's family.
    Group,
    /// The instance's fold.
    Fold,
    /// Names the program that computed the features.
    Extractor,
    /// What a feature step cost, or how it ended.
    Account,
    /// Not read.
    Ignore,
}

/// Headings that may name the instances, but may as well be something else.
pub(super) const IDENTIFIERS: &str = "instances inst problem problemname filename file path formula hash \
    gbdhash md5 md5hash sha256 dataset task name id";
/// Headings that tell runs apart. In a table of features, only `repetition` does.
pub(super) const TRIALS: &str = "repetition rep repeat run trial seed";
/// Headings of columns that number the rows or sort them into parts.
pub(super) const BOOKKEEPING: &str = "index idx id no nr row rowid rownumber level0 fold cv cvfold split";
/// Headings of figures that follow from the algorithms' results.
pub(super) const SUMMARIES: &str = "min minimum max maximum best besttime mintime bestknown worst mean average \
    avg median sum total std stdev sbs singlebest singlebestsolver vws gap rank winner bestsolver bestalgorithm";
/// Headings of facts about an instance or a run that tables of results often carry along.
pub(super) const ASIDES: &str = "size filesize vars nvars numvars variables nvariables clauses nclauses \
    numclauses year track memory mem memoryusage maxrss";

/// Whether `word` is in a `list` that has spaces between its words.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|other| other == word)
}

/// Whether a column of this name may name the instances.
pub(super) fn is_instance_heading(name: &str) -> bool {
    Role::Instance.matches(name) || is_among(&heading(name), IDENTIFIERS)
}

/// Whether `heading` is that of the virtual best solver.
pub(super) fn is_virtual_best(heading: &str) -> bool {
    heading == "oracle" || heading.starts_with("vbs") || heading.starts_with("virtualbest")
}

impl Role {
    /// The usual [`heading`]s of such a column. Of several columns, the one named first here is taken.
    pub(super) fn headings(self) -> &'static str {
        match self {
            Self::Instance => "instanceid instance instancename benchmark benchmarkname",
            Self::Algorithm => {
                "algorithm solver algorithmname solvername algo algoname alg planner prover tool method"
            }
            Self::Configuration => "configuration config",
            Self::Repetition => "repetition",
            Self::Time => {
                "runtime time runtimes times seconds cputime solvertime solvetime solvingtime runningtime \
                 wallclocktime walltime wallclock totaltime elapsed elapsedtime duration par10 par2"
            }
            Self::Score => "performance score quality objective value",
            Self::Status => "runstatus status solverstatus outcome state termination",
            Self::Solved => {
                "solved issolved success successful succeeded finished completed ok coverage optimal"
            }
            Self::ExitCode => "exitcode returncode exitstatus retcode returnvalue",
            Self::Answer => "result answer solverresult solveranswer claimedresult",
            Self::Expected => {
                "expected expectedresult expectedanswer expectedstatus expectedverdict verifiedresult \
                 knownresult groundtruth truth reference"
            }
            Self::Verdict => "correct iscorrect valid",
            Self::Limit => "timelimit cutoff cutofftime timeout limit captime cap budget",
            Self::Group => "group family families class category domain logic",
            Self::Fold => "fold",
            Self::Extractor => "extractor",
            Self::Failed | Self::Account | Self::Feature | Self::Ignore => "",
        }
    }

    pub(super) fn matches(self, name: &str) -> bool {
        is_among(&heading(name), self.headings())
    }
}

/// A column's name without its case, punctuation and unit, so that `CPU time (s)` equals `cputime`.
pub(super) fn heading(name: &str) -> String {
    bare(split_unit(name).0)
}

/// A column's name, and the unit that it ends in, if any.
pub(super) fn split_unit(name: &str) -> (&str, &str) {
    const UNITS: &str = "s sec secs seconds ms msec millis us ns min mins minutes h hours kb mb gb";
    let parts = name.trim_end_matches([')', ']']).rsplit_once(['(', '[', '_', ' ', '/']);
    parts
        .filter(|(stem, unit)| !stem.is_empty() && is_among(&unit.to_lowercase(), UNITS))
        .unwrap_or((name, ""))
}

/// A column and its role. As text, it is `ROLE=NAME`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ColumnRole {
    /// The column's name.
    pub name: String,
    /// What it is for.
    pub role: Role,
}

impl FromStr for ColumnRole {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (role, name) = text.split_once('=').ok_or_else(|| {
            Error::Unusable(format!("--column takes ROLE=NAME, as in instance=hash, and not '{text}'"))
        })?;
        let known = names::position("role", &role.trim().to_lowercase(), Role::VARIANTS.iter().copied())?;
        let role = Role::VARIANTS[known].parse().expect("the name of a role");
        Ok(Self { name: name.trim().into(), role })
    }
}

/// What each column of a table was taken for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reading {
    /// The table.
    pub file: PathBuf,
    /// In the table's order.
    pub columns: Vec<ColumnRole>,
}

impl Reading {
    /// The names of the columns of each role that has any.
    fn by_role(&self) -> Vec<(Role, Vec<&str>)> {
        let groups = self.columns.iter().map(|column| (column.role, column.name.as_str())).into_group_map();
        groups.into_iter().sorted().collect()
    }
}

/// One line, or with `{:#}` a line for each role that names all its columns.
impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            write!(f, "{}", self.file.display())?;
            let mut roles = self.by_role().into_iter();
            return roles
                .try_for_each(|(role, names)| write!(f, "\n  {:<14}{}", role.to_string(), names.join(", ")));
        }
        let parts = self.by_role().into_iter().map(|(role, names)| match role {
            Role::Ignore => format!("left out {}", listed(&names)),
            Role::Feature if names.len() > 3 => format!("{} features", names.len()),
            Role::Algorithm | Role::Feature if names.len() > 1 => format!("{role}s {}", listed(&names)),
            _ => format!("{role} {}", listed(&names)),
        });
        write!(f, "{}: {}", self.file.display(), parts.format("; "))
    }
}
