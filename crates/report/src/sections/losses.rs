//! The columns in which every table gives mean losses.

use itertools::Itertools;

use crate::survey::Survey;
use crate::table::{ShownCell, Table};
use crate::terms::Terms;

/// Adds `means`. On incomplete data these are over the instances where they are known, and `bounded` gives for each
/// the bounds over all instances and the number of the known ones. Otherwise it is empty.
pub fn with_losses(
    table: Table,
    terms: &Terms,
    means: impl Iterator<Item = f64>,
    bounded: impl Iterator<Item = ([f64; 2], usize)>,
) -> Table {
    let measure = terms.measure();
    let means = ShownCell::numbers(means.map(|mean| terms.value(mean)));
    let bounded = bounded.map(|(bounds, known)| (terms.values(bounds), known)).collect_vec();
    if bounded.is_empty() {
        return table.with(&measure, means);
    }
    table
        .with(&format!("{measure} at least"), ShownCell::numbers(bounded.iter().map(|(bounds, _)| bounds[0])))
        .with(&format!("{measure} at most"), ShownCell::numbers(bounded.iter().map(|(bounds, _)| bounds[1])))
        .with(&format!("{measure} where known"), means)
        .with("Instances known", bounded.iter().map(|&(_, known)| known))
}

pub fn solved_heading(survey: &Survey) -> &'static str {
    if survey.is_complete() { "Solved" } else { "Solved at least" }
}
