//! What can be said of one solver or plan on one instance. Only a time that was measured is shown as a time.

use std::borrow::Cow;

use solvefolio_scenario::{Dataset, Observed, Plan, Status};

use crate::format::{percent, rounded};
use crate::table::ShownCell;
use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq)]
pub enum ValueReading {
    /// The runtime or the value; of repetitions that all succeed, the mean.
    Value(f64),
    /// It fails, always or at times. It sorts by its penalised mean.
    Failed(Cow<'static, str>, f64),
    /// It depends on a run that is missing or capped.
    Open(Cow<'static, str>),
}

impl ValueReading {
    /// Of `plan` on the instance in `row`, over all repetitions.
    pub fn of_plan(data: &Dataset, terms: &Terms, row: usize, plan: &Plan) -> Self {
        let plays: Vec<_> = data.plays(row, plan).collect();
        let [least, most] = data.bounds(row, plan);
        let is_always_solved = plays.iter().all(|played| played.solved);
        let solved: f64 = plays.iter().filter(|played| played.solved).map(|played| played.weight).sum();
        let value = terms.value(most);
        match (least == most, is_always_solved) {
            (true, true) => Self::Value(value),
            (true, false) if solved > 0.0 => {
                Self::Failed(format!("solved in {}", percent(solved)).into(), value)
            }
            (true, false) => {
                Self::Failed(if terms.is_runtime() { "unsolved" } else { "failed" }.into(), value)
            }
            (false, true) => Self::Open(format!("at most {}", rounded(value, 4)).into()),
            (false, false) => Self::Open("unknown".into()),
        }
    }

    /// Of one run. `failure` gives its status if it failed, and `penalty` is the loss of that.
    pub fn of_run(
        terms: &Terms,
        run: Observed,
        penalty: f64,
        failure: impl FnOnce() -> Option<Status>,
    ) -> Self {
        let word = match run {
            Observed::Solved(loss) => return Self::Value(terms.value(loss)),
            _ if run.is_open(terms.objective.cutoff()) => {
                return Self::Open(format!("capped at {}", rounded(run.value(), 3)).into());
            }
            Observed::Censored(_) => "timeout",
            Observed::Failed(_) => match failure() {
                Some(Status::Timeout) => "timeout",
                Some(Status::Memout) => "out of memory",
                Some(Status::Crash) => "crash",
                _ => "failed",
            },
        };
        Self::Failed(word.into(), terms.value(penalty))
    }

    /// Its place on the axis of a scatter plot: infinite for a failure, and NaN if unknown.
    pub fn place(&self) -> f64 {
        match self {
            Self::Value(value) => *value,
            Self::Failed(..) => f64::INFINITY,
            Self::Open(_) => f64::NAN,
        }
    }
}

impl From<&ValueReading> for ShownCell {
    fn from(reading: &ValueReading) -> Self {
        match reading {
            ValueReading::Value(value) => Self::number(&rounded(*value, 4), *value),
            ValueReading::Failed(words, rank) => Self::ranked(words, *rank),
            ValueReading::Open(words) => Self::ranked(words, f64::NAN),
        }
    }
}
