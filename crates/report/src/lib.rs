//! Statistics, plots and the HTML report on a scenario.
//!
//! A [`Study`] is a scenario with the selectors that were evaluated on it; a [`Report`] tells of one or more.

mod analysis;
mod format;
mod label;
mod page;
mod plot;
mod reading;
mod regret;
mod scoreboard;
mod sections;
mod study;
mod survey;
mod table;
mod terms;
#[cfg(test)]
mod tests;

use itertools::Itertools;
pub use solvefolio_select::Error;
use solvefolio_select::experiment::compare;

pub use self::page::Report;
pub use self::regret::regret_plot;
pub use self::scoreboard::comparison_latex;
pub use self::study::Study;
use self::survey::{Evaluated, Survey};

impl Report {
    /// Analyses `studies`. Several are also compared with each other.
    pub fn new(studies: &[Study], seed: u64) -> Result<Self, Error> {
        let comparison = compare(studies.iter().filter_map(Study::experiment), seed);
        let mut findings = comparison.scenarios.iter();
        let is_alone = studies.len() == 1;
        let mut chapters = Vec::new();
        let mut abstracts = Vec::new();
        for (study, number) in studies.iter().zip(1..) {
            let prefix = if is_alone { String::new() } else { file_prefix(number, &study.data.name) };
            let evaluated = study
                .experiment()
                .and_then(|experiment| Some(Evaluated { experiment, findings: findings.next()? }));
            let survey = Survey::new(study, evaluated, prefix, seed)?;
            chapters.push(sections::chapter(&survey)?);
            abstracts.push(sections::Abstract::of(&survey));
        }
        Ok(Self {
            title: studies.iter().map(|study| &study.data.name).join(", "),
            overview: (!is_alone).then(|| sections::overview(&comparison, &abstracts)),
            chapters,
            comparison,
            seed,
        })
    }
}

/// Safe in a file name or an anchor, whatever the scenario is called.
fn file_prefix(number: usize, name: &str) -> String {
    let words = name.split(|sign: char| !sign.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("{number}-{:.60}-", words.format("-").to_string())
}
