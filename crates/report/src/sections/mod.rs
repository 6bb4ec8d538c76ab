//! What a report says, section by section.

mod answer;
mod features;
mod instances;
mod overview;
mod pairs;
mod performance;
mod portfolio;
mod solvers;

pub use overview::overview;

use crate::Error;
use crate::page::{Chapter, Section};
use crate::survey::Survey;

/// The chapter on one scenario. A section with nothing to show is left out.
pub fn chapter(survey: &Survey, prefix: String) -> Result<Chapter, Error> {
    let sections = [
        ("performance", "Performance", performance::exhibits(survey)),
        ("solvers", "Solvers", solvers::exhibits(survey)),
        ("pairs", "Head to head", pairs::exhibits(survey)),
        ("portfolio", "Portfolio", portfolio::exhibits(survey)),
        ("features", "Features", features::exhibits(survey)),
        ("instances", "Instances", instances::exhibits(survey)?),
    ];
    let sections = sections.into_iter().map(|(id, title, exhibits)| Section { id, title, exhibits });
    Ok(Chapter {
        prefix,
        name: survey.data.name.clone(),
        facts: answer::facts(survey),
        answer: answer::answer(survey),
        sections: sections.filter(|section| !section.exhibits.is_empty()).collect(),
    })
}
