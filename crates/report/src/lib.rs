//! Statistics, plots and the HTML report on a scenario.
//!
//! A [`Study`] is a scenario with the selectors that were evaluated on it; a [`Report`] tells of one or more.

mod analysis;
mod format;
mod page;
mod plot;
mod regret;
mod sections;
mod study;
mod survey;
mod table;
#[cfg(test)]
mod tests;

use itertools::Itertools;
pub use solvefolio_select::Error;

pub use self::page::Report;
pub use self::regret::regret_plot;
pub use self::study::Study;
use self::survey::Survey;

impl Report {
    /// Analyses `studies`. Several are also compared with each other.
    pub fn new(studies: &[Study], seed: u64) -> Result<Self, Error> {
        let losses = studies.iter().map(|study| {
            let named =
                study.evaluations.iter().map(|(name, evaluation)| (name.as_str(), &evaluation.losses));
            (&study.data, named.collect())
        });
        let comparison = solvefolio_select::compare(&losses.collect_vec(), seed);
        let is_alone = studies.len() == 1;
        let chapters = studies.iter().zip(&comparison.scenarios).zip(1..).map(|((study, row), number)| {
            let prefix = if is_alone { String::new() } else { file_prefix(number, &study.data.name) };
            sections::chapter(&Survey::new(study, row, seed)?, prefix)
        });
        Ok(Self {
            title: studies.iter().map(|study| &study.data.name).join(", "),
            overview: sections::overview(&comparison).filter(|_| !is_alone),
            chapters: chapters.try_collect()?,
            seed,
        })
    }
}

/// Safe in a file name or an anchor, whatever the scenario is called.
fn file_prefix(number: usize, name: &str) -> String {
    let words = name.split(|sign: char| !sign.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("{number}-{:.60}-", words.format("-").to_string())
}
