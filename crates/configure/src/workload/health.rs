//! Telling a program that cannot work from configurations that crash.

use std::collections::HashSet;

use solvefolio_run::Outcome;
use solvefolio_scenario::Status;

use super::trust::described;
use crate::Error;

/// If all runs of the first so many configurations break down, the command is taken to be wrong.
const PATIENCE: usize = 20;

/// How the runs so far have ended.
#[derive(Default)]
pub struct Health {
    runs: usize,
    successes: usize,
    breakdowns: usize,
    /// The configurations that have broken down.
    broken: HashSet<String>,
    first_breakdown: Option<String>,
}

impl Health {
    pub fn note(&mut self, name: &str, run: &Outcome) {
        self.runs += 1;
        self.successes += usize::from(run.status == Status::Ok);
        if matches!(run.status, Status::Crash | Status::Other) {
            self.breakdowns += 1;
            self.broken.insert(name.into());
            self.first_breakdown.get_or_insert_with(|| {
                let output =
                    run.output_end.lines().last().map(|line| format!("; its output ends with: {line}"));
                format!("The first, of {}: {}{}", described(name), run.remark, output.unwrap_or_default())
            });
        }
    }

    /// Whether some run has not broken down.
    pub fn works(&self) -> bool {
        self.breakdowns < self.runs
    }

    /// Whether more runs are of no use.
    pub fn is_hopeless(&self) -> bool {
        !self.works() && self.broken.len() > PATIENCE
    }

    /// Whether there were runs, and none of them succeeded.
    pub fn is_fruitless(&self) -> bool {
        self.runs > 0 && self.successes == 0
    }

    /// Fails if the program broke down in every run.
    pub fn check(&self) -> Result<(), Error> {
        let Some(first) = self.first_breakdown.as_ref().filter(|_| !self.works()) else { return Ok(()) };
        let tried = match self.broken.len() {
            1 => "the one configuration that was tried".into(),
            count => format!("{count} configurations"),
        };
        Err(Error::Invalid(format!("the program failed in every run of {tried}; check its flags. {first}")))
    }

    pub fn warning(&self) -> Option<String> {
        let Self { runs, breakdowns, first_breakdown, .. } = self;
        let first = first_breakdown.as_ref()?;
        Some(format!("{breakdowns} of {runs} runs crashed, gave up or answered wrongly. {first}"))
    }
}
