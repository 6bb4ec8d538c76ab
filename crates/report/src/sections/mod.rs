//! What a report says, section by section.

mod answer;
mod distributions;
mod features;
mod instances;
mod losses;
mod overview;
mod pairs;
mod performance;
mod portfolio;
mod solvers;

pub use overview::{Abstract, overview};

use self::instances::InstanceTable;
use crate::Error;
use crate::page::{Chapter, Section};
use crate::survey::Survey;

/// The chapter on one scenario. A section with nothing to show is left out.
pub fn chapter(survey: &Survey) -> Result<Chapter, Error> {
    let table = InstanceTable::new(survey);
    let mut performance = performance::exhibits(survey);
    performance.extend(distributions::exhibits(survey));
    let sections = [
        ("performance", "Performance", performance),
        ("solvers", "Solvers", solvers::exhibits(survey)),
        ("pairs", "Head to head", pairs::exhibits(survey, &table)),
        ("portfolio", "Portfolio", portfolio::exhibits(survey)),
        ("features", "Features", features::exhibits(survey)),
        ("instances", "Instances", instances::exhibits(survey, table)?),
    ];
    let sections = sections.into_iter().map(|(id, title, exhibits)| Section { id, title, exhibits });
    Ok(Chapter {
        prefix: survey.prefix.clone(),
        name: survey.data.name.clone(),
        facts: answer::facts(survey),
        answer: answer::answer(survey),
        sections: sections.filter(|section| !section.exhibits.is_empty()).collect(),
    })
}
