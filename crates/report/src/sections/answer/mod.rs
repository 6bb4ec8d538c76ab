//! The opening of a report: whether selection pays, by how much, how surely, and with what.

mod conditions;
mod means;
mod outcome;
mod potential;

use solvefolio_scenario::Objective;

pub use self::conditions::in_brief;
use crate::format::counted;
use crate::page::PageAnswer;
use crate::survey::Survey;

pub fn facts(survey: &Survey) -> String {
    let data = survey.data;
    let goal = match data.objective {
        Objective::Runtime { cutoff, penalty } => {
            format!(
                "cutoff {cutoff} s. PAR{penalty} is the mean runtime, with {penalty} times the cutoff if unsolved"
            )
        }
        Objective::Quality { maximize } => {
            format!("{} {} is better", if maximize { "higher" } else { "lower" }, survey.terms.measure())
        }
    };
    let counts = [
        (data.len(), "instance"),
        (data.algorithms.len(), "solver"),
        (data.instances.values.ncols(), "feature"),
    ];
    format!("{}; {goal}.", counts.map(|(count, noun)| counted(count, noun)).join(", "))
}

pub fn answer(survey: &Survey) -> PageAnswer {
    let mut answer = match survey.evaluated {
        Some(evaluated) => outcome::answer(survey, evaluated),
        None => potential::answer(survey),
    };
    // What changes the claim comes first.
    answer.points.splice(..0, conditions::points(survey));
    answer.points.push(("Which solvers?", means::solvers(survey)));
    answer
        .points
        .extend(survey.evaluated.map(|evaluated| ("Which features?", means::features(survey, evaluated))));
    answer.points.retain(|(_, text)| !text.is_empty());
    answer
}
