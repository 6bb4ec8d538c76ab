//! What a search found, and how that scores on held-out instances.

use serde::Serialize;
use serde_json::{Map, Value};
use solvefolio_configure::{CostSummary, Program, SpaceFile, shell_line};
use solvefolio_learn::search::Configuration;

use super::session::Searching;
use crate::jobs::JobError;
use crate::jobs::tune::Importance;

/// The result of [`best`](super::best), [`portfolio`](super::portfolio) and [`per_instance`](super::per_instance).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ConfigureResult {
    /// How many instances were searched on.
    pub train_instances: usize,
    /// How many were held out.
    pub test_instances: usize,
    /// How many configurations `best` tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<usize>,
    /// Whether the monitor ended the search.
    pub interrupted: bool,
    /// Whether no run of the search succeeded, so that no configuration is better than another.
    pub inconclusive: bool,
    /// Whether scores are PAR10 seconds, and not qualities.
    pub timed: bool,
    /// What was found. A model has none.
    pub configurations: Vec<Spelled>,
    /// The parameters that explain the differences between the trials of `best`.
    #[serde(skip_serializing_if = "Importance::is_empty")]
    pub importance: Importance,
    /// The scores of the default and of what was found. There are none after an interrupt.
    pub held_out: Vec<HeldOut>,
    /// How many runs were made, and not taken from the journal.
    pub new_runs: usize,
    /// Wrong answers, crashes and the like. The monitor is told of them too.
    pub warnings: Vec<String>,
    /// Why the output could not be written, if it could not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write_error: Option<String>,
}

/// A configuration as it is shown.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Spelled {
    /// Its name in a portfolio, or the instance that it is for.
    pub name: String,
    /// The values of its active parameters.
    pub parameters: Map<String, Value>,
    /// The same as the program's arguments.
    pub arguments: Vec<String>,
}

impl Spelled {
    pub(super) fn new(name: &str, file: &SpaceFile, configuration: &Configuration) -> Self {
        let parameters = file.space.settings(configuration).into_iter().map(|(parameter, text)| {
            let number = text.parse().ok().filter(|_| parameter.domain.names().is_none());
            (parameter.name.clone(), number.map_or(Value::String(text), Value::Number))
        });
        Self {
            name: name.into(),
            parameters: parameters.collect(),
            arguments: file.flags.arguments(&file.space, configuration),
        }
    }

    /// The arguments, as a shell reads them.
    pub fn line(&self) -> String {
        shell_line(&self.arguments)
    }
}

/// A score on the held-out instances.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HeldOut {
    /// What was scored.
    pub name: String,
    /// Its mean time or quality, and how many of its runs succeeded.
    #[serde(flatten)]
    pub summary: CostSummary,
    /// The default's score over this one, for times.
    pub speedup: Option<f64>,
    /// The part of the score that went to features and to choosing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overhead: Option<f64>,
}

impl ConfigureResult {
    /// Begins once the search has ended, unless the program never worked.
    pub(super) fn after(searching: &Searching) -> Result<Self, JobError> {
        searching.workload.check()?;
        Ok(Self {
            train_instances: searching.train.len(),
            test_instances: searching.test.len(),
            inconclusive: searching.workload.is_fruitless(),
            timed: searching.program.is_timed(),
            ..Self::default()
        })
    }

    /// Adds the default's score, and after it those of `others`, unless their runs were cut short.
    pub(super) fn score(&mut self, searching: &Searching, others: Vec<HeldOut>) {
        let default = searching.program.parameters.space.default_configuration();
        let costs = searching.held_out().run_each(|_| &default);
        let Some(costs) = costs.filter(|costs| !costs.is_empty()) else { return };
        self.held_out = vec![HeldOut::new("default", &costs, searching.program)];
        self.held_out.extend(others.into_iter().filter(|row| row.name != "default"));
        let baseline = self.held_out[0].summary.score;
        for row in &mut self.held_out {
            row.speedup = self.timed.then(|| baseline / row.summary.score);
        }
    }

    /// Notes how the job has ended.
    pub(super) fn finish(mut self, searching: &Searching, write_error: Option<String>) -> Self {
        // What was found stands, even if its scoring failed.
        self.warnings
            .extend(searching.workload.check().err().map(|error| format!("scoring failed: {error}")));
        self.warnings.extend(searching.workload.warnings());
        for warning in self.warnings.iter().chain(&write_error) {
            searching.monitor.note(&format!("warning: {warning}"));
        }
        Self {
            interrupted: searching.stop.is_raised(),
            new_runs: searching.journal.new_runs(),
            write_error,
            ..self
        }
    }
}

impl HeldOut {
    pub(super) fn new(name: &str, costs: &[f64], program: &Program) -> Self {
        let mut summary = CostSummary::of(costs, program.is_timed().then_some(program.cutoff));
        if program.setting.domain.maximizes() == Some(true) {
            summary.score = -summary.score;
        }
        Self { name: name.into(), summary, speedup: None, overhead: None }
    }
}
