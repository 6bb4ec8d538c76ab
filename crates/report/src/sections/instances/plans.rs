//! Every plan, as the page holds it.

use itertools::Itertools;
use solvefolio_scenario::{Plan, Step};
use solvefolio_select::experiment::Entrant;

use crate::format::rounded;
use crate::page::{CodedLists, PlanStep, StepState};
use crate::survey::Survey;

/// The plans of the first seed, by instance and then by entrant.
pub fn coded(survey: &Survey, entrants: &[Entrant]) -> CodedLists<PlanStep> {
    let plans = itertools::iproduct!(0..survey.data.len(), entrants);
    CodedLists::new(
        plans.map(|(row, entrant)| steps(survey, row, &entrant.evaluations[0].plans[row])),
        PlanStep::clone,
    )
}

fn steps(survey: &Survey, row: usize, plan: &Plan) -> Vec<PlanStep> {
    let cores = plan.cores.iter().map(|steps| timeline(survey, row, steps)).collect_vec();
    let solving = cores.iter().flatten().filter(|&&(_, solves)| solves);
    let finish = solving.map(|&(end, _)| end).fold(f64::INFINITY, f64::min);
    let mut shown = Vec::new();
    for (core, (steps, timeline)) in plan.cores.iter().zip(&cores).enumerate() {
        if cores.len() > 1 {
            shown.push(PlanStep { solver: None, text: format!("Core {}", core + 1), state: StepState::Core });
        }
        let mut start = f64::NEG_INFINITY;
        for (index, step) in steps.iter().enumerate() {
            let state = match timeline.get(index) {
                Some(&(end, true)) if end == finish => StepState::Solves,
                Some(_) if start <= finish => StepState::Taken,
                _ => StepState::Unreached,
            };
            start = timeline.get(index).map_or(start, |&(end, _)| end);
            let solver = step.slot().map(|slot| slot.algorithm);
            shown.push(PlanStep { solver, text: describe(survey, row, step), state });
        }
    }
    if shown.is_empty() {
        shown.push(PlanStep { solver: None, text: "nothing".into(), state: StepState::Taken });
    }
    shown
}

/// For each step that one core reaches in the first repetition, when it ends and whether it solves the instance.
fn timeline(survey: &Survey, row: usize, steps: &[Step]) -> Vec<(f64, bool)> {
    let traced = survey.data.trace(row, steps, 0.0).scan(0.0, |clock, (_, seconds, solves)| {
        *clock += seconds;
        Some((*clock, solves))
    });
    traced.collect()
}

/// To two digits, so that most steps recur.
fn describe(survey: &Survey, row: usize, step: &Step) -> String {
    let instances = &survey.data.instances;
    match *step {
        Step::Features(step) => match (&instances.schema.steps[step].name, instances.costs[[row, step]]) {
            (name, seconds) if seconds > 0.0 && survey.terms.is_runtime() => {
                format!("features {name} ({} s)", rounded(seconds, 2))
            }
            (name, _) => format!("features {name}"),
        },
        Step::Run(_) if !survey.terms.is_runtime() => String::new(),
        Step::Run(slot) => {
            slot.budget.map_or("for the rest".into(), |seconds| format!("for {} s", rounded(seconds, 2)))
        }
    }
}
