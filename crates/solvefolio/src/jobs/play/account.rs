//! Telling what a play did.

use serde::Serialize;
use solvefolio_run::{Measured, Record, Tried};
use solvefolio_scenario::Status;

/// What [`solve`](super::solve) and [`run`](super::run) both tell.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Account {
    /// The solver whose result counts; none if there is no result, or a feature step found it.
    pub solver: Option<String>,
    /// The time taken, on the clock that was asked for.
    pub seconds: f64,
    /// The feature steps that were computed.
    pub features: Vec<StepReport>,
    /// The runs, in the order in which they began.
    pub runs: Vec<RunReport>,
    /// What the user should know besides, such as which solvers are not installed.
    pub notes: Vec<String>,
}

/// One feature step of a play.
#[derive(Clone, Debug, Serialize)]
pub struct StepReport {
    /// Its name.
    pub step: String,
    /// How it ended.
    pub status: Status,
    /// Its cost.
    pub seconds: f64,
    /// Why it failed; empty if it did not.
    pub remark: String,
}

/// One run of a play.
#[derive(Clone, Debug, Serialize)]
pub struct RunReport {
    /// The solver's name.
    pub solver: String,
    /// The core that it ran on, from 0.
    pub core: usize,
    /// The seconds that it was given, if they were limited.
    pub budget: Option<f64>,
    /// Whether it went on from the solver's last run. Its times then include that one's.
    pub resumed: bool,
    /// How it ended.
    pub status: Status,
    /// CPU seconds.
    pub cpu: f64,
    /// Wall-clock seconds.
    pub wall: f64,
    /// The value that it printed, where quality is scored.
    pub quality: Option<f64>,
    /// Why it failed; empty if it did not.
    pub remark: String,
}

impl Account {
    pub(super) fn of(record: &Record, algorithms: &[String], notes: Vec<String>) -> Self {
        Self {
            solver: record.winner.map(|winner| algorithms[record.runs[winner].algorithm].clone()),
            seconds: record.seconds,
            features: record.steps.iter().map(StepReport::of).collect(),
            runs: record.runs.iter().map(|run| RunReport::of(run, algorithms)).collect(),
            notes,
        }
    }

    /// One line for each note, feature step and run.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = self.notes.clone();
        for StepReport { step, status, seconds, remark } in &self.features {
            lines.push(format!("features {step}: {} after {seconds:.3} s", ending(*status, remark)));
        }
        for RunReport { solver, resumed, status, wall, quality, remark, .. } in &self.runs {
            let action = if *resumed { "resume" } else { "run" };
            let quality = quality.map(|quality| format!(", quality {quality}")).unwrap_or_default();
            lines.push(format!("{action} {solver}: {} after {wall:.3} s{quality}", ending(*status, remark)));
        }
        // Names come from files, and none may start a line of its own.
        lines.iter().map(|line| line.replace(char::is_control, " ")).collect()
    }
}

fn ending(status: Status, remark: &str) -> String {
    if remark.is_empty() { status.to_string() } else { remark.into() }
}

impl StepReport {
    fn of(Measured { step, status, seconds, remark, .. }: &Measured) -> Self {
        Self { step: step.clone(), status: *status, seconds: *seconds, remark: remark.clone() }
    }
}

impl RunReport {
    fn of(Tried { algorithm, core, budget, resumes, outcome }: &Tried, algorithms: &[String]) -> Self {
        Self {
            solver: algorithms[*algorithm].clone(),
            core: *core,
            budget: *budget,
            resumed: resumes.is_some(),
            status: outcome.status,
            cpu: outcome.cpu,
            wall: outcome.wall,
            quality: outcome.quality,
            remark: outcome.remark.clone(),
        }
    }
}
