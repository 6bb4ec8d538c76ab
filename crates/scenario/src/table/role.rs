//! What a column is for, going by its name.

pub(super) use crate::names::bare;

/// A meaning that a column can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Instance,
    /// May name the instances, but may as well be a feature.
    Identifier,
    Algorithm,
    Configuration,
    Repetition,
    /// Tells runs of one algorithm on one instance apart.
    Trial,
    Runtime,
    Quality,
    Status,
    Solved,
    Answer,
    Group,
}

impl Role {
    /// The names of such a column, as [`bare`] words. Of several columns, the one named first here is taken.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Instance => &["instanceid", "instance", "instancename", "benchmark", "benchmarkname"],
            Self::Identifier => &[
                "instances",
                "inst",
                "problem",
                "filename",
                "file",
                "path",
                "hash",
                "dataset",
                "task",
                "name",
                "id",
            ],
            Self::Algorithm => &["algorithm", "solver", "algorithmname", "solvername", "algo", "alg"],
            Self::Configuration => &["configuration", "config"],
            Self::Repetition => &["repetition"],
            Self::Trial => &["repetition", "rep", "run", "trial", "seed"],
            Self::Runtime => &[
                "runtime",
                "time",
                "runtimes",
                "times",
                "seconds",
                "cputime",
                "solvertime",
                "wallclocktime",
                "walltime",
                "par10",
            ],
            Self::Quality => &["performance", "score", "quality", "objective", "value"],
            Self::Status => &["runstatus", "status"],
            Self::Solved => &["solved"],
            Self::Answer => &["result", "answer"],
            Self::Group => &["group", "family"],
        }
    }

    pub fn matches(self, header: &str) -> bool {
        self.names().contains(&bare(header).as_str())
    }
}
