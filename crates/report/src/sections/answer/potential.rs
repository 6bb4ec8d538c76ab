//! The answer from the runs alone: the most that selection could gain.

use crate::format::expected;
use crate::page::PageAnswer;
use crate::survey::{Survey, mean};

const CAVEAT: &str = "That is an upper bound. No selector was evaluated. With a table of features, the report shows \
    how much of it one reaches.";

pub fn answer(survey: &Survey) -> PageAnswer {
    let best = &survey.solvers[survey.ranking[0]];
    let name = &best.label.full;
    if best.bounds[1] <= survey.least_virtual_best {
        let verdict = format!("Selection cannot pay here: no solver beats {name} on any instance.");
        return PageAnswer { verdict, ..PageAnswer::default() };
    }
    let least = survey.solvers.iter().map(|solver| solver.bounds[0]).fold(f64::INFINITY, f64::min);
    let single = survey.terms.range([least, best.bounds[1]]);
    let perfect = survey.terms.range([survey.least_virtual_best, mean(survey.virtual_best.iter().copied())]);
    let measure = survey.terms.measure();
    let verdict = match survey.is_complete() {
        true => {
            format!("Selection could at best take {measure} from {single}, with {name} alone, to {perfect}.")
        }
        false => format!(
            "These runs leave open what selection could gain: the best solver scores {single}, and the virtual best \
             {perfect}."
        ),
    };
    let mut figures = vec![
        (single, format!("{measure} of the single best solver")),
        (perfect, format!("{measure} of the virtual best, which takes the best solver on each instance")),
    ];
    if survey.terms.is_runtime() && survey.is_complete() {
        let more = survey.best_finishes().solved() - best.finishes.solved();
        figures.push((format!("+{}", expected(more)), "instances that only other solvers solve".into()));
    }
    PageAnswer { verdict, figures, points: vec![("How sure?", CAVEAT.into())], ..PageAnswer::default() }
}
