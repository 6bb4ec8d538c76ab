//! The table with a row for every instance.

use itertools::Itertools;
use solvefolio_scenario::{Observed, Plan};

use crate::label::Label;
use crate::plot::Scale;
use crate::reading::ValueReading;
use crate::survey::Survey;
use crate::table::Table;

pub struct InstanceTable {
    pub table: Table,
    /// Of each selector, then of the single best if there are selectors, and last of the virtual best.
    pub results: Vec<Results>,
    /// Covers the value of every run.
    pub scale: Scale,
}

/// A column of the table that a scatter plot can show.
pub struct Results {
    pub label: Label,
    pub column: usize,
    pub readings: Vec<ValueReading>,
}

impl InstanceTable {
    pub fn new(survey: &Survey) -> Self {
        let data = survey.data;
        let families = survey.evaluated.map_or(&data.groups, |evaluated| &evaluated.experiment.families);
        let table = Table::default()
            .with("Instance", data.instances.names.iter().map(String::as_str))
            .with_if(!families.is_empty(), "Family", families.iter().map(String::as_str));
        let mut this = Self { table, results: Vec::new(), scale: scale(survey) };

        if let Some(evaluated) = survey.evaluated {
            let experiment = evaluated.experiment;
            let folds = experiment.rounds[0].folds.iter().map(|&fold| fold as usize);
            let choices =
                experiment.entrants[0].evaluations[0].plans.iter().map(|plan| main_choice(survey, plan));
            this.table = this
                .table
                .with_if(evaluated.findings.setup.test.is_none(), "Fold", folds)
                .with("Main choice", choices);
            let labels = Label::distinct(experiment.entrants.iter().map(|entrant| entrant.name.as_str()));
            for (entrant, label) in experiment.entrants.iter().zip(labels) {
                this = this.with_results(label, survey.readings(&entrant.evaluations[0].plans));
            }
            let plans = &evaluated.single_best().entrant.evaluations[0].plans;
            this = this.with_results("Single best".into(), survey.readings(plans));
        }
        let best = if survey.is_complete() { "Virtual best" } else { "Best known" };
        this = this.with_results(best.into(), survey.readings(&survey.best_plans()));

        let solving = (0..data.len()).map(|row| solving(survey, row)).collect_vec();
        let names = survey
            .best
            .iter()
            .zip(&solving)
            .map(|(&best, &count)| if count > 0 { survey.name(best) } else { "" });
        this.table =
            this.table.with("Best solver", names).with_if(survey.terms.is_runtime(), "Solved by", solving);
        this
    }

    fn with_results(mut self, label: Label, readings: Vec<ValueReading>) -> Self {
        let column = self.table.columns.len();
        self.table = self.table.with(&label.full, &readings);
        self.results.push(Results { label, column, readings });
        self
    }
}

/// The name of the solver that `plan` relies on most.
pub fn main_choice<'a>(survey: &Survey<'a>, plan: &Plan) -> &'a str {
    plan.main_choice(survey.data.objective.cutoff()).map_or("", |solver| survey.name(solver))
}

fn is_solved(run: &Observed) -> bool {
    matches!(run, Observed::Solved(_))
}

/// How many solvers solve the instance in some run.
fn solving(survey: &Survey, row: usize) -> usize {
    (0..survey.solvers.len())
        .filter(|&solver| survey.data.runs().of(row, solver).any(|run| is_solved(&run)))
        .count()
}

fn scale(survey: &Survey) -> Scale {
    let values = survey.data.runs().iter().filter(is_solved).map(|run| survey.terms.value(run.value()));
    match survey.data.objective.cutoff() {
        Some(cutoff) => Scale::logarithmic(values, cutoff),
        None => Scale::linear(values),
    }
}
